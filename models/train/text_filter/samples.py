"""Reads drawn pages with the real pipeline, and labels each strip by what was drawn under it."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from alphabet import MARKERS, TWINS
from read_images import Reader

from text_filter import pages

POINTS = 5  # along a strip, as evidence.c prints them
MIN_PROBABILITY = 0.5  # below any model's own threshold, so the filter never sees less
SURE = 0.95  # such a reading of a line whose text is not known is taken to be right
MAX_HEIGHT_RATIO = 2  # a strip that is further off its line's height shows something else
# A reading is of use with this share of its characters right: all, in a word of up to five.
MIN_SIMILARITY = 0.85
LOOK_ALIKES = str.maketrans("01i|–—−", "olll---")


@dataclass
class Strip:
    probability: float
    points: np.ndarray
    height: float
    evidence: np.ndarray
    text: str


def parse(row: str) -> Strip:
    numbers, text = row.split("\t")
    values, end = np.array(numbers.split(), np.float32), 1 + 2 * POINTS
    points = values[1:end].reshape(POINTS, 2)
    return Strip(float(values[0]), points, float(values[end]), values[end + 1 :], text)


def lies_on(strip: Strip, line: np.ndarray) -> np.ndarray:
    """For each of the strip's points, whether it lies on a line of its size and direction."""
    middle = line.mean(1)
    height = np.linalg.norm(line[:, 1] - line[:, 0], axis=1).mean()
    starts, steps = middle[:-1], np.diff(middle, axis=0)
    offsets = strip.points[:, None] - starts
    along = np.clip((offsets * steps).sum(2) / ((steps**2).sum(1) + 1e-6), 0, 1)
    distances = np.linalg.norm(offsets - along[..., None] * steps, axis=2).min(1)
    forward = (strip.points[-1] - strip.points[0]) @ (middle[-1] - middle[0]) > 0
    fits = forward and max(strip.height / height, height / strip.height) < MAX_HEIGHT_RATIO
    return (distances < height / 2) & fits


def folded(text: str) -> str:
    return "".join(TWINS.get(c, c) for c in text if c != " ").lower().translate(LOOK_ALIKES)


def is_read_from(text: str, truth: str) -> bool:
    """A strip may hold only some words of its line, but they must be whole."""
    words, read = truth.split(" "), folded(text)
    runs = ("".join(words[a:b]) for a in range(len(words)) for b in range(a + 1, len(words) + 1))
    return any(SequenceMatcher(None, read, folded(run)).ratio() >= MIN_SIMILARITY for run in runs)


def label(strip: Strip, page: pages.Page, bounds: np.ndarray) -> bool | None:
    """Whether a strip gave text that is there. None where the page does not tell."""
    low, high = strip.points.min(0) - 2, strip.points.max(0) + 2
    close = np.flatnonzero(((bounds[:, :2] < high) & (bounds[:, 2:] > low)).all(1))
    on = {int(i): inside for i in close if (inside := lies_on(strip, page.lines[i])).any()}
    if not on:
        return False
    if page.texts is None or any(c in MARKERS for i in on for c in page.texts[i]):
        covered = np.any(list(on.values()), 0).sum() > POINTS / 2
        return True if covered and strip.probability >= SURE else None
    return is_read_from(strip.text, " ".join(page.texts[i] for i in on))


def collect(
    program: Path, model: Path | None, count: int
) -> Iterator[tuple[int, np.ndarray, bool]]:
    """For each strip of `count` pages: the page's number, the evidence, and the label."""
    with Reader(program, model) as reader:
        for number in range(count):
            page = pages.draw()
            corners = [(*line.min((0, 1)), *line.max((0, 1))) for line in page.lines]
            bounds = np.array(corners).reshape(-1, 4)
            for strip in map(parse, reader.read(page.image)):
                truth = label(strip, page, bounds)
                if truth is not None and strip.probability >= MIN_PROBABILITY:
                    yield number, strip.evidence, truth
