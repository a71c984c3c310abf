"""The prepared training material: a few compressed files that need nothing else installed."""

import functools
import lzma
import os
import pickle
from pathlib import Path
from typing import Any

FOLDER = Path(os.environ.get("OCR_TRAIN_DATA", Path(__file__).resolve().parent / "data"))

# A packed font maps these offsets plus a character's code to its alternative glyphs.
SMALL_CAP = 0xE000
OLD_STYLE = 0xE400
FOREIGN_EM = 36  # pixels, of the words in scripts that are only named
LIGATURES = {"ffi": "ﬃ", "ffl": "ﬄ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}


def path(part: str) -> Path:
    return FOLDER / f"{part}.pickle.xz"


def write(part: str, value: Any) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    path(part).write_bytes(lzma.compress(pickle.dumps(value)))


@functools.cache
def read(part: str) -> Any:
    return pickle.loads(lzma.decompress(path(part).read_bytes()))


def read_all() -> None:
    for found in FOLDER.glob("*.pickle.xz"):
        read(found.name.removesuffix(".pickle.xz"))
