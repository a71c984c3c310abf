"""Pages and documents. Their parts are built when they are first asked for."""

from __future__ import annotations

import json
import os
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

from . import _output
from ._library import Handle, lib
from .errors import ArgumentError
from .parts import Block, Box, Line, Record, Table, Unread, block_from, line_from


class _Writable(ABC):
    @abstractmethod
    def _pages(self) -> list[Page]: ...

    def _handles(self, format: int) -> list[Handle]:
        return [page._handle_for(format) for page in self._pages()]

    def to_bytes(self, format: str) -> bytes:
        """As "text", "layout", "markdown", "csv", "xlsx", "json", "tsv", "hocr" or "alto". After a
        read with `keep_images=True`, also as "pdf" or, for one page, "png"."""
        value = _output.format_named(format)
        return _output.to_bytes(self._handles(value), value)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Writes a file, by default in the format that its suffix stands for."""
        value = _output.format_for(path, format)
        _output.save(self._handles(value), value, path)

    @cached_property
    def markdown(self) -> str:
        """Headings, paragraphs, lists, code and tables."""
        return self.to_bytes("markdown").decode()


class Page(_Writable):
    """What was read on one page."""

    number: int
    """From 1."""
    text: str
    """A line for each row, a blank line between blocks, and no newline at the end."""

    def __init__(self, handle: Handle, number: int, has_image: bool) -> None:
        self._handle: Handle | None = handle
        self._has_image = has_image
        self.number = number
        self.text = lib.ocr_page_text(handle).decode()

    def __repr__(self) -> str:
        return f"<ocr.Page {self.number}: {self.text[:40]!r}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_record": self._record, "markdown": self.markdown, "_handle": None}

    def _pages(self) -> list[Page]:
        return [self]

    def _handle_for(self, format: int) -> Handle:
        if self._handle is None:
            raise ArgumentError("a pickled page can no longer be written; write it beforehand")
        if lib.ocr_format_name(format) in (b"pdf", b"png") and not self._has_image:
            raise ArgumentError("this format needs the images: read with keep_images=True")
        return self._handle

    @cached_property
    def _record(self) -> Record:
        record: Record = json.loads(_output.json_record(self._handle_for(_output.JSON)))
        return record

    @property
    def width(self) -> int:
        """In pixels. A PDF's page counts at 300 dpi."""
        return int(self._record["width"])

    @property
    def height(self) -> int:
        """In pixels."""
        return int(self._record["height"])

    @property
    def dpi(self) -> tuple[int, int] | None:
        """Across and down, where it is known."""
        dpi = self._record.get("dpi")
        return (dpi[0], dpi[1]) if dpi else None

    @property
    def rotation(self) -> int:
        """The clockwise turn that sets the page upright: 0, 90, 180 or 270."""
        return int(self._record["rotation"])

    @cached_property
    def lines(self) -> list[Line]:
        """In reading order."""
        return [line_from(record) for record in self._record["lines"]]

    @cached_property
    def blocks(self) -> list[Block]:
        """In reading order, and indexed by a line's `block`."""
        lines: list[list[Line]] = [[] for _ in self._record["blocks"]]
        for line in self.lines:
            lines[line.block].append(line)
        return list(map(block_from, self._record["blocks"], lines))

    @property
    def tables(self) -> list[Table]:
        """The blocks that are tables."""
        return [block for block in self.blocks if isinstance(block, Table)]

    @cached_property
    def unread(self) -> list[Unread]:
        """Text that is on the page but not in its lines, since no present model reads it."""
        return [Unread(u["script"], Box(*u["box"])) for u in self._record.get("unread", [])]


class Document(_Writable):
    """Pages, of one input or of several, that are written as one."""

    def __init__(self, pages: list[Page]) -> None:
        self.pages = pages

    def __repr__(self) -> str:
        return f"<ocr.Document of {len(self.pages)} page{'' if len(self.pages) == 1 else 's'}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"markdown": self.markdown}

    def _pages(self) -> list[Page]:
        return self.pages

    @property
    def text(self) -> str:
        """The text of the pages, with a line that holds a form feed between them."""
        return "\n\f\n".join(page.text for page in self.pages)

    @property
    def tables(self) -> list[Table]:
        """Those of all pages."""
        return [table for page in self.pages for table in page.tables]
