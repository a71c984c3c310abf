"""Sorts the errors of ocr on a corpus by their cause, and names the worst pages.

A corpus holds SET/NAME.<image> beside NAME.gt.txt. An optional NAME.boxes.json, a list of
{"text", "quad"}, tells lines that were missed from boxes that were cut short.
"""

import argparse
import json
import re
import subprocess
import unicodedata
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

Record = dict[str, Any]
SAME_LOOK = str.maketrans("‘’`“”„–—", "'''\"\"\"--")
CONFIDENCE_STEPS = (0.99, 0.9, 0.7, 0.5, 0)


def split(text: str, args: argparse.Namespace) -> list[str]:
    text = unicodedata.normalize("NFKC", text).translate(SAME_LOOK)
    text = text.upper() if args.caseless else text
    if args.bare:
        return re.findall(r"[0-9]+\.[0-9]+|[^\W_]+", text)
    text = re.sub(r"(?<=[^\W\d])-\n+(?=[^\W\d])", "", text)
    return re.sub(r"\s*-+\s*", "-", re.sub(r" (?=[;:!?])", "", text)).split()


def covered(quad: list[list[float]], lines: list[Record]) -> float:
    """The share of a true box's width that lies inside lines that were read."""
    xs, ys = zip(*quad, strict=True)
    middle, width = sum(ys) / len(ys), max(xs) - min(xs) + 1e-6
    boxes = (line["box"] for line in lines if line["box"][1] <= middle <= line["box"][3])
    return sum(max(0, min(max(xs), box[2]) - max(min(xs), box[0])) for box in boxes) / width


def lost_words(image: Path, record: Record, args: argparse.Namespace) -> dict[str, str]:
    """The true words that no line covers whole, and why."""
    path = image.with_suffix(".boxes.json")
    lost: dict[str, str] = {}
    for box in json.loads(path.read_text("utf-8")) if path.exists() else ():
        if (share := covered(box["quad"], record["lines"])) < 0.75:
            cause = "line missed" if share < 0.2 else "box cut"
            lost |= dict.fromkeys(split(box["text"] or "", args), cause)
    return lost


def compare(truth: list[str], read: list[str], lost: dict[str, str]) -> list[tuple[str, str, str]]:
    """The cause, the truth and what was read, for each place where they differ."""
    missing, extra = Counter(truth) - Counter(read), Counter(read) - Counter(truth)
    errors = []
    for kind, a, b, c, d in SequenceMatcher(None, truth, read, autojunk=False).get_opcodes():
        if kind == "equal":
            continue
        wanted = [word for word in truth[a:b] if word in missing]
        found = [word for word in read[c:d] if word in extra]
        errors += [("order", word, word) for word in truth[a:b] if word not in missing]
        errors += [(lost[word], word, "") for word in wanted if word in lost]
        wanted = [word for word in wanted if word not in lost]
        left, right = " ".join(wanted), " ".join(found)
        if left and right:
            errors.append(
                ("spacing" if "".join(wanted) == "".join(found) else "glyph", left, right)
            )
        elif left or right:
            errors.append(("word missed" if left else "word added", left, right))
    return errors


def confusions(truth: str, read: str) -> list[str]:
    changes = SequenceMatcher(None, truth, read).get_opcodes()
    pairs = ((truth[a:b], read[c:d]) for kind, a, b, c, d in changes if kind != "equal")
    return [f"{old!r}>{new!r}" for old, new in pairs if len(old + new) <= 4]


def calibrate(record: Record, truth: str, tally: dict[float, list[bool]]) -> None:
    """A word is right if the truth holds it, leaving aside spaces and a hyphen at its end."""
    whole = "".join(unicodedata.normalize("NFKC", truth).translate(SAME_LOOK).split())
    for word in (word for line in record["lines"] for word in line["words"]):
        text = unicodedata.normalize("NFKC", word["text"]).translate(SAME_LOOK).removesuffix("-")
        tally[next(s for s in CONFIDENCE_STEPS if word["confidence"] >= s)].append(text in whole)


def report(folder: Path, args: argparse.Namespace) -> None:
    command = [args.ocr, "--json", *(["--line"] if args.line else []), folder]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    causes: Counter[str] = Counter()
    glyphs: Counter[str] = Counter()
    tally: dict[float, list[bool]] = defaultdict(list)
    pages = []
    for record in map(json.loads, output.splitlines()):
        image = Path(record["file"])
        truth = image.with_suffix(".gt.txt").read_text("utf-8")
        lost = lost_words(image, record, args)
        errors = compare(split(truth, args), split(record["text"], args), lost)
        for cause, wanted, found in errors:
            causes[cause] += len((wanted or found).split())
            glyphs.update(confusions(wanted, found) if cause == "glyph" else ())
        pages.append((image.name, [error for error in errors if error[0] != "order"]))
        calibrate(record, truth, tally)
    print(f"== {folder.name}\nwords by cause:", *(f"{c} {n}," for c, n in causes.most_common()))
    print("confusions:", *(f"{pair} {n}," for pair, n in glyphs.most_common(20)))
    for step, right in sorted(tally.items(), reverse=True):
        print(f"confidence from {step}: {len(right)} words, {sum(right) / len(right):.1%} right")
    for name, errors in sorted(pages, key=lambda page: -len(page[1]))[: args.pages]:
        shown = (f"{wanted[:50]} > {found[:50]}" for _, wanted, found in errors[: args.examples])
        print(f"{name}: {len(errors)}", *shown, sep=" ¦ ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="folders of images and their truth")
    parser.add_argument("--ocr", default="build/ocr")
    parser.add_argument("--line", action="store_true", help="each image is one line")
    parser.add_argument("--caseless", action="store_true", help="the truth does not keep case")
    parser.add_argument("--bare", action="store_true", help="leave punctuation out")
    parser.add_argument("--pages", type=int, default=5, help="how many of the worst to show")
    parser.add_argument("--examples", type=int, default=15, help="for each of them")
    args = parser.parse_args()
    for folder in args.sets:
        report(folder, args)


if __name__ == "__main__":
    main()
