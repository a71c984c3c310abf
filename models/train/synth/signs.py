"""Lines in pictures: signs, packaging, displays and subtitles."""

import random
from dataclasses import replace

import cv2
import numpy as np

from synth import damage, scenery, segments, texts, tokens
from synth.chance import chance, noise, pick, spread
from synth.setting import set_text, surround
from synth.typeset import CENTRE, Line, Style, typeset


def framed(image: np.ndarray, line: Line) -> np.ndarray:
    """The text's plate or oval ends close around it, and something else lies beyond."""
    (left, _), (_, right), a = line.words[0], line.words[-1], line.ascent
    x, y = (left + right) / 2, line.baseline - a / 2
    across, down = (right - left) / 2 + a * spread(0.15, 0.7), a * random.uniform(0.7, 1.1)
    columns = np.abs(np.arange(image.shape[1], dtype="f") - x) / across
    rows = np.abs(np.arange(len(image), dtype="f")[:, None] - y) / down
    power = random.choice([4, 12, 30])
    reach = (np.minimum(columns, 2) ** power + rows**power) ** np.float32(1 / power)
    if chance(0.5):
        beyond = damage.to_float(scenery.photo(image.shape[1], len(image))[..., 1])
        return np.where(reach > 1, beyond, image)
    return np.where((reach > 1) & (reach < spread(1.04, 1.5)), np.float32(random.random()), image)


def tapered(line: Line) -> Line:
    """A line that recedes: its letters shrink and close up from one end to the other."""
    rows, columns = line.ink.shape
    middle, change = line.baseline - CENTRE * line.ascent, random.uniform(-0.22, 0.22)
    corners = np.array([[0, 0], [columns, 0], [columns, rows], [0, rows]], np.float32)
    moved = corners.copy()
    moved[:, 1] = middle + (corners[:, 1] - middle) * (1 + change * np.array([1, -1, -1, 1]))
    matrix = cv2.getPerspectiveTransform(corners, moved)
    edges = np.array([[(x, middle) for x in word] for word in line.words], np.float32)
    words = [tuple(word) for word in cv2.perspectiveTransform(edges, matrix)[..., 0].tolist()]
    return replace(line, ink=cv2.warpPerspective(line.ink, matrix, (columns, rows)), words=words)


def weathered(image: np.ndarray, ascent: float) -> np.ndarray:
    """Seams, wires and chipped paint."""
    rows, columns = image.shape
    image = np.ascontiguousarray(image, np.float32)
    for _ in range(random.randint(0, 3)):
        x, width = random.randrange(columns), max(1, round(ascent * spread(0.02, 0.09)))
        end = x + round(random.gauss(0, rows * random.choice([0.03, 1]))), rows
        cv2.line(image, (x, 0), end, (random.random(),), width)
    if chance(0.5):
        chipped = noise(image.shape, random.choice([1, 2, 4])) > random.uniform(1.3, 2.6)
        image[chipped] = random.uniform(image.min(), image.max())
    return image


def patterned(ink: np.ndarray, ascent: float) -> np.ndarray:
    """Letters of stripes or of lamps, or with a line down the middle of each stroke."""
    if chance(0.3):
        return ink - cv2.erode(ink, np.ones((random.randint(4, 7),) * 2)) * np.float32(
            spread(0.5, 1)
        )
    pitch = ascent / spread(7, 14)
    rows, columns = (np.arange(n) % pitch < 0.7 * pitch for n in ink.shape)
    return ink * (rows[:, None] & (columns | chance(0.4)))


def lettered(line: Line) -> np.ndarray:
    """Display type on a grey sign or picture: plain, outlined, hollow, raised or with a shadow."""
    ink, shape = damage.to_float(line.ink), line.ink.shape
    ink = patterned(ink, line.ascent) if chance(0.04) else ink
    contrast = spread(0.2, 0.8)
    ground = random.uniform(0, 1 - contrast)
    image = np.full(shape, ground, np.float32)
    if chance(0.45):
        picture = damage.to_float(scenery.photo(shape[1], shape[0])[..., 1])
        image += (picture - picture.mean()) * (contrast * spread(0.3, 2.6))
    if chance(0.12):
        image = framed(image, line)
    if chance(0.15):  # the sign's edge
        y = round(
            line.baseline
            + line.ascent * random.choice([-1, 1]) * random.uniform(0.75, 1)
            - line.ascent / 2
        )
        image[slice(y, None) if y > line.baseline else slice(y)] = random.random()
    reach = max(1, round(line.ascent * spread(0.03, 0.1)))
    effect = pick(
        {"plain": 12, "outline": 1.5, "shadow": 2, "hollow": 0.8, "raised": 1.6, "deep": 1.4}
    )
    moved = np.roll(ink, (random.choice([-1, 1, 1]) * reach, random.randint(-reach, reach)), (0, 1))
    if effect in ("outline", "hollow"):
        rim = cv2.dilate(ink, np.ones((2 * reach + 1,) * 2, np.uint8))
        if effect == "hollow":
            ink = rim - ink
        else:
            image += (ground + contrast * random.choice([-0.6, 0.5, 1.7]) - image) * rim
    elif effect == "shadow":
        image -= damage.blur(moved, reach * random.random()) * (
            contrast * random.uniform(-0.5, 0.9)
        )
    elif effect == "deep":  # the sides of cut-out letters
        across, down = (random.uniform(-0.22, 0.22) * line.ascent for _ in range(2))
        steps = ((round(down * t), round(across * t)) for t in (0.25, 0.5, 0.75, 1))
        sides = np.maximum.reduce([np.roll(ink, step, (0, 1)) for step in steps])
        image += (ground + contrast * random.uniform(-0.7, 0.6) - image) * sides
    elif effect == "raised":
        return image + (ink * spread(0.55, 1.3) - damage.blur(moved, reach / 2) * 0.7) * contrast
    fill = noise(shape, random.choice([2, 12, 40])) * (0.25 * contrast * random.random() ** 2)
    if chance(0.12):  # it shades from the top to the foot
        depth = (np.arange(len(ink), dtype="f")[:, None] - line.baseline) / line.ascent + 0.5
        fill = fill + depth.clip(-0.6, 0.6) * (contrast * random.uniform(-1.1, 1.1))
    return image + (fill + (ground + contrast) - image) * ink


