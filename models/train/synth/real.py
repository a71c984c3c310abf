"""Lines that were not drawn here: from scans and photographs, typeset PDFs and a browser. A pack
maps each group to a list of (grey WebP, baseline, ascent, words); a word is (left, right, text)."""

import functools
import random
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
import pack
from alphabet import readable

from synth import damage
from synth.chance import chance, pick, spread
from synth.typeset import Line

PACK = "real_lines"
GROUPS = {"print": 4.0, "receipt": 1.5, "scene": 3}
# Neighbours in a pack come from the same picture, so they are held back in runs.
HELD_RUN, HELD_PERIOD = 25, 400
WHOLE = 60  # characters


def excerpt(entry: Any, first: int, length: int) -> Line:
    """Whole words, about `length` characters of them."""
    encoded, baseline, ascent, words = entry
    image = cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert image is not None
    end = first + 1
    while end < len(words) and (length := length - len(words[end - 1][2]) - 1) > 0:
        end += 1
    left = round((words[first - 1][1] + words[first][0]) / 2) if first else 0
    right = round((words[end - 1][1] + words[end][0]) / 2) if end < len(words) else None
    image = image[:, left:right].copy()
    # A crop repeats its outer columns, which must then hold no ink.
    for column, inner in (0, first), (-1, right):
        if inner:
            image[:, column] = np.median(image[:, column])
    edges = [(word[0] - left, word[1] - left) for word in words[first:end]]
    return Line(image, " ".join(word[2] for word in words[first:end]), baseline, ascent, edges)


def held_back(group: str) -> list[Line]:
    entries = pack.read(PACK)[group]
    return [excerpt(e, 0, WHOLE) for i, e in enumerate(entries) if i % HELD_PERIOD < HELD_RUN]


def spoilt(line: Line, harm: float, min_ascent: float = 9) -> Line:
    if chance(0.4):
        line = line.shrunk_to(spread(min_ascent, 24))
    if chance(0.5):
        line = replace(line, ink=damage.blur(line.ink, line.ascent * 0.06 * harm))
    return replace(line, ink=damage.jpeg(line.ink, 35)) if chance(0.3) else line


def captured(length: int, harm: float, groups: dict[str, float] = GROUPS) -> Line:
    """Only the print has word edges exact enough to cut at."""
    while True:
        entries = pack.read(PACK)[group := pick(groups)]
        entry = entries[index := random.randrange(len(entries))]
        first = random.randrange(len(entry[3])) if group == "print" else 0
        line = excerpt(entry, first, length if group == "print" else WHOLE)
        if index % HELD_PERIOD >= HELD_RUN and readable(line.text):
            return spoilt(line, harm, 7 if group == "scene" else 9)


@functools.cache
def published_entries() -> list[Any]:
    packs = (pack.read(part) for part in ("typeset", "browser") if pack.path(part).exists())
    return [entry for groups in packs for group in groups.values() for entry in group]


def published(length: int, harm: float) -> Line:
    entry = random.choice(published_entries())
    return spoilt(excerpt(entry, random.randrange(len(entry[3])), length), harm / 2)
