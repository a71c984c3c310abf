"""Fixtures of the end-to-end tests, which run the binary named by $OCR (default build/ocr)."""

import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

ROOT = Path(__file__).resolve().parents[2]
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
SERIF = FONT.replace("Sans", "Serif")
MONO = "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf"
WORDS = [
    "Harbour",
    "Meadow",
    "Ticket",
    "Engine",
    "Forest",
    "Basket",
    "Candle",
    "Window",
    "Market",
    "Winter",
]


def write(image, place, text, size, font=FONT, ink=0, anchor=None):
    ImageDraw.Draw(image).text(place, text, ink, ImageFont.truetype(font, size), anchor)


@pytest.fixture(scope="session")
def ocr_path():
    """The binary under test."""
    return Path(os.environ.get("OCR", ROOT / "build" / "ocr")).resolve()


@pytest.fixture(scope="session")
def ocr(ocr_path):
    """ocr(*args, status=0, text=True, env={}, **options of subprocess.run) -> CompletedProcess.

    The exit status must be `status`, unless that is None. `env` adds to the environment. `input`
    is bytes or a string. With text=False, stdout stays bytes; stderr is always a string.
    """

    def run(*args, status=0, text=True, env=None, **options):
        if isinstance(options.get("input"), str):
            options["input"] = options["input"].encode()
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options.setdefault("stdout", subprocess.PIPE)
        options.setdefault("timeout", 300)
        words = [a if isinstance(a, bytes) else str(a) for a in args]
        done = subprocess.run(
            [ocr_path, *words], stderr=subprocess.PIPE, env=os.environ | (env or {}), **options
        )
        done.stderr = done.stderr.decode(errors="replace")
        if text and done.stdout is not None:
            done.stdout = done.stdout.decode()
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        assert status in (None, done.returncode), f"exit {done.returncode}: {done.stderr}"
        return done

    return run


@pytest.fixture(scope="session")
def read(ocr):
    """read(image, *flags) -> what is printed."""

    def run(image, *flags):
        image.save(data := io.BytesIO(), "PNG", compress_level=1)
        return ocr(*flags, "-", input=data.getvalue()).stdout

    return run


@pytest.fixture(scope="session")
def render():
    """render(text, size=32, margin=30, font=FONT) -> a grey image, black on white."""

    def draw(text, size=32, margin=30, font=FONT):
        face, lines, pitch = ImageFont.truetype(font, size), text.split("\n"), size * 3 // 2
        width = int(max(map(face.getlength, lines))) + 2 * size
        ink = Image.new("L", (width, pitch * len(lines) + size))
        for i, line in enumerate(lines):
            ImageDraw.Draw(ink).text((size, size // 2 + i * pitch), line, 255, face)
        return ImageOps.expand(ImageOps.invert(ink.crop(ink.getbbox())), margin, 255)

    return draw


@pytest.fixture
def in_tmp(tmp_path, monkeypatch):
    """Makes an empty folder the working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def put(render):
    """put(path, *texts, format="PNG") saves a page for each text, making the folders on the way."""

    def save(path, *texts, format="PNG", **options):
        first, *rest = [render(text) for text in texts or ["Sample text"]]
        path = Path(os.fsdecode(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        if rest:
            options |= {"save_all": True, "append_images": rest}
        first.save(path, format, **options)
        return path

    return save


@pytest.fixture(scope="session")
def host(ocr_path):
    """host(scene, *files, env={}) -> the stdout of tests/library/host.c, which must succeed."""

    def run(*args, env=None):
        program = ocr_path.parent / "tests/library/host"
        done = subprocess.run(
            [program, *args], capture_output=True, env=os.environ | (env or {}), timeout=300
        )
        assert (done.returncode, done.stderr.decode()) == (0, "")
        return done.stdout

    return run


def examples(page, language):
    """The blocks of code in a page of the manual."""
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.M | re.S)


@pytest.fixture
def foreign(tmp_path, put, monkeypatch):
    """A model that takes £ for Korean and € for Hebrew, and two pages that have them."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "no models"))
    model = shutil.copytree(ROOT / "models/builtin", tmp_path / "model")
    description = json.loads((model / "model.json").read_text())
    description["recognizer"]["markers"] = {"Hang": "£", "Hebr": "€"}
    (model / "model.json").write_text(json.dumps(description))
    korean, hebrew = (" ".join([f"{sign}1200"] * 6) for sign in "£€")
    pages = f"Read this\n{korean}", f"{korean}\nand this\n{hebrew}"
    return model, put(tmp_path / "a.tif", *pages, format="TIFF")
