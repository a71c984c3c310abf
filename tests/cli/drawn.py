"""Pages drawn as text, for write_pages.

Two spaces part lines. A run of "─" is a level rule, "│" and "┼" are upright ones, a run of "░" is a
picture and "●" is a bullet that was not read. A row that starts with "B " is bold, with "H " or
"T " larger, with "S " smaller and with "M " monospaced. Where one does, the others start with two
spaces.
"""

import json
import re
import subprocess
import textwrap

RULE, SHADE, PICTURE, BULLET = range(4)
WIDTH, HEIGHT, PITCH, MARGIN = 9, 20, 26, 100
SCALES = {"H": 1.3, "T": 1.8, "S": 0.8}


def quad(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def make_line(text, left, middle, style):
    scale = SCALES.get(style, 1)
    top, bottom = middle - HEIGHT * scale / 2, middle + HEIGHT * scale / 2
    words = []
    for word in re.finditer(r"\S+", text):
        start, end = (left + at * WIDTH * scale for at in word.span())
        box = quad(start - 1.5, top, end + 1.5, bottom)
        font = {"weight": 700 if style == "B" else 400, "monospace": style == "M"}
        words.append({"text": word[0], "confidence": 1, "quad": box, **font})
    whole = quad(words[0]["quad"][0][0], top, words[-1]["quad"][1][0], bottom)
    return {"text": text, "confidence": 1, "quad": whole, "words": words}


def draw(drawing, page=1, pages=1, height=None):
    """A row of rules takes no room of its own."""
    lines, graphics, y = [], [], MARGIN
    rows = textwrap.dedent(drawing).strip("\n").split("\n")
    styled = any(re.match("[BHTSM] ", row) for row in rows)
    for row in rows:
        style, row = (row[:1], row[2:]) if styled else (" ", row)
        level = "─" in row and not re.search(r"\w", row)
        bottom = y + (6 if level else PITCH * SCALES.get(style, 1))
        middle = (y + bottom) / 2
        for found in re.finditer(r"[─┼]+|░+|●|│|[^ ─┼░●│]+(?: [^ ─┼░●│]+)*", row):
            left, right = (MARGIN + at * WIDTH for at in found.span())
            if found[0][0] in "─┼":
                graphics.append([RULE, left + WIDTH / 2, middle, right - WIDTH / 2, middle + 1])
            elif found[0][0] == "░":
                last = graphics[-1] if graphics else [None]
                if last[0] == PICTURE and last[1] == left:
                    last[4] = bottom
                else:
                    graphics.append([PICTURE, left, y, right, bottom])
            elif found[0] == "●":
                graphics.append([BULLET, left, middle - 3, left + 6, middle + 3])
            elif found[0] != "│":
                lines.append(make_line(found[0], left, middle, style))
        for found in re.finditer("[│┼]", row):
            x = MARGIN + (found.start() + 0.5) * WIDTH
            graphics.append([RULE, x, y, x + 1, bottom])
        y = bottom
    size = {"width": 2 * MARGIN + WIDTH * max(map(len, rows)), "height": height or y + MARGIN}
    fields = {"file": "page.png", "page": page, "pages": pages}
    return fields | size | {"lines": lines, "graphics": graphics}


def write_pages(ocr_path, kind, *pages, status=0):
    records = "".join(json.dumps(page, ensure_ascii=False) + "\n" for page in pages)
    done = subprocess.run(
        [ocr_path.parent / "tests" / "write_pages", kind],
        input=records.encode(errors="surrogateescape"),
        capture_output=True,
    )
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout
