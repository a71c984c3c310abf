"""What lies across print and must not hide it: signatures and watermarks, as ink in bytes."""

import math
import random

import cv2
import numpy as np

from synth import fonts, texts
from synth.chance import chance, pick, spread
from synth.typeset import HEIGHT, random_style, typeset


def signature(shape: tuple[int, ...], x: float, y: float, height: float) -> np.ndarray:
    """A run of slanted loops from (x, y), over print that is `height` high."""
    loops, size = random.randint(3, 11), height * spread(0.4, 1.2)
    t = np.linspace(0, loops, 14 * loops)

    def wandering(low: float, high: float) -> np.ndarray:
        return np.interp(t, range(loops + 1), [spread(low, high) for _ in range(loops + 1)])

    rise = size * wandering(0.3, 2) * np.cos(math.tau * t) + t * size * random.gauss(0.05, 0.08)
    run = t * size * spread(0.7, 1.6) + size * wandering(0.1, 0.8) * np.sin(math.tau * t)
    points = np.stack([x + run + rise * random.uniform(0, 0.7), y - rise], 1)
    ink, width = np.zeros(shape[:2], np.uint8), max(1, round(height * spread(0.03, 0.11)))
    tone = (random.randint(110, 255),)
    cv2.polylines(ink, [(points * 8).astype(np.int32)], False, tone, width, cv2.LINE_AA, 3)
    return ink


def watermark(shape: tuple[int, ...], height: float) -> np.ndarray:
    """Pale words of this height, repeated on a slant."""
    text = texts.sample(random.randint(5, 20), texts.SIGN, 0.7)
    font = fonts.choose_for(text, pick({"common": 3, "heavy": 2}))
    line = typeset(text, random_style(fonts.face(font, font.pixels or 44)))
    rows, columns = line.ink.shape
    cell = np.pad(line.ink, ((0, int(rows * spread(0.05, 1.5))), (0, 0)))
    angle = math.radians(random.uniform(15, 55)) * (1 if chance(0.8) else -1)
    cos, sin = (HEIGHT * line.ascent / height * f(angle) for f in (math.cos, math.sin))
    matrix = np.array(
        [[cos, -sin, random.uniform(0, columns)], [sin, cos, random.uniform(0, rows)]]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    ink = cv2.warpAffine(cell, matrix, (shape[1], shape[0]), None, flags, cv2.BORDER_WRAP)
    return cv2.convertScaleAbs(ink, alpha=spread(0.1, 0.42))
