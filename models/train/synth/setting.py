"""What all kinds of line start from: a font that suits the text, and the marks around it."""

import random

import cv2
import numpy as np

from synth import damage, fonts, overlays, symbols
from synth.chance import chance, pick, spread
from synth.typeset import HEIGHT, Line, Style, random_style

MASTER = 44  # pixels to the em before damage


def strike(line: Line, tone: int = 255) -> None:
    """Draws through the line or one of its words, unless that would hide a character."""
    if len(line.text) <= 5 or set(line.text) & set("-–—=_+"):
        return
    a, (start, end) = line.ascent, random.choice(line.words)
    if chance(0.5) or end - start < 2 * a:
        start, end = line.words[0][0], line.words[-1][1]
    y = round(line.baseline - a * random.uniform(0.26, 0.48))
    beyond, thickness = a * random.uniform(0, 0.15), max(1, round(a * spread(0.04, 0.13)))
    cv2.line(line.ink, (int(start - beyond), y), (int(end + beyond), y), (tone,), thickness)


def frame(line: Line, tone: int, width: int) -> None:
    """A key or a link in its box, or a tag with round ends."""
    a, (start, end) = line.ascent, random.choice(line.words)
    pad = a * random.uniform(0.12, 0.3)
    top, foot = round(line.baseline - a - pad), round(line.baseline + 0.15 * a + pad)
    if chance(0.5):
        cv2.rectangle(line.ink, (round(start - pad), top), (round(end + pad), foot), (tone,), width)
        return
    radius, inset = (foot - top) // 2, a * random.uniform(-0.1, 0.45)
    left, right = round(line.words[0][0] + inset), round(line.words[-1][1] - inset)
    ends = [
        cv2.ellipse2Poly((x, top + radius), (radius, radius), 0, angle, angle + 180, 10)
        for x, angle in ((min(left, right), 90), (max(left, right), -90))
    ]
    cv2.polylines(line.ink, [np.concatenate(ends)], True, (tone,), width, cv2.LINE_AA)


def dot_under(line: Line, tone: int, width: int) -> None:
    """The dotted or dashed underline of an abbreviation or a link."""
    start, end = random.choice([*line.words, (line.words[0][0], line.words[-1][1])])
    y = round(line.baseline + line.ascent * random.uniform(0.1, 0.3))
    dash = width * random.choice([1, 1, 2, 3])
    spot = line.ink[y : y + width, int(start) : int(end)]
    dots = np.arange(spot.shape[1]) % (dash + width * random.randint(1, 2)) < dash
    spot[:, dots] = np.maximum(spot[:, dots], tone)


def surround(line: Line, rules: float = 1) -> Line:
    """Adds what else a crop holds: neighbouring lines, rules, cell borders, leaders, pen marks."""
    if chance(0.065 * min(rules, 1)) and len(line.text) > 3:
        line = symbols.with_symbol(line)
    elif chance(0.05 * rules) and line.text[0].isdigit():
        line = symbols.after_leader(line)
    elif chance(0.035 * rules) and not set(line.text) <= set(".,:;-–—_•·"):
        line = symbols.on_dotted_line(line)
    elif chance(0.03) and line.text.split(" ")[-1].isalnum() and len(line.text) < 20:
        line = symbols.with_badge(line)
    ink, a, base = line.ink, line.ascent, line.baseline
    (left, _), (_, right) = line.words[0], line.words[-1]
    rows, columns = ink.shape
    if chance(0.55):
        own, pitch = ink.copy(), round(a * spread(1.2, 2.1))
        for side in (1, -1):
            if chance(0.75) and pitch < rows:
                other = np.roll(own, random.randrange(columns), 1)
                spot = ink[pitch:] if side > 0 else ink[:-pitch]
                np.maximum(spot, other[:-pitch] if side > 0 else other[pitch:], out=spot)
    width, tone = max(1, round(a * spread(0.03, 0.13))), (random.choice([255, 255, 140]),)
    if chance(0.14 * rules) and "_" not in line.text:
        y, slope = base + a * random.uniform(-0.03, 0.45), random.gauss(0, 0.05 * a) * chance(0.4)
        # Under the line, under its last words, or the blank of a form that the line leads to.
        spans = {(0.0, columns): 6.0, (random.choice(line.words)[0], right): 4}
        start, end = pick(spans | {(right + a * random.uniform(0, 0.3), columns): 2})
        cv2.line(ink, (int(start), round(y - slope)), (int(end), round(y + slope)), tone, width)
    for y in base - a * random.uniform(1.1, 1.4), base + a * random.uniform(0.35, 0.6):
        if chance(0.05 * rules):
            dash = max(2, round(a * spread(0.15, 0.8))) if chance(0.4) else columns
            ink[round(y) : round(y) + width, np.arange(columns) % dash < 0.7 * dash + 0.5] = tone[0]
    for edge, side in (left, -1), (right, 1):
        x = round(edge + side * a * random.uniform(0.1, 0.7))
        if chance(0.05 * rules):
            cv2.line(ink, (x, 0), (x, rows), tone, width)
    # A leader stands further off than a full stop does.
    if chance(0.015 * rules) and not line.text.endswith(".."):
        step, gap = a * spread(0.3, 0.9), a * random.uniform(0.35, 0.7)
        for dot in np.arange(right + gap, columns, step):
            cv2.circle(ink, (round(dot), round(base - 0.07 * a)), round(0.07 * a), (255,), -1)
    if chance(0.012):  # squared paper, or the streaks of a dirty scanner
        pitch, pale = round(a * spread(0.7, 6)), random.randint(60, 170)
        for axis in (ink.T, ink) if pitch < 2 * a else (ink.T,):
            ruled = (np.arange(len(axis)) + random.randrange(pitch)) % pitch < max(1, width // 2)
            axis[ruled] = np.maximum(axis[ruled], pale)
    if chance(0.03 * rules):
        frame(line, tone[0], width)
    if chance(0.015 * rules) and "_" not in line.text:
        dot_under(line, tone[0], width)
    if chance(0.045):
        strike(line, tone[0])
    if chance(0.02 * rules):
        place = random.uniform(0, columns), base + a * random.choice([-1.5, 0.6, 0.6, -0.4])
        damage.scribble(ink, *place, (a * spread(1, 8), a * spread(0.1, 0.7)), max(1, width // 2))
    if chance(0.02 * rules) and len(line.text) > 5:
        place = random.uniform(left - 2 * a, right - 2 * a), base - a * random.uniform(0, 1.8)
        np.maximum(ink, overlays.signature(ink.shape, *place, HEIGHT * a), out=ink)
    if chance(0.015):
        np.maximum(ink, overlays.watermark(ink.shape, HEIGHT * a * spread(1.2, 10)), out=ink)
    return line


def set_text(
    text: str, kinds: dict[str, float], size: int = MASTER, bilevel: bool = False
) -> Style:
    """A style whose font has the text's letters, if a few tries find one."""
    font = fonts.choose_for(text, pick(kinds))
    return random_style(fonts.face(font, font.pixels or size, bilevel))
