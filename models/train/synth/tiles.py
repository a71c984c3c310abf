"""Detector samples: a piece of a document, a screen or a photograph, and the maps to predict."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from synth import blocks, damage, numerals, overlays, plots, scenery
from synth.blocks import Block
from synth.chance import chance, noise, pick, spread
from synth.scenery import Colour
from synth.streets import street
from synth.views import SIDE, Lines, bend, moved, view, warp

BAND = 0.46  # of a line's height, so that the bands of neighbouring lines never touch
# The target's bytes: 40 steps for each doubling of the height from 3 px, 256 for a full turn.
LEAST_HEIGHT, HEIGHT_STEPS = 3.0, 40
MIN_INK_LEFT = 0.08  # of a worn line; less is a few specks
MIN_WATERMARKED_LINES = 12  # among fewer, a watermark's words stand clear and are text

Contents = dict[Callable[[Block, float], None], float]
CONTENTS: Contents = {
    blocks.paragraphs: 6,
    blocks.listing: 1.6,
    blocks.table: 3.5,
    blocks.figures: 1.5,
    blocks.form: 1.7,
    blocks.headings: 1.5,
    blocks.offers: 0.7,
    plots.plot: 0.8,
    plots.turned_headings: 0.4,
    numerals.steps: 0.4,
    numerals.stages: 0.25,
    numerals.call_outs: 0.15,
    numerals.chapter: 0.3,
    numerals.footnotes: 0.4,
    numerals.margin: 0.5,
    numerals.alone: 0.5,
    blocks.bar_code: 0.1,
}


class Lesson(NamedTuple):
    """What a trained detector can be taught on its own, with `--lesson`."""

    contents: Contents  # without any, it shows the usual ones
    fringed: float = 0  # the chance of moiré


NUMERALS: Contents = {
    numerals.steps: 3,
    numerals.stages: 2.5,
    numerals.call_outs: 1.5,
    numerals.chapter: 2,
    numerals.footnotes: 2,
    numerals.margin: 2,
    numerals.alone: 2,
    blocks.figures: 1,
}
LESSONS = {
    "plots": Lesson({plots.plot: 3, plots.turned_headings: 1.5, blocks.figures: 0.7}),
    "numerals": Lesson(NUMERALS),
    "moire": Lesson({}, fringed=1),
}


def turned(block: Block) -> Block:
    """A quarter turn to either side."""
    rows, columns = block.ink.shape
    if chance(0.5):
        matrix = np.array([[0, 1, 0], [-1, 0, columns], [0, 0, 1.0]])
        return Block(np.ascontiguousarray(np.rot90(block.ink)), moved(block.lines, matrix))
    matrix = np.array([[0, -1, rows], [1, 0, 0], [0, 0, 1.0]])
    return Block(np.ascontiguousarray(np.rot90(block.ink, -1)), moved(block.lines, matrix))


def regions(box: tuple[int, int, int, int], depth: int) -> Iterator[tuple[int, int, int, int]]:
    x, y, width, height = box
    if depth == 0 or max(width, height) < 70:
        yield box
    elif height > 0.5 * width and (chance(0.65) or width < 70):
        cut = int(height * random.uniform(0.15, 0.85))
        yield from regions((x, y, width, cut), depth - 1)
        yield from regions((x, y + cut, width, height - cut), random.randrange(depth))
    else:
        cut = int(width * random.uniform(0.15, 0.85))
        yield from regions((x, y, cut, height), random.randrange(depth))
        yield from regions((x + cut, y, width - cut, height), depth - 1)


def written(width: int, rows: int, height: float, contents: Contents = CONTENTS) -> Block:
    sideways = chance(0.25 if width < 0.4 * rows else 0.015)
    block = Block(np.zeros((width, rows) if sideways else (rows, width), np.uint8))
    content = blocks.headings if sideways else pick(contents)
    content(block, height * (spread(1, 4) if content is blocks.headings and not sideways else 1))
    return turned(block) if sideways else block


def worn(ink: np.ndarray, height: float) -> np.ndarray:
    if chance(0.15):
        return damage.to_bytes(damage.thermal(damage.to_float(ink), height / 1.4))
    if chance(0.25) and height > 9:
        return damage.to_bytes(
            damage.press(damage.to_float(ink), height / 1.4, random.random(), chance(0.4))
        )
    return cv2.convertScaleAbs(ink, alpha=spread(0.8, 1.8))


def shows(line: np.ndarray, printed: np.ndarray, ink: np.ndarray) -> bool:
    """Wear can wipe out a light line among bold ones, and blank paper is not to pass for text."""
    (left, top), (right, bottom) = line.min((0, 1)).clip(0), line.max((0, 1)).clip(0)
    box = slice(int(top), int(bottom) + 1), slice(int(left), int(right) + 1)
    return bool(printed[box].sum() >= MIN_INK_LEFT * ink[box].sum())


def shaded(block: Block, height: float) -> np.ndarray:
    """Some lines in grey, or on bars of either polarity, and all of it dithered as by a fax."""
    ink = damage.to_float(block.ink)
    tone, rows = ink.copy(), len(ink)
    for line in random.sample(block.lines, min(len(block.lines), random.randint(1, 4))):
        top, bottom = line[..., 1].min(), line[..., 1].max()
        reach = (bottom - top) * random.uniform(0, 0.25)
        bar = slice(max(0, round(top - reach)), max(0, min(rows, round(bottom + reach))))
        ground, front = random.choice(
            [(0, spread(0.35, 0.8)), (spread(0.1, 0.5), 1), (spread(0.4, 1), 0)]
        )
        tone[bar] = ground + (front - ground) * ink[bar]
    # The dots are finer than the detector's pixels, or else as coarse as the text allows.
    zoom = max(1, spread(18, 45) / height)
    dots = damage.dither(cv2.resize(tone, None, fx=zoom, fy=zoom), spread(3.5, 7))
    return damage.to_bytes(cv2.resize(dots, ink.shape[::-1], interpolation=cv2.INTER_AREA))


def region(
    image: np.ndarray, height: float, ground: Colour, coloured: bool, contents: Contents
) -> Lines:
    """Fills one part of a page."""
    rows, width = image.shape[:2]
    if chance(0.5 if coloured else 0.04):
        ground = scenery.colour()
        image[:] = (scenery.gradient if chance(0.4) else scenery.flat)(width, rows, ground)
    kind = pick({"text": 10, "empty": 1.2, "picture": 1.2, "controls": 4 if coloured else 0})
    if kind == "picture":
        picture = scenery.scene(width, rows)
        if not coloured and chance(0.5):  # a halftone or an engraving
            dots = picture[..., 1] + noise(picture.shape) * spread(10, 70) > 128
            picture = damage.blur(dots.astype(np.uint8) * 255, random.random())[..., None]
        image[:] = picture
    if kind == "controls":
        return blocks.controls(image, max(8, height), ground)
    pad = int(min(height * spread(0.3, 3), rows / 5, width / 5))
    if kind != "text" or min(rows, width) < 2 * pad + 6:
        return []
    block = written(width - 2 * pad, rows - 2 * pad, height, contents)
    dark = min(ground) > 150 and not (coloured and chance(0.5))
    ink = (
        (random.randint(0, 60 if chance(0.8) else min(ground) - 45),) * 3
        if dark
        else scenery.ink_on(ground)
    )
    if not coloured and chance(0.18):
        block.ink = shaded(block, height)
    printed = block.ink if coloured else worn(block.ink, height)
    scenery.paint(image, printed, ink, pad, pad)
    if chance(0.1):
        cv2.rectangle(image, (1, 1), (width - 2, rows - 2), ink, random.randint(1, 2))
    return [line + np.float32(pad) for line in block.lines if shows(line, printed, block.ink)]


def dirt(image: np.ndarray) -> None:
    """Dust, punched holes, pen marks and the dark edges of a scan."""
    side = len(image)
    marks = np.zeros((side, side), np.uint8)
    if chance(0.5):
        marks[noise(marks.shape, random.choice([0, 0, 1, 2])) > random.uniform(2.4, 4)] = (
            random.randint(90, 255)
        )
    for _ in range(pick({0: 3, 1: 1, 3: 0.5})):
        place = random.uniform(0, side), random.uniform(0, side)
        damage.scribble(marks, *place, (spread(5, 120), spread(2, 25)), random.randint(1, 2))
    if chance(0.3):
        reach = random.randint(2, 30)
        edge = (
            noise((side, reach), random.choice([1, 2, 4])) + np.linspace(spread(0.1, 3), -2, reach)
            > 0.3
        )
        np.rot90(marks, random.randrange(4))[:, :reach][edge] = 255
    if chance(0.25):  # the grey frame of a box
        frame, (x, y) = np.zeros_like(marks), (random.randrange(side) for _ in range(2))
        cv2.rectangle(frame, (x, y), (x - side // 2, y + side // 3), (255,), random.randint(2, 10))
        marks |= frame & scenery.halftone(side, side)
    if chance(0.1):
        cv2.circle(
            marks, (random.randrange(40), random.randrange(side)), random.randint(4, 12), (255,), -1
        )
    scenery.paint(image, marks, (20, 20, 20), 0, 0)


def overlay(image: np.ndarray, lines: Lines, height: float) -> None:
    """A signature or a repeated watermark across the print, whose lines are to stay whole. A larger
    watermark is a line of its own to a coarser pass, so it is not taught as nothing."""
    if chance(0.6):
        for line in random.sample(lines, min(len(lines), random.randint(1, 2))):
            x, y = line[random.randrange(2)].mean(0) - (height, height * random.uniform(-0.3, 1))
            pen = (20, 20, 20) if chance(0.6) else (30, 50, 160)
            scenery.paint(image, overlays.signature(image.shape, x, y, height), pen, 0, 0)
    elif len(lines) >= MIN_WATERMARKED_LINES:
        tone = (0, 0, 0) if chance(0.75) else (200, 0, 0)
        scenery.paint(image, overlays.watermark(image.shape, height * spread(1.2, 4)), tone, 0, 0)


def page(side: int, coloured: bool, contents: Contents) -> tuple[np.ndarray, Lines]:
    ground = scenery.colour() if coloured and chance(0.6) else scenery.paper()
    image, lines = scenery.flat(side, side, ground), []
    height = pick({spread(8, 20): 7, spread(4, 8): 1.3, spread(18, 48): 2})
    # The layout reaches past the tile, which then cuts through lines as real tiles do.
    for x, y, width, rows in regions((0, 0, side, side), pick({0: 1, 1: 3, 2: 3, 3: 1.5})):
        size = height * (spread(0.7, 1.5) if chance(0.4) else 1)
        found = region(image[y : y + rows, x : x + width], size, ground, coloured, contents)
        lines += [line + np.array([x, y], np.float32) for line in found]
    if not coloured:
        if chance(0.25) and height > 8:
            overlay(image, lines, height)
        if chance(0.12):  # print that shows through from the back
            back = cv2.GaussianBlur(np.roll(image[:, ::-1], 5, 0), (5, 5), 1.3)
            through = spread(0.04, 0.16)
            image = cv2.addWeighted(image, 1 - through, back, through, 0)
        if chance(0.5):
            dirt(image)
        if chance(0.1):
            image = bend(image, lines, random.gauss(0, 8))
    return image, lines


def screened() -> tuple[np.ndarray, Lines]:
    """A shaded box at full resolution, where the dots are as wide as the strokes."""
    image, height = scenery.flat(SIDE, SIDE, (255, 255, 255)), spread(22, 50)
    block = written(SIDE - 20, rows := int(spread(1.5 * height, SIDE - 20)), height)
    ground, front = random.choice([(spread(0.2, 0.5), 1), (spread(0.4, 0.7), 0)])
    tone = ground + (front - ground) * damage.to_float(np.pad(block.ink, 10))
    dots, top = damage.dither(tone, spread(3.5, 6)), random.randint(0, SIDE - 20 - rows)
    scenery.paint(image, damage.to_bytes(dots), (0, 0, 0), 0, top)
    return image, [line + np.array([10, top + 10], np.float32) for line in block.lines]


def document(coloured: bool, contents: Contents = CONTENTS) -> tuple[np.ndarray, Lines]:
    angle = pick(
        {0.0: 8 if coloured else 3, random.gauss(0, 0.025): 3, random.uniform(-0.8, 0.8): 1}
    )
    # The page is larger than the tile, which then cuts through lines as real tiles do.
    side = SIDE + 2 * random.randint(0, 25) if abs(angle) < 0.1 else SIDE + 70
    image, lines = page(side, coloured, contents)
    matrix = view((side / 2, side / 2), (SIDE / 2, SIDE / 2), angle, 0.2 * (abs(angle) > 0.03))
    if not angle:
        return image[(side - SIDE) // 2 :, (side - SIDE) // 2 :][:SIDE, :SIDE], moved(lines, matrix)
    ground = scenery.scene(SIDE, SIDE) if chance(0.3) else scenery.flat(SIDE, SIDE, scenery.paper())
    cover = warp(np.full((side, side), 255, np.uint8), matrix)
    scenery.paint(ground, cover, warp(image, matrix, cv2.BORDER_REPLICATE), 0, 0)
    return ground, moved(lines, matrix)


def target(lines: Lines) -> np.ndarray:
    """Bytes at half resolution: how much of a pixel is band, the line's height, and its angle."""
    band = np.zeros((SIDE, SIDE), np.uint8)
    values = np.zeros((SIDE // 2, SIDE // 2, 3), np.uint8)
    if lines:
        points = np.stack(lines)
        middle, reach = points.mean(2), points[:, :, 1] - points[:, :, 0]
        along = np.diff(middle, axis=1)
        length = np.linalg.norm(along, axis=2) + 1e-6
        across = np.stack([-along[..., 1], along[..., 0]], 2) / length[..., None]
        heights = np.abs(((reach[:, 1:] + reach[:, :-1]) / 2 * across).sum(2))
        # Filled polygons take in their outline, so they are drawn a pixel thinner.
        half = across * np.maximum(BAND * heights - 1, 0.2)[..., None] / 2
        start, end = middle[:, :-1] - 0.5, middle[:, 1:] - 0.5
        # A narrow mark, such as a lone "1", still gets a band that can be seen.
        extra = np.maximum(0, 0.4 * heights[:, :1] - length.sum(1, keepdims=True)) / 2
        start[:, 0] -= along[:, 0] / length[:, :1] * extra
        end[:, -1] += along[:, -1] / length[:, -1:] * extra
        quads = np.stack([start - half, end - half, end + half, start + half], 2).reshape(-1, 4, 2)
        sizes = (np.log2(np.maximum(heights / LEAST_HEIGHT, 1.02)) * HEIGHT_STEPS).flatten()
        angles = np.round(np.arctan2(along[..., 1], along[..., 0]) * 128 / np.pi).flatten() % 256
        fine, coarse = (quads * 16).astype(np.int32), ((quads - 0.5) * 8).astype(np.int32)
        for i, (size, angle) in enumerate(zip(sizes.tolist(), angles.tolist(), strict=True)):
            cv2.fillConvexPoly(band, fine[i], (255,), cv2.LINE_8, 4)
            cv2.fillConvexPoly(values, coarse[i], (0, size, angle), cv2.LINE_8, 4)
    values[..., 0] = cv2.resize(band, values.shape[:2], interpolation=cv2.INTER_AREA)
    return values


def capture(image: np.ndarray, harm: float) -> np.ndarray:
    image = np.ascontiguousarray(image)
    if chance(0.15 * harm):
        image = damage.shake(image, spread(2, 5))
    image = damage.blur(image, random.random() * harm * 1.2)
    if chance(0.1):
        image = damage.sharpen(image)
    return damage.jpeg(image, 25) if chance(0.35) else image


Tile = tuple[np.ndarray, np.ndarray]  # an image and its target
KINDS = {"scan": 4.2, "screen": 2, "street": 5.4, "dots": 0.6}
PAGE_KINDS = {"scan": 3.0, "screen": 2.0}


def sample(
    contents: Contents = CONTENTS, kinds: dict[str, float] = KINDS, fringed: float = 0.03
) -> Tile:
    """`fringed` is the chance of moiré."""
    kind = pick(kinds)
    draw = {"street": street, "dots": screened}.get(kind)
    image, lines = draw() if draw else document(kind == "screen", contents)
    if chance(fringed):
        image = damage.moire(image)
    image = capture(image, {"scan": 0.7, "screen": 0.4, "street": 1.2, "dots": 0.2}[kind])
    if chance(0.004):
        grain = noise(image.shape, random.choice([0, 1]))[..., None].repeat(3, 2)
        image, lines = damage.to_bytes(0.5 + grain * 0.3), []
    for _ in range(pick({0: 5 if kind == "scan" else 12, 1: 0.5, 2: 0.5, 3: 0.5})):
        image = np.rot90(image)
        lines = moved(lines, np.array([[0, 1, 0], [-1, 0, SIDE], [0, 0, 1.0]]))
    return image, target(lines)
