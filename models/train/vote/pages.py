"""The pages that the vote is fitted to, with the places of their words. Most are real typesetting,
since only a real text repeats its words as a page does."""

import functools
import random
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pack
from alphabet import LATIN, MARKERS, readable
from PIL import Image, ImageDraw
from prepare import debian
from prepare.typeset import Word, page_image, poppler, read_pdf, words_in
from synth import damage, documents, fonts, real, signs, texts
from synth.chance import chance, noise, pick, spread
from synth.typeset import Line

# Packages of PDFs, and their shares. The first has journals and theses in hundreds of designs.
SHELVES = {"texlive-publishers-doc": 50.0, "texlive-humanities-doc": 10, "gretl-doc": 6}
SHELVES |= {"debian-history": 4, "developers-reference-ru": 2, "maint-guide-vi": 6}
SHELVES |= {f"debian-reference-{code}": 2.5 for code in ("de", "es", "fr", "it", "pt")}
SHELVES |= {f"maint-guide-{code}": 1.5 for code in ("ca", "es", "it", "ru")}
NOT_PROSE = re.compile(r"(?i)vestibulum|pellentesque|adipisc|huardest|xxxxx|( \.){20}")
MIN_WORDS = 60
UNKNOWN = "\0"  # the text of a word that is cut off, or has a character beyond the alphabet
# The height of the type in pixels, for each way of making an image.
CAPTURES = {"screen": (9.5, 17), "bilevel": (16, 40), "scan": (12, 30), "clean": (15, 40)}
PRESS_HEIGHT = 28  # below which ink cannot be spoilt believably
MAX_DPI = 400
DRAWN = {
    documents.receipt: 3,
    documents.printed: 3,
    documents.fine_print: 2,
    documents.typewritten: 2,
    documents.screen: 1.5,
    documents.digital: 1.5,
    documents.listing: 0.5,
}
PAGE_LINES, SIGN_LINES = 25, 4


class Page(NamedTuple):
    image: np.ndarray
    words: list[Word]
    source: str  # pages that share one are held back together


@functools.cache
def _pdfs(package: str) -> list[Path]:
    found = debian.files(package, "*.pdf", "*.pdf.gz")
    return [path for path in found if not re.search("[.-](ja|zh|ko)", path.name)]


def _captured(image: np.ndarray, capture: str, height: float, scales: list[float]) -> np.ndarray:
    """`height` is of the type before it is scaled."""
    grey, harm = damage.to_float(image), random.random()
    if capture in ("bilevel", "scan") and chance(0.75):
        grey = 1 - damage.press(1 - grey, 0.75 * height, 0.75 * harm, capture == "bilevel")
    grey = cv2.resize(grey, None, fx=scales[0], fy=scales[1], interpolation=cv2.INTER_AREA)
    height *= scales[1]
    if capture == "bilevel" and chance(0.7):
        grey = (grey + noise(grey.shape) * (0.06 * harm) > spread(0.45, 0.72)).astype(np.float32)
    if capture == "bilevel" and chance(0.2):
        grey = 1 - damage.specks(1 - grey, height)
    if capture == "scan":
        grey = damage.blur(grey, height * random.uniform(0.01, 0.055)) * spread(0.5, 0.8) + 0.15
        grey += noise(grey.shape) * random.uniform(0, 0.035)
    image = damage.to_bytes(grey)
    return damage.jpeg(image, 30) if capture != "bilevel" and chance(0.5) else image


def _is_prose(words: list[Word]) -> bool:
    """Not filler, formulas, TeX's source or a table of contents."""
    text = " ".join(word.text for word in words)
    odd = text.count("\\") + sum(not readable(word.text) for word in words)
    return len(words) >= MIN_WORDS and odd < len(words) / 25 and not NOT_PROSE.search(text)


def _size_of(words: list[Word]) -> float:
    """The type's size by the words' widths, since some fonts give their boxes twice that height."""
    return 2.2 * float(np.median([(w.right - w.left) / max(1, len(w.text)) for w in words]))


