"""What a page holds. The fields are those of the JSON format, and places are in pixels."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ._library import lib

Record = dict[str, Any]
Quad = tuple[tuple[int, int], ...]
"""Four corners, clockwise from the text's own top left."""


class Box(NamedTuple):
    """Right and bottom are exclusive, as Pillow's `crop` takes them."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(slots=True)
class Word:
    """A run of characters between spaces. Confidence runs from 0 to 1."""

    text: str
    confidence: float
    box: Box
    quad: Quad = field(repr=False)


@dataclass(slots=True)
class Line:
    """One run of text. `block` and `row` count from 0 over the page, `script` is an ISO 15924 code
    such as "Latn", and `source` is "ocr" or "pdf"."""

    text: str
    confidence: float
    box: Box
    quad: Quad = field(repr=False)
    words: list[Word] = field(repr=False)
    block: int
    row: int
    script: str
    source: str


@dataclass(slots=True)
class Block:
    """A "paragraph", "heading", "list_item", "code", "table", "caption", "footnote", "header",
    "footer" or "figure". Headings and list items have a `level`, from 1."""

    kind: str
    box: Box
    level: int | None
    lines: list[Line] = field(repr=False)

    @property
    def text(self) -> str:
        """A line for each row."""
        rows: dict[int, list[str]] = {}
        for line in self.lines:
            rows.setdefault(line.row, []).append(line.text)
        return "\n".join(map(" ".join, rows.values()))


@dataclass(slots=True)
class Cell:
    """`row` and `column` are those of its top left, from 0."""

    row: int
    column: int
    row_span: int
    column_span: int
    text: str
    box: Box


@dataclass(slots=True)
class Table(Block):
    """A block of cells. `rows` has a string for each row and column, as pandas takes them; the text
    of a merged cell stands at its top left."""

    rows: list[list[str]]
    cells: list[Cell] = field(repr=False)


@dataclass(slots=True)
class Unread:
    """Text in a script that no present model reads. `script` is an ISO 15924 code."""

    script: str
    box: Box

    @property
    def model(self) -> str | None:
        """What to give `fetch_model` so that it is read, or None if no known model reads it."""
        name = lib.ocr_model_for_script(self.script.encode())
        return name.decode() if name else None


def _text_and_place(record: Record) -> tuple[str, float, Box, Quad]:
    quad = tuple(map(tuple, record["quad"]))
    return record["text"], float(record["confidence"]), Box(*record["box"]), quad


def line_from(record: Record) -> Line:
    words = [Word(*_text_and_place(word)) for word in record["words"]]
    others = record["block"], record["row"], record["script"], record["source"]
    return Line(*_text_and_place(record), words, *others)


def block_from(record: Record, lines: list[Line]) -> Block:
    common = record["kind"], Box(*record["box"]), record.get("level"), lines
    if "cells" not in record:
        return Block(*common)
    cells = [
        Cell(c["row"], c["column"], c["row_span"], c["column_span"], c["text"], Box(*c["box"]))
        for c in record["cells"]
    ]
    rows = [[""] * record["columns"] for _ in range(record["rows"])]
    for cell in cells:
        rows[cell.row][cell.column] = cell.text
    return Table(*common, rows, cells)
