"""Kinds of block, and Markdown."""

import html
import json
import random
import re
import subprocess
import textwrap
import xml.etree.ElementTree as ET

import pytest
from conftest import ROOT
from documents import ALTO, hocr_elements
from drawn import draw, quad, write_pages

CASES = ROOT / "test-images" / "structure"
PROSE = """
  The ferry left the harbour at dawn with the mail and
  two crates of lemons for the islands to the west, and
  did not come back until the tide had turned.
"""
SENTENCE = " ".join(PROSE.split())


@pytest.fixture
def markdown(ocr_path):
    def run(*drawings, **settings):
        pages = [draw(d, i, len(drawings), **settings) for i, d in enumerate(drawings, 1)]
        return write_pages(ocr_path, "markdown", *pages).decode()

    return run


def rendered(text):
    extensions = ["table", "strikethrough", "autolink", "tasklist", "footnotes"]
    command = ["cmark-gfm", "--unsafe", *(word for name in extensions for word in ("-e", name))]
    return subprocess.check_output(command, input=text, text=True)


def test_heading_levels_agree_over_pages(markdown):
    first = f"T Island Mail\n\nH 1 Boats\n{PROSE}\nB 1.1 Winter\n{PROSE}"
    second = f"B 1.2 Summer\n{PROSE}\nH 2 Roads\n{PROSE}"
    headings = ["# Island Mail\n\n## 1 Boats", "### 1.1 Winter", "### 1.2 Summer", "## 2 Roads"]
    assert markdown(first, second) == "\n".join(f"{h}\n\n{SENTENCE}\n" for h in headings)


def test_a_bold_start_is_no_heading(ocr_path):
    page = draw(PROSE)
    for word in page["lines"][0]["words"][:-1]:
        word["weight"] = 700
    assert write_pages(ocr_path, "markdown", page).decode() == SENTENCE + "\n"


def test_paragraphs_run_on_past_columns_footnotes_and_running_heads(markdown):
    gap = "\n" * 20
    first = f"""
S Island Mail{gap}
  The ferry left the harbour at     until the tide had turned. A
  dawn with the mail and a few      well-known cook, who is well-
  crates of lemons for the is-      known for his bread, came on
  lands, and did not come back      board with a sack and stayed

  ──────────
S 1 See the log of the harbour master.

                               7
"""
    second = f"S Island Mail\n\n  there for the whole of the summer.\n{gap}{PROSE}"
    assert markdown(first, second, height=1000).split("\n\n") == [
        "Island Mail",
        "The ferry left the harbour at dawn with the mail and a few crates of lemons for the "
        "islands, and did not come back until the tide had turned. A well-known cook, who is "
        "well-known for his bread, came on board with a sack and stayed there for the whole of "
        "the summer.",
        "1 See the log of the harbour master.",
        "7",
        "Island Mail",
        SENTENCE + "\n",
    ]


def test_lists(markdown):
    text = markdown("""
        Take these on board:
        1. Mail for the islands, sorted into sacks by
           the name of the harbour
           • Letters
           • Parcels
        2. Lemons
        5. Bread
           (a) Rye
           (b) Oat

        Leave these:
        ●  Goats
        ●  Hens
    """)
    assert text == textwrap.dedent("""\
        Take these on board:

        1. Mail for the islands, sorted into sacks by the name of the harbour
           - Letters
           - Parcels
        2. Lemons

        <!-- -->

        5. Bread
           - (a) Rye
           - (b) Oat

        Leave these:

        - Goats
        - Hens
        """)


def test_an_address_keeps_its_lines(markdown):
    assert (
        markdown("Ada Quill\n12 Mill Lane\nUpper Weir")
        == "Ada Quill  \n12 Mill Lane  \nUpper Weir\n"
    )