def typeset() -> Page | None:
    if not (shelf := _pdfs(pick(SHELVES))):
        return None
    path = random.choice(shelf)
    pdf = read_pdf(path)
    info = subprocess.run(["pdfinfo", "-"], input=pdf, capture_output=True).stdout
    count = re.search(rb"Pages: +([1-9]\d*)", info)
    number = random.randint(1, int(count[1]) if count else 1)
    listing = poppler(pdf, number, 72, "pdftotext", "-bbox", "-", "-").decode(errors="replace")
    words = words_in(listing)
    if not _is_prose(words):
        return None
    capture = pick({"screen": 3, "bilevel": 3, "scan": 3, "clean": 2})
    height, size = spread(*CAPTURES[capture]), _size_of(words)
    direct = capture in ("screen", "clean") and chance(0.6)
    dpi = min(MAX_DPI, round(72 * (height if direct else max(height, PRESS_HEIGHT)) / size))
    if (image := page_image(pdf, number, dpi, "-W", "3500", "-H", "4700")) is None:
        return None
    rows = round(len(image) * (random.uniform(0.25, 0.6) if chance(0.6) else 1))
    top, zoom = random.randint(0, len(image) - rows), dpi / 72
    down = min(1, height / size / zoom)
    across = down * (spread(0.8, 1.1) if chance(0.3) else 1)
    image = _captured(image[top : top + rows], capture, size * zoom, [across, down])

    def moved(word: Word) -> Word:
        high, low = ((y * zoom - top) * down for y in (word.top, word.bottom))
        text = word.text if readable(word.text) and high > 0 and low < len(image) else UNKNOWN
        return Word(word.left * zoom * across, high, word.right * zoom * across, low, text)

    return Page(image, [moved(word) for word in words], path.name)


def stacked(lines: list[Line], source: str) -> Page:
    """Each line counts as one word."""
    width, top, rows, words = max(line.ink.shape[1] for line in lines), 0, [], []
    for line in lines:
        pad, ground = round(0.4 * line.ascent) + 2, int(np.median(line.ink))
        margins = (pad, pad), (0, width - line.ink.shape[1])
        rows.append(np.pad(line.ink, margins, constant_values=ground))
        foot, left, right = top + pad + line.baseline, line.words[0][0], line.words[-1][1]
        words.append(Word(left, foot - line.ascent, right, foot + 0.3 * line.ascent, line.text))
        top += len(rows[-1])
    return Page(np.vstack(rows), words, source)


def drawn(count: int = PAGE_LINES) -> Page:
    """What the PDFs lack: receipts, typescript, codes, names and signs."""
    longest, kind = 40, pick(DRAWN)
    if chance(0.2):
        count, longest, kind = min(count, SIGN_LINES), 14, signs.photographed
    latin = chance(0.8)
    lines: list[Line] = []
    while len(lines) < count:
        line = kind(random.randint(3, longest), 0.9 * random.random())
        letters = set(line.text)
        if letters and not letters & set(MARKERS) and (not latin or letters <= set(LATIN)):
            lines.append(line)
    return stacked(lines, lines[0].text)


def listing(count: int = PAGE_LINES) -> Page:
    """A screenshot of code, which breaks most rules of prose."""
    face = fonts.face(fonts.choose(pick({"editor": 2, "code": 3})), round(spread(10, 24)))
    pitch, leading = round(face["m"].advance), round(face.size * random.uniform(1.15, 1.6))
    rows: list[str] = []
    while len(rows) < count:
        text = texts.sample(random.randint(4, 60), texts.LISTING | {"command": 3}, 0)
        if text and text.isascii():
            rows.append("    " * random.randrange(3) + text)
    ground, ink = pick({(255, 20): 1, (30, 215): 1})
    image = Image.new("L", (pitch * (max(map(len, rows)) + 4), leading * (count + 2)), ground)
    pen, words = ImageDraw.Draw(image), []
    for foot, row in zip(range(2 * leading, image.height, leading), rows, strict=True):
        for cell, char in enumerate(row, 2):
            pen.text((cell * pitch, foot), char, ink, face.loaded, "ls")
        left, right = (pitch * (2 + end) for end in (row.index(row.strip()), len(row)))
        words.append(Word(left, foot - face.ascent, right, foot + 0.3 * face.ascent, row.strip()))
    return Page(np.array(image), words, rows[0])


def captured(count: int = PAGE_LINES) -> Page | None:
    """Real lines that no network was trained on."""
    if not pack.path(real.PACK).exists():
        return None
    held = _held_back(group := pick(real.GROUPS))
    first = random.randrange(0, len(held), real.HELD_RUN)
    run = held[first : first + real.HELD_RUN]
    if group == "scene":
        count = min(count, SIGN_LINES)
    run = random.sample(run, min(len(run), count))
    return stacked([real.spoilt(line, random.random()) for line in run], f"{group} {first}")


_held_back = functools.cache(real.held_back)


def snippet() -> Page | None:
    """No other line vouches for its words."""
    return drawn(1) if chance(0.6) else captured(1)


def draw() -> Page:
    while not (page := pick({typeset: 11, drawn: 2.5, listing: 3, captured: 1.5, snippet: 15})()):
        pass
    return page
