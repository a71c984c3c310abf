"""Lines as Chromium draws them, with its hinting, subpixel smoothing, kerning, ligatures, made-up
bold and italics, and underlines that skip the descenders."""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from alphabet import WRITTEN
from fontTools.ttLib import TTFont
from synth import texts
from synth.chance import chance, pick

from prepare import debian

# The fonts of most sites, or their look-alikes.
FONTS = {
    "fonts-liberation2": ("LiberationSans-Regular.ttf", "LiberationSans-Bold.ttf", "*Serif-Reg*"),
    "fonts-dejavu-core": ("DejaVuSans.ttf", "DejaVuSerif.ttf"),
    "fonts-roboto-unhinted": ("Roboto-Regular.ttf", "Roboto-Medium.ttf"),
    "fonts-open-sans": ("OpenSans-Regular.ttf", "OpenSans-Semibold.ttf"),
    "fonts-inter": ("Inter-Regular.otf", "Inter-SemiBold.otf"),
    "fonts-lato": ("Lato-Regular.ttf",),
    "fonts-crosextra-carlito": ("Carlito-Regular.ttf",),
}
PAGES, ROWS, PITCH, WIDTH, MARGIN = 40, 80, 56, 1500, 20  # in CSS pixels
COLOURS = {("#111", "#fff"): 5.0, ("#666", "#f6f6f6"): 2, ("#1a0dab", "#fff"): 1.5}
COLOURS |= {("#e6e6e6", "#181818"): 2, ("#9aa0a6", "#202124"): 1, ("#fff", "#0b63ce"): 1}
EXTRAS = {"": 8.0, "font-weight:bold": 1, "font-style:italic": 1.2, "letter-spacing:.06em": 0.7}
EXTRAS |= {"letter-spacing:-.025em": 1, "text-decoration:underline": 2}
# Contextual alternates would draw -> as an arrow, which is not what the label says.
SHEET = f"""body{{margin:0}} i{{display:inline-block}}
p{{margin:0;padding-left:{MARGIN}px;height:{PITCH}px;line-height:{PITCH}px;white-space:nowrap;
font-variant-ligatures:no-contextual}}"""
# An empty inline block stands on the baseline.
MEASURE = """onload = () => document.title = JSON.stringify([...document.querySelectorAll('p')].map(
  row => {
    const pen = document.createElement('canvas').getContext('2d'), style = getComputedStyle(row);
    pen.font = '100px ' + style.fontFamily;
    const tall = [...'Hd'].map(letter => pen.measureText(letter).actualBoundingBoxAscent);
    return [row.querySelector('i').getBoundingClientRect().top,
            (tall[0] + tall[1]) / 200 * parseFloat(style.fontSize),
            [...row.querySelectorAll('span')].map(word => word.getBoundingClientRect())
                .map(box => [box.left, box.right])];
  }))"""


def row(family: str, chars: set[str]) -> tuple[str, str]:
    """A text that the font can show, and its HTML."""
    while not set(text := texts.sample(random.randint(30, 70), texts.SCREEN, 0.07)) <= chars:
        pass
    (ink, ground), size = pick(COLOURS), random.choice([11, 12, 12, 13, 13, 14, 14, 15, 16, 18, 22])
    extra = "" if "_" in text else pick(EXTRAS)  # an underline would hide it
    words = " ".join(f"<span>{escape(word)}</span>" for word in text.split(" "))
    style = f"font-size:{size}px;font-family:{family};color:{ink};background:{ground};{extra}"
    return text, f'<p style="{style}"><i></i>{words}</p>'


def render(program: str, html: str, zoom: float) -> tuple[np.ndarray, list[Any]]:
    """The page in grey, and each row's baseline, ascent and word edges in CSS pixels."""
    with tempfile.TemporaryDirectory() as scratch:
        page, shot = Path(scratch, "page.html"), Path(scratch, "page.png")
        page.write_text(html, "utf-8")
        # The page is our own, and the sandbox does not start in most containers.
        flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
        flags += [f"--user-data-dir={scratch}", f"--screenshot={shot}", "--hide-scrollbars"]
        flags += [f"--window-size={WIDTH},{ROWS * PITCH}", f"--force-device-scale-factor={zoom}"]
        flags += [f"--font-render-hinting={pick({'none': 2, 'slight': 2, 'full': 1})}"]
        flags += ["--enable-lcd-text" if chance(0.5) else "--disable-lcd-text"]
        shown = subprocess.run([program, *flags, page.as_uri()], capture_output=True, check=True)
        image = cv2.imread(str(shot), cv2.IMREAD_GRAYSCALE)
    title = re.search(rb"<title>(.*?)</title>", shown.stdout)
    assert image is not None and title
    return image, json.loads(title[1])


def page_lines(program: str, fonts: dict[Path, set[str]]) -> Iterator[Any]:
    families = {f"f{index}": path for index, path in enumerate(fonts)}
    faces = "".join(
        f"@font-face{{font-family:{name};src:url({path.as_uri()})}}"
        for name, path in families.items()
    )
    rows = [row(name, fonts[families[name]]) for name in random.choices(list(families), k=ROWS)]
    head = f"<!doctype html><meta charset=utf-8><style>{faces}{SHEET}</style>"
    zoom = pick({1: 5, 1.25: 1.5, 1.5: 1.5, 2: 2})
    html = f"{head}<script>{MEASURE}</script>" + "".join(markup for _, markup in rows)
    image, places = render(program, html, zoom)
    for (text, _), (baseline, ascent, edges) in zip(rows, places, strict=True):
        top = round(baseline * zoom) - round(1.8 * ascent * zoom)
        crop = image[top : round((baseline + ascent) * zoom), : round((edges[-1][1] + 9) * zoom)]
        encoded = cv2.imencode(".webp", crop, [cv2.IMWRITE_WEBP_QUALITY, 101])[1].tobytes()
        pairs = zip(edges, text.split(" "), strict=True)
        words = [(left * zoom, right * zoom, word) for (left, right), word in pairs]
        if edges[-1][1] < WIDTH - MARGIN:
            yield encoded, float(round(baseline * zoom) - top), ascent * zoom, words


def collect() -> dict[str, list[Any]]:
    """In the form that synth/real.py describes."""
    if not (program := shutil.which("chromium")):
        print("training without a browser's lines, which need chromium", file=sys.stderr)
        return {}
    random.seed(0)
    paths = (path for package, names in FONTS.items() for path in debian.files(package, *names))
    fonts = {path: set(map(chr, TTFont(path).getBestCmap())) & set(WRITTEN) for path in paths}
    return {"chromium": [line for _ in range(PAGES) for line in page_lines(program, fonts)]}
