"""Names the characters that a recogniser fails to read in clean print. An error rate hides them,
since text has so few: a network may never read œ, and score well on French."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import torch
import validate
import weights
from alphabet import BRANCHES, MARKERS, SUBSCRIPTS, SUPERSCRIPTS, TWINS
from nets import Recognizer
from synth import drills, fonts, lines, tokens
from synth.typeset import Style, typeset

SIZE = 26  # pixels in an em
TRIES = 200  # to find a font that has the character
MIN_RECALL = 0.7


def _text_with(char: str) -> str:
    before, after = drills.ordinary("en"), drills.ordinary("en")
    if char.lower() != char.upper():
        return f"{drills.word_with(char)} {drills.word_with(char.lower()[0])}"
    if char in BRANCHES:
        return f"│ {random.choice('├└')}── {after}"
    if char == "⁻":
        return f"{before} 10⁻{random.choice(SUPERSCRIPTS)} {after}"
    if char in SUPERSCRIPTS + SUBSCRIPTS + "ªº°‰":
        return f"{before} {tokens.integer()}{char} {after}"
    return f"{before} {char}{random.choice(['', ' '])}{tokens.integer()} {after}"


def specimens(char: str) -> Iterator[validate.Sample]:
    for _ in range(TRIES):
        line = typeset(_text_with(char), Style(fonts.face(fonts.choose("common"), SIZE)))
        if char in line.text.translate(str.maketrans(TWINS)):
            yield lines.exact_crop(replace(line, ink=255 - line.ink)), line.text


def recall(net: Recognizer, char: str, count: int) -> float | None:
    """The share of its specimens in which the character is read; None without any."""
    random.seed(char)
    found = [char in validate.read(net, crop) for crop, _ in islice(specimens(char), count)]
    return sum(found) / len(found) if found else None


def main() -> None:
    args = validate.parse(validate.parser_for(__doc__, 12, "for each character"))
    torch.set_num_threads(1)
    for folder in args.weights:
        net = weights.load(args.net, folder).eval()
        assert isinstance(net, Recognizer)
        shares = {c: recall(net, c, args.lines) for c in net.alphabet if c not in MARKERS}
        known = {char: share for char, share in shares.items() if share is not None}
        weak = sorted((char for char in known if known[char] < MIN_RECALL), key=known.__getitem__)
        print(f"{folder}: {sum(known.values()) / len(known):.1%} on average;", end=" ")
        print(*(f"{char} {known[char]:.0%}" for char in weak), sep=", ")


if __name__ == "__main__":
    main()
