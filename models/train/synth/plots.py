"""Parts of a page whose text does not stand in rows: plots, and tables with turned headings."""

import math
import random

import cv2
import numpy as np

from synth import blocks, damage, fonts, texts
from synth.blocks import Block, Piece, Ribbon
from synth.chance import chance, pick, spread
from synth.views import moved

LABELS = {"common": 4, "screen": 4, "book": 1, "any": 0.7}
MARKERS = cv2.MARKER_CROSS, cv2.MARKER_TILTED_CROSS, cv2.MARKER_TRIANGLE_UP, cv2.MARKER_SQUARE


def put_turned(
    block: Block, piece: Piece, place: tuple[float, float], degrees: float, anchor: float
) -> None:
    """Anticlockwise about `place`, which lies this share along the piece's middle. A piece that
    the block has no room for is left out."""
    pivot, (rows, width) = np.array([anchor * piece.width, piece.middle]).round(), block.ink.shape
    turn = cv2.getRotationMatrix2D(tuple(pivot), degrees, 1)
    turn[:, 2] += np.round(place) - pivot
    line = blocks.stations(0, piece.width, piece.middle, piece.height)
    (line,) = moved([line], np.vstack([turn, (0, 0, 1)]))
    if line.min() < -1 or (line.max((0, 1)) > (width + 1, rows + 1)).any():
        return
    block.lines.append(line)
    turn[:, 2] += turn[:, :2].sum(1) / 2 - 0.5  # OpenCV counts from pixel centres
    block.stamp(cv2.warpAffine(piece.ink, turn, (width, rows)), 0, 0)


def each_word(words: list[str], font: fonts.Font, height: float) -> list[Piece]:
    ribbon = Ribbon(" ".join(words), font, height)
    places = enumerate(ribbon.line.words)
    return [p for i, (left, right) in places if (p := ribbon.cut(right - left + 0.01, first=i))]


def scale(count: int) -> list[str]:
    """The figures along an axis."""
    power = pick({-2: 0.5, -1: 2, 0: 6, 1: 2, 2: 0.8, 3: 0.3})
    step, first = random.choice([1, 2, 5]), pick({0: 3, -2: 1.5, -4: 0.7, random.randint(1, 9): 2})
    minus, unit = random.choice("-–"), "%" * chance(0.05)
    values = ((first + i) * step * 10.0**power for i in range(count))
    return [f"{value:.{max(0, -power)}f}{unit}".replace("-", minus) for value in values]


def names(count: int) -> list[str]:
    text = texts.sample(12 * count, {"titles": 1}, 0.3)
    words = [word for word in text.split() if word.isascii()] or ["A"]  # which every font has
    longest = pick({2: 1, 3: 2, 4: 2, 12: 3})
    return [word[:longest] for word in random.choices(words, k=count)]