def test_code_keeps_its_indents_and_loses_its_line_numbers(ocr_path):
    code = [
        "def area(rows):",
        "    for row in rows:",
        "        yield row[0]  # ```",
        "",
        "print(area([]))",
    ]
    page = draw("\n".join(f"M {number:2}   {row}" for number, row in enumerate(code, 8)))
    assert write_pages(ocr_path, "markdown", page).decode().split("\n") == [
        "````",
        *code,
        "````",
        "",
    ]


def test_tables_are_pipes_or_html(markdown):
    plain = "B Town      Homes\n  A|B         120\n  Ash          75"
    assert markdown(plain) == "| Town | Homes |\n| --- | --- |\n| A\\|B | 120 |\n| Ash | 75 |\n"
    spanning = """
        ┼─────────────────┼
        │ <b> & co        │
        ┼────────┼────────┼
        │ 1      │ 2      │
        ┼────────┼────────┼
    """
    assert "".join(markdown(spanning).split()) == (
        '<table><tr><thcolspan="2">&lt;b&gt;&amp;co</th></tr><tr><td>1</td><td>2</td></tr></table>'
    )


def test_text_stays_text(ocr_path):
    """Whatever the kind of its block, the same characters come back, and no tag but ours."""
    rng = random.Random(1)
    parts = [
        *"|*#`_~\\<>&[]()!:-+=.1a",
        "<script>",
        "&amp;",
        "**",
        "```",
        "](b)",
        "[^1]",
        "www.a.b",
        "http://a.b/",
        "[x]",
    ]
    shapes = [
        "{0}\n{1}",
        "T Title {0}\n" + PROSE,
        "• {0}\n• {1}",
        "B " + "Name".ljust(64) + "Size\n  {0:64}1\n  {1:64}2",
    ]
    for shape in shapes:
        pages = []
        for _ in range(150):
            texts = [
                " ".join(
                    "".join(rng.choices(parts, k=rng.randint(1, 2)))
                    for _ in range(rng.randint(1, 2))
                )
                for _ in "01"
            ]
            if not any(re.match(r"([-*]|\d+[.)]) ", text) for text in texts):
                pages.append(draw(shape.format(*texts)))
        page = rendered(write_pages(ocr_path, "markdown", *pages).decode())
        ours = r"</?(p|h\d|ul|li|br /|table|thead|tbody|tr|th|td|pre|code|a|a href=[^>]*)>"
        wanted = "".join(line["text"] for p in pages for line in p["lines"]).replace("•", "")
        assert "".join(html.unescape(re.sub(ours, "", page)).split()) == "".join(wanted.split())
        assert "<" not in re.sub(ours, "", page)


def test_kinds_in_every_format(ocr_path):
    picture = "  ░░░░░░░░░░░░░░░░░░░░\n" * 6
    table = "B Town     Homes\n  Weir       120\n  Ash         75"
    page = draw(f"T Island Mail\n{PROSE}\n{picture}S Figure 1. The quay\n\n{table}")
    kinds = ["heading", "paragraph", "caption", "table"]
    assert [b["kind"] for b in json.loads(write_pages(ocr_path, "json", page))["blocks"]] == kinds
    hocr = write_pages(ocr_path, "hocr", page)
    assert [found["x_kind"] for _, found in hocr_elements(hocr, "ocr_carea")] == kinds
    assert len(hocr_elements(hocr, "ocr_table")) == len(hocr_elements(hocr, "ocr_caption")) == 1
    alto = ET.fromstring(write_pages(ocr_path, "alto", page))
    labels = {tag.get("ID"): tag.get("LABEL") for tag in alto.iter(ALTO + "LayoutTag")}
    assert [labels[block.get("TAGREFS")] for block in alto.iter(ALTO + "TextBlock")] == kinds


def first_words(ocr_path, page):
    return [
        row.split()[0] for row in write_pages(ocr_path, "text", page).decode().split("\n") if row
    ]


