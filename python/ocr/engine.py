"""Engines, and the functions that read with the default one."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from . import _output
from ._library import EngineOptions, Handle, c_string, call, lib
from ._reading import Options, Reading
from ._sources import Source
from .document import Document, Page
from .errors import ArgumentError, FileError

if TYPE_CHECKING:
    from typing import Unpack

__all__ = ["Engine", "Options", "convert", "read", "read_pages"]


class Engine:
    """Models, and the threads that run them. Threads may share one, and it survives a fork.

    `model` is a folder or the name of a fetched model, `threads` defaults to the cores that the
    process may use, and a page of more than `max_pixels` (400 million) raises `LimitError`.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        threads: int | None = None,
        max_pixels: int | None = None,
    ) -> None:
        if max_pixels is not None and max_pixels < 1:
            raise ArgumentError(f"max_pixels is {max_pixels}; it runs from 1 up")
        options = EngineOptions(
            ctypes.sizeof(EngineOptions),
            model=None if model is None else c_string(model),
            max_pixels=int(min(max_pixels or 0, 2**63)),
            threads=threads or 0,
        )
        self._handle = Handle(lib.ocr_engine_close)
        subject = "" if model is None else os.fspath(model)
        known = lib.ocr_model_size(options.model) and not os.path.isdir(subject)
        if known and not lib.ocr_model_is_present(options.model):
            raise FileError(f"{subject}: not downloaded yet; call ocr.fetch_model({subject!r})")
        call(lib.ocr_engine_open, self._handle.out, ctypes.byref(options), subject=subject)

    def read(self, source: Source, **options: Unpack[Options]) -> Document:
        """As `ocr.read`."""
        return Document(list(Reading(self._handle, source, options)))

    def read_pages(self, source: Source, **options: Unpack[Options]) -> Iterator[Page]:
        """As `ocr.read_pages`."""
        return iter(Reading(self._handle, source, options))

    def convert(
        self,
        source: Source,
        path: str | os.PathLike[str],
        format: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        """As `ocr.convert`."""
        value = _output.format_for(path, format)
        pages = Reading(self._handle, source, options, value)
        named = isinstance(source, str | os.PathLike)
        if named and os.path.exists(path) and os.path.samefile(pages.source.name, path):
            raise ArgumentError(f"{os.fspath(path)}: the output file is also the input")
        _output.save((page._handle for page in pages if page._handle), value, path)


@cache
def _default() -> Engine:
    return Engine()


def read(source: Source, **options: Unpack[Options]) -> Document:
    """Reads an image or a PDF, given as a path, bytes or a binary file; or reads the pixels of a
    Pillow image or a NumPy array. `Options` lists the keyword arguments.

    Raises a subclass of `Error`, and gives an `UnreadTextWarning` for text in a script that no
    present model reads.
    """
    return _default().read(source, **options)


def read_pages(source: Source, **options: Unpack[Options]) -> Iterator[Page]:
    """Like `read`, but gives each page as it is done, so memory does not grow with the document."""
    return _default().read_pages(source, **options)


def convert(
    source: Source,
    path: str | os.PathLike[str],
    format: str | None = None,
    **options: Unpack[Options],
) -> None:
    """Reads page by page into a file, by default in the format that its suffix stands for.
    `convert("scan.tif", "scan.pdf")` makes a searchable PDF."""
    _default().convert(source, path, format, **options)