def draw_data(ink: np.ndarray, height: float) -> None:
    """Points, curves or bars."""
    rows, width = ink.shape
    kind, size = pick({"points": 3, "curves": 2, "bars": 1.5}), round(height * spread(0.3, 0.6))
    marker, stroke = random.choice([*MARKERS, None, None, None]), pick({1: 3, -1: 1})
    for _ in range(int(spread(3, 80)) if kind == "points" else 0):
        place = random.randrange(width), random.randrange(rows)
        if marker is None:
            cv2.circle(ink, place, max(1, size // 2), (255,), stroke, cv2.LINE_AA)
        else:
            cv2.drawMarker(ink, place, (255,), marker, size, 1, cv2.LINE_AA)
    for _ in range(random.randint(1, 3) if kind == "curves" else 0):
        damage.scribble(ink, 0, rows / 2, (width, rows * spread(0.05, 0.4)), random.randint(1, 2))
    pitch, tone = height * spread(0.7, 4), random.randint(30, 255)
    for x in np.arange(4, width, pitch) if kind == "bars" else ():
        corners = (int(x), random.randrange(rows)), (int(x + 0.7 * pitch), rows)
        cv2.rectangle(ink, *corners, (tone,), -1)
        cv2.rectangle(ink, *corners, (255,))


def upright_axis(block: Block, font: fonts.Font, height: float, x: float, bottom: float) -> None:
    """With its figures and title on the left, as plotting programs turn them."""
    turned, tick, gap = chance(0.75), height * spread(0.15, 0.5), height * spread(0.2, 0.8)
    pieces = each_word(scale(12) if chance(0.85) else names(12), font, height)
    longest = max((piece.width for piece in pieces), default=0)
    pitch = (longest if turned else height) + height * spread(0.8, 4)
    block.rule(x, 0, x, bottom)
    for piece, y in zip(pieces, np.arange(bottom - height, height, -pitch).tolist(), strict=False):
        block.rule(x - tick, y, x, y)
        if turned:
            put_turned(block, piece, (x - tick - gap - height / 2, y), 90, 0.5)
        else:
            put_turned(block, piece, (x - tick - gap / 2, y), 0, 1)
    x -= tick + gap + (height if turned else longest) + height * spread(0.7, 1.8)
    words = texts.sample(int(spread(1, 25)), {"titles": 3, "prose": 1}, 0.1)
    title = Ribbon(words, fonts.choose_for(words, pick(LABELS)), height).cut(bottom, first=0)
    if title and chance(0.8):
        put_turned(block, title, (x, bottom / 2), pick({90: 9, -90: 1}), 0.5)


def level_axis(block: Block, font: fonts.Font, height: float, left: float, y: float) -> None:
    width, degrees = block.ink.shape[1], pick({0: 4, 90: 3, -90: 0.5, 45: 1, 60: 0.7, 30: 0.5})
    pieces = each_word(scale(16) if chance(0.3 if degrees else 0.8) else names(16), font, height)
    longest, tick = max((piece.width for piece in pieces), default=0), height * spread(0.15, 0.5)
    least = height / math.sin(math.radians(abs(degrees))) if degrees else longest + height
    block.rule(left, y, width, y)
    places = np.arange(left + height, width, least * spread(1.05, 2.5)).tolist()
    for piece, x in zip(pieces, places, strict=False):
        block.rule(x, y, x, y + tick)
        anchor = 1 if degrees > 0 else 0 if degrees else 0.5
        put_turned(block, piece, (x, y + tick + 0.8 * height), degrees, anchor)


def plot(block: Block, height: float) -> None:
    rows, width = block.ink.shape
    font = fonts.choose(pick(LABELS))
    left = min(height * spread(4.5, 12), 0.7 * width)
    bottom = max(rows - height * spread(2, 9), 0.4 * rows)
    draw_data(block.ink[: int(bottom) + 1, int(left) :], height)
    upright_axis(block, font, height, left, bottom)
    level_axis(block, font, height, left, bottom)


def turned_headings(block: Block, height: float) -> None:
    """A table with them over its narrow columns, or beside groups of its rows."""
    rows, width = block.ink.shape
    font, degrees, over = fonts.choose(pick(LABELS)), pick({90: 4, -90: 1}), chance(0.5)
    pieces = each_word(names(16) if chance(0.7) else scale(16), font, height)
    longest = max((piece.width for piece in pieces), default=0)
    edge, ruled = longest + height if over else height * spread(1.4, 3), chance(0.6)
    top, left = (int(edge), 0) if over else (0, int(edge))
    if top >= rows - height or left >= width - height:
        return
    body = Block(block.ink[top:, left:])
    pick({blocks.table: 2, blocks.figures: 2, blocks.paragraphs: 1})(body, height)
    block.lines += [line + np.array([left, top], np.float32) for line in body.lines]
    pitch = height * spread(1.2, 3) if over else longest + height * spread(1, 5)
    places = np.arange(pitch / 2, width if over else rows, pitch).tolist()
    for piece, at in zip(pieces, places, strict=False):
        if over:
            put_turned(block, piece, (at, edge - height / 2), degrees, degrees < 0)
        else:
            put_turned(block, piece, (edge / 2, at), degrees, 0.5)
        wall = at + pitch / 2
        if ruled:
            block.rule(*((wall, 0, wall, edge) if over else (0, wall, edge, wall)))