def test_what_stands_above_a_rule_across_the_columns_comes_first(ocr_path):
    page = draw("""
        Harbour                                    Monday

        ──────────────────────────────────────────────────────────────────────────────
        a ferry left the harbour at dawn with      f the next boat waited at the quay
        b the mail and two crates of lemons,       g for a wind that would not come up
        c all meant for the islands that lie       h until the tide had turned, and so
        d to the west of the bay, and it did       i its crew went back to the village
        e not come back until the evening.         j and played at cards until dark.
    """)
    words = write_pages(ocr_path, "text", page).decode().split()
    assert (
        words.index("Monday") < words.index("ferry") < words.index("evening.") < words.index("next")
    )


def test_a_rule_parts_a_sidebar_from_prose(ocr_path):
    page = draw("""
        a ferry left the harbour at dawn with  │  Ada
        b the mail and two crates of lemons,   │  Harbour clerk
        c all meant for the islands that lie   │
        d to the west of the bay, and it did   │  Ben
        e not come back until the evening.     │
    """)
    assert first_words(ocr_path, page) == [*"abcde", "Ada", "Harbour", "Ben"]


@pytest.mark.parametrize("numbers", [(5, 6, 7, 8), (5, 7, 6, 8)])
def test_framed_pages_come_by_their_numbers(ocr_path, numbers):
    rule = "┼" + ("─" * 28 + "┼") * 2
    rows = [rule]
    for pair in numbers[:2], numbers[2:]:
        rows.append("│" + "".join(f"{f'Page {n}':>26}  │" for n in pair))
        rows += ["│" + "".join(f"  p{n} said so to the court   │" for n in pair)] * 9 + [rule]
    wanted = [word for n in range(5, 9) for word in ["Page"] + [f"p{n}"] * 9]
    assert first_words(ocr_path, draw("\n".join(rows))) == wanted


def test_right_to_left_cells_of_one_word(ocr_path):
    page = draw("שלוש    שתיים    אחת")
    for line in page["lines"]:
        line["right_to_left"] = True
    assert write_pages(ocr_path, "text", page).decode() == "אחת שתיים שלוש\n"


def test_split_lines_keep_the_confidence_that_passed_the_filter(ocr_path):
    page = draw("one two three\n\nfour five six")
    page["lines"][0]["confidence"], page["lines"][0]["words"][2]["confidence"] = 0.95, 0.85
    page["graphics"] = [[0, 167, 90, 168, 130]]
    lines = json.loads(write_pages(ocr_path, "json", page))["lines"]
    assert [(line["text"], line["confidence"]) for line in lines[:2]] == [
        ("one two", 0.95),
        ("three", 0.95),
    ]


def test_monospaced_text_loses_false_spaces(ocr_path):
    rows = ["kids = node.get(Name)", "for kid in kids or []:", "    yield from walk of kid"]
    lines = []
    for number, row in enumerate(rows):
        words = [
            {
                "text": w[0],
                "quad": quad(12 * w.start() + 1, 30 * number, 12 * w.end() - 1, 30 * number + 20),
            }
            for w in re.finditer(r"\(?[^ (]+", row)
        ]
        whole = quad(*words[0]["quad"][0], *words[-1]["quad"][2])
        lines.append({"text": " ".join(w["text"] for w in words), "quad": whole, "words": words})
    page = draw("x") | {"lines": lines, "width": 400}
    assert write_pages(ocr_path, "layout", page).decode().splitlines() == rows


@pytest.mark.parametrize("name", ["drop-capital-2", "drop-capital-3", "stacked-letters"])
def test_letters_join_their_word(ocr, name):
    assert ocr(CASES / f"{name}.png").stdout == (CASES / f"{name}.gt.txt").read_text()


def test_the_example_in_the_manual(ocr):
    manual = (ROOT / "docs" / "formats.md").read_text()
    wanted = re.search(r"(?s)```markdown\n(.*?)```", manual)[1]
    assert ocr("-f", "md", ROOT / "docs" / "page.png").stdout == wanted


def test_a_bold_line_that_opens_each_page_is_a_running_head(markdown):
    text = markdown(*(f"B Island Mail, sheet {n}\n{PROSE}" for n in (1, 2, 3)))
    assert re.findall("(?m)^.*Island Mail", text) == ["# Island Mail", "Island Mail", "Island Mail"]


