"""Lines of real typesetting with their exact text, from manuals that Debian ships as PDF."""

import gzip
import itertools
import random
import re
import shutil
import subprocess
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from alphabet import fold, readable
from pack import LIGATURES

from prepare import debian

# A package, and how many pages to take. Debian's installation guide is test material: keep it out.
MANUALS = {"maint-guide-ru": 14, "debian-faq-ru": 12, "maint-guide-vi": 24, "maint-guide-de": 5}
MANUALS |= {"maint-guide-fr": 5, "r-doc-pdf": 16, "bash-doc": 8, "gnuplot-doc": 8}
WORD = re.compile(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>')
# The ink of such a word reaches exactly from the ascenders to the baseline.
GAUGE = re.compile("(?=.*[A-Zbdhkl])[A-IK-PR-Za-fhik-orstuvwxz]{3,}")
UNTIED = str.maketrans({tied: letters for letters, tied in LIGATURES.items()})


class Word(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str

    @property
    def font(self) -> int:
        """Poppler's box is as high as the font's body, which tells fonts and sizes apart."""
        return round(20 * (self.bottom - self.top))


def poppler(pdf: bytes, page: int, dpi: int, *command: str) -> bytes:
    options = ["-f", str(page), "-l", str(page), "-r", str(dpi)]
    return subprocess.run(
        [command[0], *options, *command[1:]], input=pdf, capture_output=True
    ).stdout


def read_pdf(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def words_in(listing: str) -> list[Word]:
    """Of pdftotext's boxes."""
    return [
        Word(float(a), float(b), float(c), float(d), fold(unescape(text).translate(UNTIED)))
        for a, b, c, d, text in WORD.findall(listing)
    ]


def page_image(pdf: bytes, page: int, dpi: int, *options: str) -> np.ndarray | None:
    pixels = poppler(pdf, page, dpi, "pdftoppm", "-gray", *options, "-")
    return cv2.imdecode(np.frombuffer(pixels, np.uint8), cv2.IMREAD_GRAYSCALE) if pixels else None


def gauge_fonts(image: np.ndarray, words: list[Word]) -> dict[int, np.ndarray]:
    """For each font, how far the baseline lies above a box's bottom, and the ascent."""
    found = defaultdict(list)
    for word in (word for word in words if GAUGE.fullmatch(word.text)):
        top = round(word.top)
        ink = 255 - image[top : round(word.bottom), round(word.left) : round(word.right)]
        if len(rows := np.flatnonzero(ink.max(1, initial=0) > 110)):
            found[word.font].append((word.bottom - top - rows[-1] - 1, rows[-1] + 1 - rows[0]))
    return {font: np.median(sizes, 0) for font, sizes in found.items()}


def page_lines(pdf: bytes, page: int, dpi: int) -> Iterator[Any]:
    listing = poppler(pdf, page, dpi, "pdftotext", "-bbox-layout", "-", "-").decode()
    if (image := page_image(pdf, page, dpi)) is None:
        return
    lines = [words_in(line) for line in listing.split("<line ")[1:]]
    fonts = gauge_fonts(image, sum(lines, []))

    def exact(word: Word) -> bool:
        """TeX's text has the wrong quotes and loose accents, and a leader reads as nothing."""
        odd = any(c in "`'’‘\"“”~^" or unicodedata.category(c) == "Sk" for c in word.text)
        return word.font in fonts and readable(word.text) and not odd and bool(word.text.strip("."))

    for line in lines:
        for sound, group in itertools.groupby(line, exact):
            words = list(group)
            gaps = [b.left - a.right for a, b in itertools.pairwise(words)]
            if not sound or not gaps:
                continue
            rise, ascent = fonts[words[0].font]
            baseline = words[0].bottom - rise
            top, left = round(baseline - 1.8 * ascent), round(words[0].left - 0.25 * ascent)
            level = all(abs(w.bottom - fonts[w.font][0] - baseline) < 0.15 * ascent for w in words)
            if level and min(gaps) > 0.2 * ascent and min(top, left) >= 0:
                right = round(words[-1].right + 0.25 * ascent)
                crop = image[top : round(baseline + ascent), left:right]
                crop = np.pad(crop, ((0, 0), (1, 1)), constant_values=int(np.median(crop)))
                encoded = cv2.imencode(".webp", crop, [cv2.IMWRITE_WEBP_QUALITY, 80])[1].tobytes()
                edges = [(w.left - left + 1, w.right - left + 1, w.text) for w in words]
                yield encoded, float(baseline - top), float(ascent), edges


def collect() -> dict[str, list[Any]]:
    """In the form that synth/real.py describes."""
    draw = random.Random(0)
    found: dict[str, list[Any]] = defaultdict(list)
    if not shutil.which("pdftoppm"):
        print("training without typeset lines, which need poppler-utils", file=sys.stderr)
        return {}
    for package, count in MANUALS.items():
        paths = sorted(debian.files(package, "*.pdf", "*.pdf.gz"), key=lambda p: p.stat().st_size)
        for path in paths[-1:]:
            pdf = read_pdf(path)
            for page in draw.sample(range(8, 56), count):  # past the contents
                found[package] += page_lines(pdf, page, draw.choice([110, 130, 150, 200, 240]))
    return {package: lines for package, lines in found.items() if lines}
