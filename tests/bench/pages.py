"""Draws the benchmark's own images, which are the same for every corpus."""

import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
A4 = (2480, 3508)  # at 300 dpi
PROSE = """The harbour office opens at seven, when the first boats return and the market begins to
fill. Each crate is weighed twice, numbered, and entered in a ledger that goes back to 1924. Buyers
walk between the rows without speaking, then bid quickly; most lots are sold within 40 seconds."""


def prose_page(seed: int = 0) -> Image.Image:
    """An A4 page with 48 lines of 10-point type."""
    rng, font = random.Random(seed), ImageFont.truetype(FONT, 42)
    page = Image.new("L", A4, 255)
    for row in range(48):
        line = ""
        while font.getlength(line) < 1800:
            line += rng.choice(PROSE.split()) + " "
        ImageDraw.Draw(page).text((220, 250 + 62 * row), line, 0, font)
    return page


def sheet(path: Path, columns: int, rows: int) -> Path:
    """One image of so many A4 pages."""
    image = Image.new("L", (columns * A4[0], rows * A4[1]))
    for i in range(columns * rows):
        image.paste(prose_page(i), (i % columns * A4[0], i // columns * A4[1]))
    image.save(path, dpi=(300, 300))
    return path


def screenshot(path: Path, text: str = "Your changes were saved at 14:32 today") -> Path:
    image = Image.new("RGB", (400, 40), "#f4f5f7")
    ImageDraw.Draw(image).text((12, 10), text, "#202124", ImageFont.truetype(FONT, 16))
    image.save(path)
    return path


def typed(path: Path) -> Path:
    """A PDF of 40 pages with no pictures."""
    rng, canvas = random.Random(0), Canvas(str(path))
    for _ in range(40):
        for row in range(48):
            canvas.drawString(60, 780 - 15 * row, " ".join(rng.choices(PROSE.split(), k=12)))
        canvas.showPage()
    canvas.save()
    return path
