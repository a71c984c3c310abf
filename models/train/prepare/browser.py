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
    "fonts-liberation2": ("*-Regular.ttf", "*Sans-Bold.ttf", "*Serif-Bold.ttf"),
    "fonts-dejavu-core": ("DejaVuSans.ttf", "DejaVuSerif.ttf", "DejaVuSansMono.ttf"),
    "fonts-noto-mono": ("NotoSansMono-Regular.ttf",),
    "fonts-roboto-unhinted": ("Roboto-Regular.ttf", "Roboto-Medium.ttf"),
    "fonts-open-sans": ("OpenSans-Regular.ttf", "OpenSans-Semibold.ttf"),
    "fonts-inter": ("Inter-Regular.otf", "Inter-SemiBold.otf"),
    "fonts-lato": ("Lato-Regular.ttf",),
    "fonts-crosextra-carlito": ("Carlito-Regular.ttf",),
}
PAGES, ROWS, PITCH, WIDTH, MARGIN = 90, 80, 56, 1500, 20  # in CSS pixels
COLOURS = {("#111", "#fff"): 5.0, ("#666", "#f6f6f6"): 2, ("#1a0dab", "#fff"): 1.5}
COLOURS |= {("#e6e6e6", "#181818"): 2, ("#9aa0a6", "#202124"): 1, ("#fff", "#0b63ce"): 1}
STRESS = {"": 8.0, "font-weight:bold": 1, "font-style:italic": 1, "opacity:.65": 0.5}
STRESS |= {"text-decoration:underline": 2, "text-decoration:underline;opacity:.65": 1}
CODE = {"": 1.0, "font-size:85%": 2, "font-size:90%;background:#8883;padding:2px 4px": 2}
CODE |= {"font-weight:bold": 1}
# The sentence's own marks, in its own font. Their spaces are narrower than a gap in code.
AROUND = {
    ("", ""): 10.0,
    ("", ","): 3,
    ("", "."): 3,
    ("", ":"): 0.7,
    ("(", ")"): 1,
    ("(", "),"): 0.5,
}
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
            [...row.querySelectorAll('font')].flatMap(run =>
              [...run.querySelectorAll('span')].map((word, i, words) => [
                (i ? word : run).getBoundingClientRect().left,
                (i + 1 < words.length ? word : run).getBoundingClientRect().right]))];
  }))"""


def run(chars: set[str], length: int, mix: dict[str, float]) -> str:
    while not set(text := texts.sample(length, mix, 0.07, english=0.3)) <= chars:
        pass
    return text


def row(fonts: dict[Path, set[str]]) -> tuple[str, str]:
    """A text and its HTML. Some runs of its words are links, code or stressed."""
    path = pick({p: 4 if "Liberation" in p.name else 1 for p in fonts if "Mono" not in p.name})
    text, markup = [], []
    for _ in range(random.randint(2, 4)):
        mono = chance(0.25)
        own = random.choice([p for p in fonts if "Mono" in p.name]) if mono else path
        mix = {"named": 2.0, "technical": 1} if mono or chance(0.2) else texts.SCREEN
        words = run(fonts[own], random.randint(6, 20), mix).split(" ")
        style = f"font-family:'{own.name}';{pick(CODE) if mono else ''};{pick(STRESS)}"
        before, after = pick(AROUND) if words[-1][-1].isalnum() else ("", "")
        text.append(before + " ".join(words) + after)
        spans = " ".join(f"<span>{escape(word)}</span>" for word in words)
        markup.append(f'<font>{before}<a style="{style}">{spans}</a>{after}</font>')
    (ink, ground), size = pick(COLOURS), random.choice([11, 12, 13, 13, 14, 14, 15, 16, 16, 18, 22])
    style = f"font-size:{size}px;font-family:'{path.name}';color:{ink};background:{ground}"
    spacing = f"letter-spacing:{pick({0: 10, 0.06: 0.7, -0.025: 1})}em"
    return " ".join(text), f'<p style="{style};{spacing}"><i></i>{" ".join(markup)}</p>'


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
    faces = "".join(f"@font-face{{font-family:'{p.name}';src:url({p.as_uri()})}}" for p in fonts)
    rows = [row(fonts) for _ in range(ROWS)]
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