def test_a_narrow_bracket_on_its_own_does_not_push_a_listing_aside(ocr_path):
    rows = ["    first: int = 1,", "    other: int = 2,", ") -> Builder:", "    return a + b"]
    page = draw("\n".join(f"M {row}" for row in rows))
    whole = page["lines"].pop(2)
    bracket, *rest = whole["words"]
    (left, top), _, (right, bottom), _ = bracket["quad"]
    bracket["quad"] = quad(left + 4, top, right - 5, bottom)
    rest[0]["quad"] = quad(rest[0]["quad"][0][0] + 3, top, rest[0]["quad"][1][0] - 3, bottom)
    for words in [bracket], rest:
        box = quad(words[0]["quad"][0][0], top, words[-1]["quad"][1][0], bottom)
        text = " ".join(word["text"] for word in words)
        page["lines"].append(whole | {"text": text, "quad": box, "words": words})
    assert write_pages(ocr_path, "layout", page).decode().splitlines() == rows


def test_two_lists_side_by_side_are_read_in_turn(markdown):
    slide = """
      • North route            • South route
      • Runs daily             • Runs weekly
      • Carries mail           • Carries timber
    """
    items = "North route/Runs daily/Carries mail/South route/Runs weekly/Carries timber"
    assert markdown(slide) == "".join(f"- {item}\n" for item in items.split("/"))


def test_a_table_takes_in_no_list_beside_it(markdown):
    page = """
      1.   Paint the crane
      2.   Dredge the channel
      Cargo                       Out         In
      Mail                         40         38
      Lemons                       12          9
      •    North route
      •    South route
    """
    before, table, after = markdown(page).split("\n\n")
    assert before == "1. Paint the crane\n2. Dredge the channel"
    assert table.count("\n") == 3 and after == "- North route\n- South route\n"


def test_an_o_is_the_bullet_of_a_nested_item(markdown):
    page = """
      • Freight for the islands
            o Mail
      • Repairs
    """
    assert markdown(page) == "- Freight for the islands\n  - Mail\n- Repairs\n"


@pytest.mark.parametrize(
    "end, start, between",
    [
        ("https://example.org/tides?", "port=12", ""),
        ("https://example.org/tide_", "tables", ""),
        ("https://example.org/tide-", "tables", ""),
        ("(www.example.", "org/tides)", ""),
        ("https://example.org/", "tides.html", ""),
        ("https://example.org/", "and", " "),
        ("https://example.org/", "e.g.", " "),
        ("https://example.org/", "www.example.com/tides", " "),
        ("https://example.org.", "Then", " "),
    ],
)
def test_a_web_address_is_joined_over_a_break(markdown, end, start, between):
    first = f"The ferry's times are printed at {end}"
    second = f"{start} for all who mean to cross to the islands in the winter"[: len(first)]
    text = markdown(f"  {first}\n  {second}\n  and return.")
    assert end + between + start in text.replace("\\", "")


def test_a_long_listing_in_small_type_makes_no_heading_of_an_item(ocr_path):
    code = "".join(f"S total = add(total, price_{n}, tax, 2)\n" for n in range(12))
    items = "  1. Paint the north crane\n     • Ropes on the slipway\n  2. Dredge the channel\n"
    page = draw(f"{PROSE}\n{items}\n{code}")
    for line in page["lines"][-12:]:
        for word in line["words"]:
            word["monospace"] = True
    assert "\n1. Paint the north crane\n" in write_pages(ocr_path, "markdown", page).decode()


def test_a_bold_row_that_is_set_in_under_a_heading_is_another(markdown):
    prose = textwrap.indent(PROSE.lstrip("\n"), "      ")
    text = markdown(f"B OPTIONS\nB    Matching Control\n{prose}")
    assert re.findall("(?m)^#+ (.*)", text) == ["OPTIONS", "Matching Control"]
