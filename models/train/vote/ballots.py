"""Marks the right candidates of each doubted span that ballots.c printed."""

import functools
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
from language import SHARED

from vote.pages import UNKNOWN, Page

# A PDF's text, or a transcription, may have the one for the other.
ALIKE = str.maketrans("‘’`“”„–—", "'''\"\"\"--")
MIN_MATCHED = 0.65  # of a line's characters; with fewer, the strip lies on something else


class Ballot(NamedTuple):
    looks: int
    clues: np.ndarray  # [candidates, clues]; the first is the first look's best
    right: np.ndarray  # for each candidate


def loosely(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(ALIKE).replace("''", '"')


def text_under(page: Page, boxes: np.ndarray, place: list[float]) -> str:
    """The words on a level strip, which is given as two points and a height."""
    left, start, right, end, height = place
    lefts, tops, rights, bottoms = boxes.T
    near = (abs(tops + bottoms - start - end) < 0.9 * height) & (bottoms - tops < 2.2 * height)
    covered = np.minimum(rights, right) - np.maximum(lefts, left) > 0.6 * (rights - lefts)
    words = sorted(page.words[i] for i in np.flatnonzero(near & covered))
    return " ".join(word.text for word in words).translate(SHARED)


@functools.lru_cache(64)
def matches(read: str, truth: str) -> dict[int, int]:
    """The place in the truth of each character that was read right, and of the line's ends."""
    blocks = SequenceMatcher(None, read, truth, autojunk=False).get_matching_blocks()
    places = {a + i: b + i for a, b, size in blocks for i in range(size)}
    enough = len(places) >= MIN_MATCHED * len(truth) - 1
    return places | {-1: -1, len(read): len(truth)} if enough else {}


def truth_of(before: str, own: str, after: str, line: str) -> str | None:
    """What stands between the spaces around a span, if the true line has both."""
    places = matches(before + own + after, line)
    first, end = places.get(len(before) - 1), places.get(len(before + own))
    if first is None or end is None or UNKNOWN in (truth := line[first + 1 : end].strip()):
        return None
    return truth


def labelled(page: Page, printed: list[str]) -> Iterator[Ballot]:
    """Those of the lines from ballots.c that offer a choice, and have a right candidate."""
    boxes, rows = np.array([word[:4] for word in page.words]), iter(printed)
    lines: dict[tuple[str, ...], str] = {}
    for row in rows:
        head, before, own, after = row.split("\t")
        looks, count, *place = head.split()
        clues, texts = zip(*(next(rows).split("\t") for _ in range(int(count))), strict=True)
        if (key := tuple(place)) not in lines:
            lines[key] = text_under(page, boxes, [float(x) for x in place])
        if len(texts) < 2 or not (truth := truth_of(before, own, after, lines[key])):
            continue
        right = [text == truth for text in texts]
        if not any(right) or "'" in truth:
            right = [loosely(text) == loosely(truth) for text in texts]
        if any(right):
            values = np.fromstring("".join(clues), np.float32, sep=" ").reshape(len(texts), -1)
            yield Ballot(int(looks), values.astype(np.float16), np.array(right))
