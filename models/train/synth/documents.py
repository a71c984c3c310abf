"""Lines on paper and on screens. Each kind takes a length in characters, and a harm from 0 to 1."""

import random
import re
from dataclasses import replace

import cv2
import numpy as np

from synth import damage, fonts, formulas, texts
from synth.chance import chance, noise, pick, spread
from synth.setting import MASTER, set_text, surround
from synth.typeset import Line, Style, typeset

PRINTED = {"common": 3, "book": 3.3, "any": 3, "mono": 0.5, "hand": 0.3, "tex": 0.3}


def condensed(line: Line) -> Line:
    """At times as narrow as tables and small print are set, where stems crowd together."""
    return line.scaled(spread(0.62, 0.9), 1) if chance(0.1) else line


def on_paper(line: Line, harm: float) -> Line:
    """Ink becomes a grey picture, in bytes."""
    ink, contrast = line.ink, spread(0.25, 0.95) if chance(0.5) else 0.9
    image = np.float32(random.uniform(contrast + 0.02, 1.0)) - ink * np.float32(contrast)
    if chance(0.12):  # print that shows through from the back
        image -= (
            damage.blur(np.roll(ink[:, ::-1], len(ink) // 5, 0), 1.5)
            * spread(0.04, 0.22)
            * contrast
        )
    if chance(0.3):
        image *= 0.9 + noise(ink.shape, random.choice([4, 12, 40, 40])) * (0.12 * harm * contrast)
    image = damage.blur(image, min(line.ascent * 0.075, 1.5) * random.random() * (0.5 + 0.7 * harm))
    if chance(0.05) and line.ascent > 9:  # a camera that is out of focus, or shakes
        reach = line.ascent * random.uniform(0.06, 0.14)
        image = damage.blur(image, reach) if chance(0.65) else damage.shake(image, 3 * reach)
    if chance(0.12):
        image = damage.sharpen(image)
    if chance(0.6):
        image += noise(ink.shape, random.choice([0, 0, 1])) * (
            contrast * 0.09 * harm * random.random()
        )
    picture = damage.to_bytes(image)
    return replace(
        line, ink=damage.jpeg(picture, 20 if line.ascent > 9 else 50) if chance(0.4) else picture
    )


def scanned(line: Line, harm: float) -> Line:
    """Through a press and a scanner, which may keep only black and white. Often shrunk after."""
    line = line.shrunk_to(spread(13, 32) if chance(0.55) else 99)
    bilevel = chance(0.65)
    ink = damage.to_float(line.ink)
    if chance(0.08):  # worn type loses its level hairlines, such as the bar of an e
        thinned = cv2.blur(ink, (1, 3 + 2 * (line.ascent > 24)))
        ink = np.minimum(ink, cv2.pow(thinned, spread(1, 2)) * np.float32(1.15))
    ink = damage.press(ink, line.ascent, harm, bilevel)
    if chance(0.25 * harm + 0.05):
        ink = damage.specks(ink, line.ascent)
    line = replace(line, ink=ink)
    if chance(0.04) and line.ascent > 17:  # a fax in standard resolution
        line = line.scaled(1, 0.5, cv2.INTER_NEAREST).scaled(1, 2, cv2.INTER_NEAREST)
    if chance(0.45):
        line = line.shrunk_to(spread(6, 16))
    if bilevel and chance(0.8):
        return replace(line, ink=damage.to_bytes(1 - line.ink))
    return on_paper(line, harm)


def printed(length: int, harm: float) -> Line:
    text = texts.sample(length)
    style = set_text(text, PRINTED)
    if chance(0.025) and length > 8:
        text = texts.passport(length)
        style = Style(set_text(text, {"passport": 1}).face)
    elif chance(0.05) and text.isascii() and not style.face.font.mono:  # a running head
        text, style.small_caps, style.tracking = text.lower(), True, random.uniform(0, 0.12)
    if chance(0.3):  # metal type
        style.jitter, style.uneven_ink = spread(0.004, 0.014), 0.35 * harm
    return scanned(condensed(surround(typeset(text, style))), harm)


def fine_print(length: int, harm: float) -> Line:
    """The labels of a photocopied form: blotted in black and white, then shrunk to a few pixels."""
    text = texts.sample(length, texts.FORM, 0.35, english=0.5)
    line = surround(typeset(text, set_text(text, {"label": 3, "common": 2, "book": 0.5})), 2)
    line = line.shrunk_to(spread(13, 24))
    ink = damage.to_float(line.ink)
    if chance(0.4):
        ink = np.minimum(1, damage.blur(ink, 0.7) * np.float32(spread(1.1, 1.7)))
    line = replace(line, ink=damage.press(ink, line.ascent, harm, bilevel=True))
    line = line.shrunk_to(spread(5, 9))
    return replace(line, ink=damage.to_bytes(1 - line.ink))


def typewritten(length: int, harm: float) -> Line:
    text = texts.sample(length, capitals=0.2)
    style = set_text(text, {"typed": 4, "mono": 1})
    style.jitter, style.uneven_ink = spread(0.004, 0.032), random.uniform(0, 0.6)
    style.uneven_strike = 0.75 * harm * chance(0.4)
    line = surround(typeset(text, style), 1.6)
    if chance(0.6):
        line.ink = cv2.dilate(line.ink, np.ones((random.randint(2, 3),) * 2, np.uint8))
    if chance(0.25):  # a clogged type fills in its narrow openings
        closed = cv2.morphologyEx(line.ink, cv2.MORPH_CLOSE, np.ones((random.randint(3, 7), 3)))
        line.ink = np.maximum(line.ink, cv2.convertScaleAbs(closed, alpha=spread(0.3, 0.8)))
    if chance(0.3):
        line = line.shrunk_to(spread(8, 28))
        ink = damage.thermal(damage.to_float(line.ink), line.ascent)
        return on_paper(replace(line, ink=ink), harm)
    return scanned(line, harm)


def dithered(length: int, harm: float) -> Line:
    """Grey or coloured type, or type on a shaded bar, in a file that keeps only black and white."""
    text = texts.sample(length)
    style = set_text(text, {"common": 4, "screen": 2, "book": 1, "heavy": 2})
    line = surround(typeset(text, style), 0.5).shrunk_to(spread(15, 34))
    ink = damage.to_float(line.ink)
    ground, front = pick(
        {
            (0, random.uniform(0.9 - 0.5 * harm, 1)): 4,
            (random.uniform(0.08, 0.45), 1): 3,
            (random.uniform(0.4, 0.9), 0): 2,
        }
    )
    tone = ground + (front - ground) * ink
    if ground and chance(0.5):  # the bar's edges
        tone[: round(line.baseline - line.ascent * random.uniform(1.15, 1.5))] = 0
        tone[round(line.baseline + line.ascent * random.uniform(0.3, 0.6)) :] = 0
    line = replace(line, ink=damage.dither(tone, spread(3.5, 2.5 + line.ascent / 6)))
    line = line.shrunk_to(spread(10, 50))
    return replace(line, ink=damage.to_bytes(1 - line.ink))


def digital(length: int, harm: float) -> Line:
    """Unhinted, as PDF viewers and browsers draw."""
    technical = chance(0.35)
    text = texts.sample(length, texts.SCREEN if technical else texts.GENERAL)
    kinds = {"common": 4, "screen": 2, "book": 1.5, "any": 3, "mono": 1, "code": 6 * technical}
    style = set_text(text, kinds | {"tex": 1.5})
    line = condensed(surround(typeset(text, style)))
    line = line.shrunk_to(spread(5, 14) if chance(0.6) else spread(12, 40))
    ink = cv2.pow(damage.to_float(line.ink), spread(0.6, 1.5))
    if chance(0.35):
        return on_paper(replace(line, ink=ink), harm / 2)
    return replace(line, ink=damage.to_bytes(1 - ink))


def mathematical(length: int, harm: float) -> Line:
    font = fonts.choose(random.choice(["maths", "tex"]))
    style = Style(fonts.face(font, MASTER), word_space=spread(0.8, 1.4), composes=True)
    style.variables = fonts.face(fonts.italic(font), MASTER)
    style.script_shift = spread(0.28, 0.42)
    text, signs = formulas.sample(length), fonts.face(fonts.choose("signs"), MASTER)
    style.drawn = {char: signs[char] for char in signs.font.chars & set(text) - font.drawable}
    line = surround(typeset(text, style), 0.2)
    if chance(0.25):
        return scanned(line, harm / 2)
    line = line.shrunk_to(spread(7, 32))
    return replace(line, ink=255 - line.ink)


def screen(length: int, harm: float) -> Line:
    """Hinted to the pixel grid, with or without smoothing."""
    text, bilevel = texts.sample(length, texts.SCREEN, 0.07), chance(0.15)
    size = random.choice([11, 13] if bilevel else [9, 10, 11, 12, 13, 14, 15, 16, 19, 21])
    style = set_text(text, {"screen": 5, "code": 2, "bitmap": 1.3}, size, bilevel)
    style.tracking, style.word_space = 0, max(1, style.word_space)
    line = surround(typeset(text, style), 0.7)
    ink: np.ndarray = cv2.pow(damage.to_float(line.ink), spread(0.7, 1.4))
    if chance(0.3):  # the filter of subpixel rendering
        ink = cv2.filter2D(ink, -1, np.array([[0.14, 0.72, 0.14]]))
    if chance(0.2):  # links and syntax colours
        for left, right in line.words:
            ink[:, int(left) : int(right) + 1] *= random.choice([1, random.uniform(0.4, 1)])
    picture = damage.to_bytes(1 - ink)
    return replace(line, ink=damage.jpeg(picture, 55) if chance(0.15) else picture)


def receipt(length: int, harm: float) -> Line:
    text = texts.sample(length, texts.RECEIPT, 0.5, english=0.3)
    dotted = chance(0.14)
    kinds = {"terminal": 3, "receipt": 3.5} | ({} if dotted else {"common": 3, "any": 0.4})
    style = set_text(text, kinds, 13 if dotted else 24, bilevel=True)
    style.small_caps = style.old_style = style.ligatures = False
    line = surround(typeset(text, style), 0.8)
    if chance(0.2) and style.face.font.mono:  # emphasised: each column printed twice
        line.ink = np.maximum(line.ink, np.roll(line.ink, 1, 1))
    if line.ascent < 13:
        grown = line.scaled(3, 3, cv2.INTER_NEAREST)
        line = replace(grown, ink=damage.pins(line.ink, 3)) if dotted or chance(0.2) else grown
    ink = damage.thermal(damage.to_float(line.ink), line.ascent)
    line = replace(line, ink=damage.blur(ink, random.uniform(0.3, 0.9)))
    if chance(0.25):
        line.ink = np.clip((line.ink - random.uniform(0.05, 0.25)) * spread(1.5, 4), 0, 1)
    if style.face.font.mono:
        line = line.scaled(pick({1: 6, 0.8: 2.5, 0.55: 0.7, 1.7: 0.8}), 1)
    return on_paper(line.shrunk_to(spread(9, 32)), harm)


def listing(length: int, harm: float) -> Line:
    """A program or a terminal in an editor's font, with a tone for each token."""
    text = texts.sample(length, texts.LISTING)
    size = random.choice([12, 13, 13, 14, 14, 15, 16, 18, 20, 26, 30])
    face = set_text(text, {"editor": 3, "code": 2}, size).face
    advance = face["m"].advance
    style = Style(face, tracking=(round(advance) - advance) / size, uneven_spaces=0.04)
    line = surround(typeset(text, style), 0.1)
    ink: np.ndarray = cv2.pow(damage.to_float(line.ink), spread(0.75, 1.3))
    for (left, right), word in zip(line.words, line.text.split(" "), strict=True):
        pitch = (right - left) / len(word)
        for token in re.finditer(r"\w+|\W+", word):
            if chance(0.35):
                start, end = (round(left + pitch * place) for place in token.span())
                ink[:, start:end] *= random.uniform(0.3, 1)
    picture = damage.to_bytes(1 - ink)
    return replace(line, ink=damage.jpeg(picture, 60) if chance(0.2 * harm) else picture)


def cut_off(line: Line, rise: float, keep_above: bool) -> Line:
    """The image ends so many ascents above the baseline, and a crop shows its ground beyond."""
    ink, edge = line.ink.copy(), max(0, round(line.baseline - rise * line.ascent))
    ink[slice(edge, None) if keep_above else slice(edge)] = np.median(ink)
    return replace(line, ink=ink)


def clipped(length: int, harm: float) -> Line:
    """The last or first line of a screenshot, which has lost its feet or heads but is legible."""
    line = random.choice([digital, screen])(length, harm / 2)
    # The network would learn to invent the accents and underscores that are lost.
    if not line.text.isascii() or "_" in line.text:
        return line
    if chance(0.6):
        return cut_off(line, random.uniform(-0.1, 0.25), True)
    return cut_off(line, random.uniform(0.75, 0.95), False)
