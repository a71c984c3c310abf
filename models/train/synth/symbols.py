"""Signs that stand among words and have no class of their own. Left untaught, they read as the
nearest letter: a square bullet as I, an emoji as @, and a leader's last dot as a decimal point."""

import math
import random
from dataclasses import replace

import cv2
import numpy as np

from synth import fonts, scenery
from synth.chance import chance, pick, spread
from synth.typeset import Line

SIDE = 64  # at which a sign is drawn


def _polygon(radii: list[float], turn: float = 0, hollow: bool = False) -> np.ndarray:
    """Corners at equal angles, clockwise from the top or from `turn` of a circle past it."""
    angles = math.tau * (np.arange(len(radii)) / len(radii) + turn)
    corners = np.stack([np.sin(angles), -np.cos(angles)], 1) * np.array(radii)[:, None]
    points = ((corners * 0.9 + 1) * SIDE / 2).astype(np.int32)
    ink = np.zeros((SIDE, SIDE), np.uint8)
    if hollow:
        cv2.polylines(ink, [points], True, (255,), random.randint(3, 6))
    else:
        cv2.fillPoly(ink, [points], (255,))
    x, y, width, height = cv2.boundingRect(ink)
    return ink[y : y + height, x : x + width]


def bullet() -> np.ndarray:
    """■ ● ◉ ◆ ▶ ➢ ❖ ◇. A ring is left out, since word processors print the letter o for one."""
    shapes = {
        ((1,) * 4, 1 / 8): 4.5,
        ((1,) * 24, 0): 3,
        ((1,) * 4, 0): 2,
        ((1,) * 3, 1 / 4): 2,
        ((1, 0.5, 1, 0.1, 1, 0.5), 1 / 4): 6,  # it is the most like >
        ((1, 0.15) * 4, 0): 0.3,
    }
    radii, turn = pick(shapes)
    ink = _polygon(list(radii), turn, hollow=(len(radii), turn) == (4, 0) and chance(0.15))
    if (len(radii), turn) == (4, 0) and chance(0.4):
        for flip in ink, ink[::-1]:
            flip[abs(np.subtract(*np.indices(ink.shape))) < 3] = 0
    elif len(radii) == 24 and chance(0.2):
        cv2.circle(ink, (len(ink) // 2,) * 2, random.randint(18, 22), (0,), random.randint(6, 10))
    elif len(radii) == 6 and chance(0.6):  # the upper half is an outline
        inner = cv2.erode(ink, np.ones((7, 7), np.uint8), borderValue=0)
        ink[: len(ink) // 2] -= inner[: len(ink) // 2]
    return ink


def check_box() -> tuple[np.ndarray, str]:
    """☐, or ☒, which reads as ☑."""
    ink, rim = np.full((SIDE, SIDE), 255, np.uint8), round(spread(2.5, 8))
    ink[rim:-rim, rim:-rim] = 0
    if chance(0.65):
        return ink, "☐"
    near, stroke = random.choice([2, 2, 12, 16]), random.randint(3, 8)
    for top, bottom in (near, SIDE - near), (SIDE - near, near):
        cv2.line(ink, (near, top), (SIDE - near, bottom), (255,), stroke)
    return ink, "☑"


def rating() -> tuple[np.ndarray, str]:
    """Stars that are not earned are hollow or pale, and read as nothing."""
    star, earned, gap = [1, random.uniform(0.38, 0.5)] * 5, random.randint(1, 5), spread(3, 22)
    full = _polygon(star)
    empty = cv2.resize(_polygon(star, hollow=True), full.shape[::-1]) if chance(0.6) else full // 4
    stars = (np.pad(full if i < earned else empty, ((0, 0), (0, int(gap)))) for i in range(5))
    return np.hstack(list(stars)), "★" * earned


def circled() -> tuple[np.ndarray, str]:
    """① or ❶, as the number."""
    digit, filled = str(random.randint(1, 9)), chance(0.45)
    ink = cv2.resize(_polygon([1] * 24, hollow=not filled), (SIDE, SIDE))
    glyph = fonts.face(fonts.choose("common"), random.randint(42, 54))[digit].ink
    top, left = ((SIDE - side) // 2 for side in glyph.shape)
    spot = ink[top : top + len(glyph), left : left + glyph.shape[1]]
    spot[:] = 255 - glyph if filled else np.maximum(spot, glyph)
    return ink, digit


def face() -> np.ndarray:
    """The commonest kind of emoji, in grey or as an outline."""
    tone, features = (random.randint(40, 150), 255) if chance(0.6) else (255, 0)
    hollow = tone == 255 and chance(0.7)
    ink = cv2.resize(_polygon([1] * 24, hollow=hollow), (SIDE, SIDE)) * np.float32(tone / 255)
    ink, pen = ink.astype(np.uint8), (255 if hollow else features,)
    eye, mouth = (random.randint(2, 6), random.randint(2, 7)), (int(spread(8, 20)), 12)
    for x in 22, 42:
        cv2.ellipse(ink, (x, 24), eye, 0, 0, 360, pen, -1)
    cv2.ellipse(ink, (32, 39), mouth, 0, 10, 170, pen, random.choice([3, 4, -1]))
    return ink


def icon() -> np.ndarray:
    if chance(0.1):
        return face()
    image, plain = scenery.flat(SIDE, SIDE, (0, 0, 0)), chance(0.6)
    scenery.sprite(
        image, "icons" if plain else "objects", (0, 0, SIDE), (255,) * 3 if plain else None
    )
    x, y, width, height = cv2.boundingRect(ink := np.ascontiguousarray(image[..., 1]))
    if min(width, height) <= 0.7 * SIDE:  # such as a bar, which is too like a character
        return face()
    ink = ink[y : y + height, x : x + width]
    # A square one is too like ■, ☐ or a letter in a box.
    sides = ink[:5].max(0), ink[-5:].max(0), ink[:, :5].max(1), ink[:, -5:].max(1)
    return face() if all((side > 0).mean() > 0.7 for side in sides) else ink


def symbol() -> tuple[np.ndarray, str, float]:
    """Its ink, what it reads as, and its height in ascents."""
    kind = pick({"bullet": 4, "icon": 3.5, "circled": 0.8, "rating": 0.7, "box": 3.5, "trend": 0.7})
    if kind == "bullet":
        return bullet(), "•", spread(0.33, 0.9)
    if kind == "icon":
        return icon(), "", spread(0.95, 1.4)
    if kind == "box":
        return *check_box(), spread(0.8, 1.3)
    if kind == "trend":  # ▲ and ▼
        down = chance(0.5)
        return _polygon([1] * 3, down / 2), "↑↓"[down], spread(0.55, 1)
    return *(circled() if kind == "circled" else rating()), spread(0.9, 1.25)


def with_symbol(line: Line) -> Line:
    """Puts one before the line, between two of its words or after it."""
    ink, label, size = symbol()
    a, texts, words = line.ascent, line.text.split(" "), list(line.words)
    zoom, gap = size * a / len(ink), round(a * spread(0.25, 0.9))
    shape = max(2, round(ink.shape[1] * zoom)), max(2, round(size * a))
    ink = cv2.resize(ink, shape, interpolation=cv2.INTER_AREA)
    top = round(line.baseline - a * random.uniform(0.36, 0.48) - len(ink) / 2)
    column = np.pad(ink, ((top, len(line.ink) - top - len(ink)), (0, 0)))
    index = 0 if chance(0.7 if label else 0.5) else random.randint(1, len(words))
    at = round(words[index - 1][1] if index else words[0][0])
    before, after = (gap, 0) if index else (0, gap)
    block = np.pad(column, ((0, 0), (before, after)))
    words[index:] = [
        (left + block.shape[1], right + block.shape[1]) for left, right in words[index:]
    ]
    left, right = at + before, at + before + ink.shape[1]
    if label:
        words.insert(index, (left, right))
        texts.insert(index, label)
    elif index:  # the crop must reach over it
        words[index - 1] = words[index - 1][0], right
    else:
        words[0] = left, words[0][1]
    ink = np.hstack([line.ink[:, :at], block, line.ink[:, at:]])
    return replace(line, ink=ink, text=" ".join(texts), words=words)


def _draw_dots(ink: np.ndarray, places: np.ndarray, foot: float, ascent: float) -> None:
    radius = ascent * spread(0.055, 0.09)
    for x in places:
        centre = round(16 * x), round(16 * (foot - radius))
        cv2.circle(ink, centre, round(16 * radius), (255,), -1, cv2.LINE_AA, 4)


def after_leader(line: Line) -> Line:
    """Dots that lead up to a page number or a price, of which the detector may take in a few."""
    a, (first, *others) = line.ascent, line.words
    room, step = round(3 * a), a * spread(0.3, 0.85)
    ink = np.pad(line.ink, ((0, 0), (room, 0)))
    last = room + first[0] - max(0.34 * a, step * spread(0.5, 1.2))
    _draw_dots(ink, np.arange(last, 0, -step), line.baseline, a)
    words = [(left + room, right + room) for left, right in (first, *others)]
    words[0] = words[0][0] - a * random.uniform(0.2, 2), words[0][1]
    return replace(line, ink=ink, words=words)


def on_dotted_line(line: Line) -> Line:
    """A form's dots run on under what was filled in, often from the end of its printed label."""
    a, room = line.ascent, round(4 * line.ascent)
    ink, step = np.pad(line.ink, ((0, 0), (room, room))), a * spread(0.3, 0.85)
    words = [(left + room, right + room) for left, right in line.words]
    label = random.choice(words) if chance(0.5) else None
    # On the baseline they would hide a real full stop.
    least = 0.2 if set(line.text) & set(".,:;") else 0
    foot = line.baseline + a * (0 if label and not least else random.uniform(least, 0.45))
    start = label[1] + step * random.uniform(0.5, 1.2) if label else 0
    _draw_dots(ink, np.arange(start, ink.shape[1], step), foot, a)
    if not label:
        words[0] = words[0][0] - a * random.uniform(0, 2.5), words[0][1]
    # Three dots or fewer after the last word are punctuation.
    shown = 4.5 * step if label == words[-1] else a * random.uniform(0, 2.5)
    words[-1] = words[-1][0], words[-1][1] + shown
    return replace(line, ink=ink, words=words)


def with_badge(line: Line) -> Line:
    """The last word stands light on a dark pill, whose ends resemble brackets."""
    a, (start, end) = line.ascent, line.words[-1]
    radius, shift = round(a * random.uniform(0.75, 0.95)), round(a) * (len(line.words) > 1)
    ink = np.insert(line.ink, [max(0, int(start) - 1)] * shift, 0, 1)
    inset = min(radius - a * random.uniform(0.35, 0.7), (end - start) / 2)
    pill, middle = np.zeros_like(ink), round(line.baseline - a / 2)
    left, right = (round(x + shift) for x in (start + inset, end - inset))
    cv2.line(pill, (left, middle), (right, middle), (255,), 2 * radius, cv2.LINE_AA)
    rim = (radius - inset) * random.random()
    words = [*line.words[:-1], (start + shift - rim, end + shift + rim)]
    return replace(line, ink=cv2.absdiff(ink, pill), words=words)
