"""Whatever can be read, as a document or as pixels. Neither Pillow nor NumPy is imported."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import IO, Any, Protocol

from ._library import Handle, c_string, call, lib
from .errors import ArgumentError

# As ocr_pixel_format counts them, from 1.
PILLOW_MODES = ("L", "LA", "RGB", "RGBA")


class Image(Protocol):
    """A Pillow image or a NumPy array."""

    @property
    def __array_interface__(self) -> dict[str, Any]: ...


Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Image


@dataclass(slots=True)
class File:
    handle: Handle
    name: str  # for messages; "" for bytes
    pages: int


@dataclass(slots=True)
class Pixels:
    arguments: tuple[object, ...]  # of ocr_read_pixels, from `pixels` to `format`
    owner: object = None  # keeps their memory alive
    dpi: float = 0
    name: str = ""
    pages: int = 1


def _scale_to_bytes(lowest: float, highest: float) -> float:
    """Wider samples may run up to 1, 255, 4,095 or 65,535, and do not say which."""
    if not 0 <= lowest <= highest < float("inf"):
        raise ArgumentError(f"pixels run from 0 up, and these run from {lowest} to {highest}")
    return 255 if highest <= 1 else min(1, 255 / highest)


def _from_pillow(image: Any) -> Pixels:
    dpi = float(image.info.get("dpi", [0])[0])
    if image.mode[0] in "IF":
        image = image.convert("F")
        scale = _scale_to_bytes(*image.getextrema() or (0, 0))
        image = image.point(lambda value: value * scale).convert("L")
    elif "transparency" in image.info or image.mode in ("P", "PA", "RGBa"):
        image = image.convert("RGBA")
    elif image.mode not in PILLOW_MODES:
        image = image.convert({"1": "L", "La": "LA"}.get(image.mode, "RGB"))
    arguments = image.tobytes(), *image.size, 0, PILLOW_MODES.index(image.mode) + 1
    # Files hold placeholders such as 1 dpi.
    return Pixels(arguments, dpi=round(dpi) if 20 <= dpi <= 20000 else 0)


def _from_numpy(array: Any) -> Pixels:
    shape = array.shape
    if array.ndim == 2:
        array = array[:, :, None]
    if array.ndim != 3 or array.shape[2] > len(PILLOW_MODES) or array.size == 0:
        raise ArgumentError(f"an image is height x width, perhaps x 1 to 4 channels, not {shape}")
    if array.dtype != "uint8":
        scale = _scale_to_bytes(float(array.min()), float(array.max()))
        array = (array.astype("float32") * scale).round().astype("uint8")
    height, width, channels = array.shape
    if not array[0].flags.c_contiguous or abs(array.strides[0]) < width * channels:
        array = array.copy(order="C")
    stride = array.strides[0] if height > 1 else 0
    return Pixels((array.ctypes.data, width, height, stride, channels), array)


def open_source(source: Any) -> File | Pixels:
    if hasattr(source, "getbands"):
        return _from_pillow(source)
    if hasattr(source, "__array_interface__"):
        return _from_numpy(source.__array__())
    handle, name = Handle(lib.ocr_document_close), ""
    if isinstance(source, str | os.PathLike):
        name = os.fsdecode(source)
        call(lib.ocr_document_open, handle.out, c_string(name), subject=name)
    else:
        data = source.read() if hasattr(source, "read") else source
        if not isinstance(data, bytes | bytearray | memoryview):
            raise TypeError(
                "expected a path, bytes, a binary file, a Pillow image or a NumPy array, "
                f"not {type(source).__name__}"
            )
        data = bytes(data)
        call(lib.ocr_document_open_memory, handle.out, data, len(data))
    return File(handle, name, lib.ocr_document_pages(handle))
