"""What the detector may take for a line of text, and the recogniser must read as nothing. Left
untaught, it names such things as words of another script."""

import random
from dataclasses import replace

import cv2
import numpy as np

from synth import damage, documents, scenery
from synth.chance import chance, pick, spread
from synth.typeset import CENTRE, Line

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
LEAST_TURNED = 10  # letters; fewer may read as well upside down


def _turned(length: int, harm: float) -> Line:
    """Upside down or mirrored. This is how the pipeline tells the right way up, and the front."""
    line = random.choice([documents.printed, documents.digital, documents.receipt])(length, harm)
    if sum(map(str.isalpha, line.text)) < LEAST_TURNED:
        return line
    rows, columns = line.ink.shape
    words = [(columns - line.words[-1][1], columns - line.words[0][0])]
    ink, baseline = line.ink[:, ::-1], line.baseline
    if chance(0.65):
        ink, baseline = ink[::-1], rows - baseline + 2 * CENTRE * line.ascent
    return Line(np.ascontiguousarray(ink), "", baseline, line.ascent, words)


def _sliver(length: int, harm: float) -> Line:
    """The heads or the feet of a line that the edge of the image cuts off."""
    line, heads = random.choice([documents.digital, documents.screen])(length, harm), chance(0.5)
    rise = random.uniform(0.48, 0.6) if heads else random.uniform(0.18, 0.32)
    line = documents.cut_off(line, rise, heads)
    ascent = line.ascent * random.uniform(0.55, 1)
    middle = line.baseline - line.ascent * (rise + random.uniform(0, 0.25) * (1 if heads else -1))
    return replace(line, text="", ascent=ascent, baseline=middle + CENTRE * ascent)


def _row(image: np.ndarray, ascent: float) -> None:
    """Thumbnails, the icons of a toolbar, or one ornament again and again."""
    side, kind = round(ascent * random.uniform(0.9, 1.35)), pick({"photo": 3, "objects": 3})
    step, top = round(side * spread(1, 1.7)), round(1.3 * ascent - side / 2)
    fill = scenery.ink_on(tuple(image[0, 0].tolist())) if chance(0.5) else None
    first, repeats = round(ascent), chance(0.35)
    for x in range(first, image.shape[1] - side, step):
        place = image[top : top + side, x : x + side]
        if repeats and x > first:
            place[:] = image[top : top + side, first : first + side]
        elif kind == "photo":
            scene = scenery.scene(*(random.randint(1, 12) * side,) * 2)
            place[:] = cv2.resize(scene, (side, side), interpolation=cv2.INTER_AREA)
        else:
            scenery.sprite(image, kind, (x, top, side), fill)


def _picture(length: int) -> Line:
    ascent = spread(7, 28)
    width, height = int(ascent * (0.7 * min(length, 12) + 2)), int(2.8 * ascent)
    image = scenery.flat(width, height, WHITE)
    kind = pick({"object": 6 * (length < 3), "row": 3 * (length > 2), "dots": 1.3, "scene": 5})
    if kind == "object":
        scenery.sprite(image, "objects", (int(0.7 * ascent),) * 2 + (int(1.4 * ascent),), None)
    elif kind == "row":
        _row(image := scenery.flat(width, height, scenery.colour()), ascent)
    elif kind == "dots":
        rows = int(ascent * spread(0.2, 1.5))
        scenery.paint(image, scenery.halftone(width, rows), BLACK, 0, (height - rows) // 2)
    else:
        zoom = random.choice([1, 1, 2, 4])
        image = cv2.resize(
            scenery.scene(zoom * width, zoom * height),
            (width, height),
            interpolation=cv2.INTER_AREA,
        )
        if chance(0.3):  # a lit window, or a frieze between its mouldings
            image[: int(ascent * random.uniform(0.6, 0.9))] = ground = scenery.colour()
            image[int(ascent * random.uniform(1.8, 2.1)) :] = ground
    ink = damage.blur(np.ascontiguousarray(image[..., 1]), random.random())
    return Line(ink, "", 1.8 * ascent, ascent, [(ascent, width - ascent)])


def _rule(harm: float) -> Line:
    """A table's rule, which runs on above and below as no 1, I or | does."""
    ink = np.zeros((84, 90), np.uint8)
    x, lean, stroke = random.randint(41, 47), round(random.gauss(0, 1)), random.randint(1, 4)
    cv2.line(ink, (x - lean, 0), (x + lean, len(ink)), (255,), stroke)
    for y in random.randint(10, 18), random.randint(62, 72):
        if chance(0.4):
            cv2.line(ink, (random.choice([0, x]), y), (ink.shape[1], y), (255,), stroke)
    return documents.scanned(Line(ink, "", 54, 30, [(38, 52)]), harm)


def nothing(length: int, harm: float) -> Line:
    if length == 1 and chance(0.25):
        return _rule(harm)
    if length > 14 and chance(0.45):
        return _turned(length, harm)
    return _sliver(length, harm) if length > 4 and chance(0.2) else _picture(length)
