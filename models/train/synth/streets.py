"""Detector samples that look like photographs: signs and lettering in a scene."""

import random

import cv2
import numpy as np
import pack

from synth import blocks, damage, real, scenery
from synth.blocks import Block
from synth.chance import chance, pick, spread
from synth.scenery import Colour
from synth.typeset import CENTRE, HEIGHT
from synth.views import SIDE, Lines, bend, moved, view, warp

REAL_SIGNS = 0.25  # the share of signs that are photographs, where their pack is there


def letter(image: np.ndarray, ink: np.ndarray, height: float, ground: Colour) -> None:
    """Paints display type: plain, outlined, hollow, carved or with a shadow."""
    reach, fill = max(1, round(height * spread(0.02, 0.06))), scenery.ink_on(ground)
    effect = pick({"plain": 7, "outline": 1.2, "shadow": 1.5, "hollow": 0.4, "carved": 0.7})
    if effect == "carved" and height > 20:  # only light and shade show the letters
        shifted, depth = (
            np.roll(ink, (reach, random.randint(-reach, reach)), (0, 1)),
            spread(0.2, 0.8),
        )
        scenery.paint(
            image, cv2.convertScaleAbs(cv2.subtract(ink, shifted), alpha=depth), (0, 0, 0), 0, 0
        )
        scenery.paint(
            image,
            cv2.convertScaleAbs(cv2.subtract(shifted, ink), alpha=depth),
            (255, 255, 255),
            0,
            0,
        )
        ink = cv2.convertScaleAbs(ink, alpha=spread(0.03, 0.3))
    elif effect == "shadow":
        scenery.paint(image, ink, scenery.colour(), reach, reach)
    elif effect != "plain" and height > 14:
        rim = cv2.dilate(ink, np.ones((2 * reach + 1,) * 2, np.uint8))
        if effect == "hollow":
            ink = rim - ink
        else:
            scenery.paint(image, rim, scenery.ink_on(fill), 0, 0)
    scenery.paint(image, ink, scenery.gradient(SIDE, SIDE, fill) if chance(0.3) else fill, 0, 0)


def placement(width: int, rows: int) -> np.ndarray:
    """A homography that puts a sign of this size somewhere in the tile."""
    x, y = (SIDE / 2 + random.uniform(-0.5, 0.5) * max(40, SIDE - 0.8 * n) for n in (width, rows))
    angles = {0.0: 2, random.gauss(0, 0.07): 5, random.gauss(0, 0.45): 2.5}
    angle = pick(angles | {random.choice([-1.57, 1.57]): 0.3})
    return view((width / 2, rows / 2), (x, y), angle, 0.3 * chance(0.5) * bool(angle))


def drawn_sign(height: float) -> Block:
    width = int(min(height * spread(1.5, 12), 1.1 * SIDE))
    rows = int(min(height * pick({1.3: 2, spread(2, 6): 4}), SIDE))
    block, pad = Block(np.zeros((rows, width), np.uint8)), int(height * spread(0.1, 0.8)) + 1
    blocks.headings(block, height)
    sign = Block(np.pad(block.ink, pad), [line + np.float32(pad) for line in block.lines])
    if chance(0.1):
        sign.ink = bend(sign.ink, sign.lines, random.choice([-1, 1]) * min(1.6 * pad, width / 6))
    return sign


def real_sign(height: float) -> Block:
    """A line out of a photograph, cut too close to show its neighbours, which have no labels."""
    line = real.captured(0, random.random(), {"scene": 1})
    zoom = min(height / (HEIGHT * line.ascent), 2.5)
    line = line.scaled(zoom, zoom, cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    (left, _), (_, right), a = line.words[0], line.words[-1], line.ascent
    x, y = (max(0, int(at)) for at in (left - a * spread(0.3, 0.7), line.baseline - 1.35 * a))
    grey = line.ink[y : int(line.baseline + 0.45 * a) + 1, x : int(right + 0.5 * a) + 1]
    middle = line.baseline - CENTRE * a - y
    return Block(grey, [blocks.stations(left - x, right - left, middle, HEIGHT * a)])


def tinted(grey: np.ndarray) -> np.ndarray:
    """The real lines are kept in grey, so they get two colours back."""
    dark = scenery.colour()
    tones = np.linspace(dark, scenery.ink_on(dark), 256).astype(np.uint8)
    levels = cv2.normalize(grey, grey.copy(), 0, 255, cv2.NORM_MINMAX)
    return tones[levels.astype(np.uint8)]


def paint_sign(image: np.ndarray, ink: np.ndarray, matrix: np.ndarray, height: float) -> None:
    """On a plate of its own, or straight on the picture."""
    cover, ground = warp(np.full_like(ink, 255), matrix), scenery.colour()
    if chance(0.72):
        cover = cv2.convertScaleAbs(cover, alpha=min(1, spread(0.7, 2)))
        scenery.paint(image, cover, scenery.gradient(SIDE, SIDE, ground), 0, 0)
        if chance(0.3):
            stroke = max(1, int(height * spread(0.03, 0.12)))
            cv2.rectangle(ink, (1, 1), (ink.shape[1] - 2, len(ink) - 2), (255,), stroke)
    else:
        red, green, blue = map(int, cv2.mean(image, cover)[:3])
        ground = red, green, blue
    letter(image, warp(ink, matrix), height, ground)


def street() -> tuple[np.ndarray, Lines]:
    """Signs, and lettering straight on a picture."""
    image, lines = scenery.scene(SIDE, SIDE), []
    taken = np.zeros((SIDE, SIDE), np.uint8)
    for _ in range(pick({0: 1, 1: 1.5, 3: 3, 8: 3.5})):
        height = pick({spread(9, 30): 5, spread(24, 90): 3.5, spread(80, 210): 0.8})
        photographed = chance(REAL_SIGNS) and pack.path(real.PACK).exists()
        sign = (real_sign if photographed else drawn_sign)(height)
        matrix = placement(*sign.ink.shape[::-1])
        cover = warp(np.full_like(sign.ink, 255), matrix)
        if cv2.countNonZero(cover & taken) or not cv2.countNonZero(cover):
            continue
        taken |= cover
        if photographed:
            picture = warp(tinted(sign.ink), matrix, cv2.BORDER_REPLICATE)
            scenery.paint(image, damage.blur(cover, spread(0.3, 2)), picture, 0, 0)
        else:
            paint_sign(image, sign.ink, matrix, height)
        lines += moved(sign.lines, matrix)
    if chance(0.25):  # behind glass, or glossy
        shine = scenery.photo(SIDE, SIDE) if chance(0.5) else (255, 255, 255)
        scenery.paint(image, damage.to_bytes(damage.glare((SIDE, SIDE), 40)), shine, 0, 0)
    if chance(0.2):
        image = damage.to_bytes(damage.bloom(damage.to_float(image), spread(0.5, 1.4)))
    return image, lines
