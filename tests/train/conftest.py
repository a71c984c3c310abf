"""The trainer on a pinch of material: three installed fonts, a few sentences and drawn pictures."""

import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

TRAINER = Path(__file__).resolve().parents[2] / "models" / "train"
FONTS = Path("/usr/share/fonts/truetype/dejavu")
PROSE = (
    "The harbour lights were lit at seven, and the last ferry left with twelve people on board. "
)

sys.path.insert(0, str(TRAINER))


def picture(mode, side):
    pixels = np.random.default_rng(0).integers(0, 256, (8, 8, len(mode)), np.uint8)
    Image.fromarray(pixels).resize((side, side)).save(out := io.BytesIO(), "PNG")
    return out.getvalue()


@pytest.fixture(scope="session", autouse=True)
def material(tmp_path_factory):
    import pack
    from prepare.fonts import outline_font
    from synth.texts import LANGUAGES

    pack.FOLDER = tmp_path_factory.mktemp("material")
    names = "DejaVuSans", "DejaVuSerif", "DejaVuSansMono"
    origin = {"family": "DejaVu", "package": "fonts-dejavu-core"}
    pack.write("fonts", [outline_font(FONTS / f"{name}.ttf") | origin for name in names])
    kinds = {"prose": PROSE * 9, "words": "harbour\nłódź\nferry", "records": "12 Quay Road"}
    texts = {kind: dict.fromkeys(LANGUAGES, text) for kind, text in kinds.items()}
    pack.write("texts", texts | {"code": "for (i = 0; i < n; i++)\nsum += a[i];\n" * 20})
    sprites = [picture("RGBA", 40)]
    pack.write("pictures", {"photos": [picture("RGB", 400)], "objects": sprites, "icons": sprites})
    return pack.FOLDER


@pytest.fixture(scope="session")
def trainer(material):
    """trainer(module, *args) runs one of the trainer's programs."""

    def run(module, *args):
        env = os.environ | {"PYTHONPATH": str(TRAINER), "OCR_TRAIN_DATA": str(material)}
        subprocess.run([sys.executable, "-m", module, *map(str, args)], env=env, check=True)

    return run
