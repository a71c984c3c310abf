"""A pinch of training material: three installed fonts, a few sentences and drawn pictures."""

import io
from pathlib import Path

import numpy as np
import pack
from alphabet import FOREIGN
from PIL import Image
from prepare.fonts import outline_font
from synth.texts import LANGUAGES

FONTS = Path("/usr/share/fonts/truetype/dejavu")
PROSE = (
    "The harbour lights were lit at seven, and the last ferry left with twelve people on board. "
)


def picture(mode, side):
    pixels = np.random.default_rng(0).integers(0, 256, (8, 8, len(mode)), np.uint8)
    Image.fromarray(pixels).resize((side, side)).save(out := io.BytesIO(), "PNG")
    return out.getvalue()


def prepare(folder):
    pack.FOLDER = folder
    names = "DejaVuSans", "DejaVuSerif", "DejaVuSansMono"
    origin = {"family": "DejaVu", "package": "fonts-dejavu-core"}
    pack.write("fonts", [outline_font(FONTS / f"{name}.ttf") | origin for name in names])
    kinds = {"prose": PROSE * 9, "words": "harbour\nłódź\nferry", "records": "12 Quay Road"}
    texts = {kind: dict.fromkeys(LANGUAGES, text) for kind, text in kinds.items()}
    pack.write("texts", texts | {"code": "for (i = 0; i < n; i++)\nsum += a[i];\n" * 20})
    word = np.full((20, 50), 255, np.uint8), -22
    pack.write("foreign", dict.fromkeys([*FOREIGN, "♪"], [word]))
    sprites = [picture("RGBA", 40)]
    pack.write("pictures", {"photos": [picture("RGB", 400)], "objects": sprites, "icons": sprites})