def subtitle(length: int, harm: float) -> Line:
    """Light type with a dark outline, on a picture or on a flat ground."""
    text = texts.sample(length, {"prose": 4, "words": 1})
    line = surround(typeset(text, set_text(text, {"common": 3, "screen": 2, "heavy": 1})), 0)
    ink, reach = damage.to_float(line.ink), random.randint(1, 5)
    rim = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2))
    ground = np.full(ink.shape, random.uniform(0.3, 1), np.float32)
    if chance(0.5):
        ground = damage.to_float(scenery.photo(ink.shape[1], len(ink))[..., 1])
    picture = damage.to_bytes(ground * (1 - rim) + ink * np.float32(random.uniform(0.75, 1)))
    line = replace(line, ink=picture).shrunk_to(spread(12, 45))
    return replace(line, ink=damage.jpeg(line.ink, 35) if chance(harm) else line.ink)


def slanted(line: Line, slant: float) -> Line:
    """As a sign looks from below and aside, once its line is turned level."""
    middle = line.baseline - CENTRE * line.ascent
    matrix = np.array([[1, slant, -slant * middle], [0, 1, 0]])
    return replace(line, ink=cv2.warpAffine(line.ink, matrix, line.ink.shape[::-1]))


def photographed(length: int, harm: float) -> Line:
    text = texts.sample(min(length, random.randint(4, 40)), texts.SIGN, 0.45, english=0.6)
    style = set_text(text, {"heavy": 4, "any": 2.5, "display": 3, "common": 2, "hand": 0.8})
    if chance(0.1):  # logos and hand lettering
        style.tracking, style.jitter = random.uniform(-0.08, 0.03), spread(0.005, 0.04)
    elif chance(0.1):  # carved and painted capitals stand wide
        style.tracking = random.uniform(0.08, 0.35)
    elif chance(0.2):  # headlines stand close
        style.tracking, style.word_space = random.uniform(-0.04, 0), 0.6
        style.min_space, style.emphasis = 0.15, 0.4 * chance(0.4)
    style.uneven_size = 0.16 * chance(0.06)
    style.uneven_ink = 0.65 * chance(0.06)  # each letter in its own colour
    if chance(0.08):  # a meter or a clock
        clock = f"{random.randrange(24):02}:{tokens.digits(2)}"
        text = pick({tokens.amount().replace(",", ""): 4, tokens.digits(6): 1, clock: 1.5})
        text = "-" * chance(0.1) + text
        style = Style(set_text(text, {"heavy": 1}).face)
        style.drawn = segments.glyphs(round(style.face.ascent))
    line = surround(typeset(text, style), 0.5)
    if chance(0.12):
        line.ink = cv2.dilate(line.ink, np.ones((2, 3), np.uint8))
    if chance(0.12):  # a word in another colour
        left, right = random.choice(line.words)
        word = line.ink[:, int(left) : int(right) + 1]
        word[:] = word * random.uniform(0.4, 0.8)
    if chance(0.3):
        line = line.scaled(spread(0.5, 1.7), 1)
    if chance(0.3):
        line = slanted(line, np.clip(random.gauss(0, 0.3), -0.7, 0.7))
    if chance(0.2):
        line = tapered(line)
    image = weathered(lettered(line), line.ascent) if chance(0.12) else lettered(line)
    line = replace(line, ink=image).shrunk_to(spread(6.5, 36))
    image = line.ink
    if chance(0.2):
        image = damage.bloom(image, line.ascent * spread(0.03, 0.09))
    if chance(0.25):  # dark on light, so that glare and bloom come in both polarities
        image = 1 - image
    if chance(0.4):
        image = image * (1 + noise(image.shape, random.choice([12, 40])) * 0.2 * harm)
    if chance(0.12):
        image = image + (1 - image) * damage.glare(image.shape, 40)
    if chance(0.2):
        image = damage.shake(image, line.ascent * 0.3 * harm)
    image = damage.blur(image, line.ascent * 0.11 * harm * random.random())
    if chance(0.2):
        image = damage.sharpen(image)
    picture = damage.to_bytes(
        image + noise(image.shape, random.choice([0, 1])) * spread(0.002, 0.03)
    )
    return replace(line, ink=damage.jpeg(picture, 30) if chance(0.6) else picture)
