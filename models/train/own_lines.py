"""A user's own lines: images beside their NAME.gt.txt, as tesstrain and kraken keep them."""

import zlib
from pathlib import Path

import numpy as np
from alphabet import fold
from PIL import Image, ImageOps
from synth.measure import measured_line
from synth.typeset import Line

# kraken and ocropy put a processing step before the suffix, as in 0001.bin.png.
STEPS = ("", ".bin", ".nrm", ".raw")
HELD_BACK = 10  # one line in this many


def _grey(path: Path) -> np.ndarray:
    image = ImageOps.exif_transpose(Image.open(path))
    if image.mode.startswith(("I", "F")):
        deep = np.asarray(image, np.float32)
        return (deep * (255 / max(deep.max(), 1e-6))).astype(np.uint8)
    paper = Image.new("RGBA", image.size, "white")
    return np.asarray(Image.alpha_composite(paper, image.convert("RGBA")).convert("L"))


def _read(truth: Path, images: dict[Path, Path]) -> Line:
    name = truth.name.removesuffix(".gt.txt")
    found = [images[at] for step in STEPS if (at := truth.with_name(name + step)) in images]
    if not found:
        raise ValueError("there is no image of that name beside it")
    try:
        text = truth.read_text("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise ValueError("it must be saved as UTF-8") from None
    if len(text.splitlines()) != 1:
        raise ValueError("it must hold one line of text")
    return measured_line(_grey(found[0]), fold(text))


def load(folder: Path) -> tuple[list[Line], list[Line]]:
    """The lines to train on, and the tenth that is held back. Names the files that it skips."""
    suffixes = Image.registered_extensions()
    images = {p.with_suffix(""): p for p in folder.rglob("*") if p.suffix.lower() in suffixes}
    found = []
    # Ordered by a hash of the name, so that a later run holds back nearly the same lines.
    for truth in sorted(
        folder.rglob("*.gt.txt"), key=lambda p: (zlib.crc32(bytes(p.relative_to(folder))), p)
    ):
        try:
            found.append(_read(truth, images))
        except (ValueError, OSError) as error:
            print(f"{truth}: skipped: {error}", flush=True)
    if len(found) < 2:
        raise SystemExit(f"{folder}: training needs line images beside their NAME.gt.txt")
    held = max(1, len(found) // HELD_BACK)
    return found[held:], found[:held]
