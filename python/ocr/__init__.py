"""Reads the text in images and PDFs.

import ocr
document = ocr.read("scan.pdf")     # or bytes, a file, a Pillow image, a NumPy array
document.text, document.markdown
document.pages[0].lines[0].words[0].box
document.pages[0].tables[0].rows
"""

from ._library import lib as _lib
from .document import Document, Page
from .engine import Engine, Options, convert, read, read_pages
from .errors import (
    ArgumentError,
    CancelledError,
    CorruptError,
    Error,
    FileError,
    LimitError,
    OutOfMemoryError,
    OutputWarning,
    UnreadTextWarning,
    UnsupportedError,
)
from .models import Model, fetch_model, list_models
from .parts import Block, Box, Cell, Line, Table, Unread, Word

__version__: str = _lib.ocr_version().decode()

__all__ = [
    "ArgumentError",
    "Block",
    "Box",
    "CancelledError",
    "Cell",
    "CorruptError",
    "Document",
    "Engine",
    "Error",
    "FileError",
    "LimitError",
    "Line",
    "Model",
    "Options",
    "OutOfMemoryError",
    "OutputWarning",
    "Page",
    "Table",
    "Unread",
    "UnreadTextWarning",
    "UnsupportedError",
    "Word",
    "convert",
    "fetch_model",
    "list_models",
    "read",
    "read_pages",
]
