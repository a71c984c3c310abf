"""ocr.h for ctypes, which releases the GIL during each call."""

from __future__ import annotations

import ctypes
import os
import sys
import warnings
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, Structure, byref, c_bool, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from .errors import ArgumentError, Error

CancelFunction = CFUNCTYPE(c_int, c_void_p)
WarnFunction = CFUNCTYPE(None, c_void_p, c_char_p, c_char_p)
WriteFunction = CFUNCTYPE(c_bool, c_void_p, c_void_p, c_size_t)
ProgressFunction = CFUNCTYPE(c_int, c_void_p, c_char_p, ctypes.c_uint64, ctypes.c_uint64)


class Failure(Structure):
    _fields_ = [("code", c_int), ("message", ctypes.c_char * 256)]


class EngineOptions(Structure):
    _fields_ = [
        ("size", c_size_t),
        ("model", c_char_p),
        ("isa", c_char_p),
        ("max_pixels", ctypes.c_uint64),
        ("threads", ctypes.c_int64),
    ]


class ReadOptions(Structure):
    _fields_ = [
        ("size", c_size_t),
        ("allow", c_char_p),
        ("cancel", CancelFunction),
        ("cancel_context", c_void_p),
        ("region", c_int * 4),
        ("min_confidence", ctypes.c_float),
        ("dpi", ctypes.c_float),
        ("pdf_text", c_int),
        ("format", c_int),
        ("single_line", c_int),
        ("single_block", c_int),
        ("best", c_int),
        ("ignore_orientation", c_int),
    ]


class OutputOptions(Structure):
    _fields_ = [
        ("size", c_size_t),
        ("warn", WarnFunction),
        ("warn_context", c_void_p),
        ("headers", c_int),
        ("text_only", c_int),
    ]


def _load() -> ctypes.CDLL:
    here = Path(__file__).parent
    for dependency in (here / "libs").glob("*.so*"):
        ctypes.CDLL(str(dependency))
    library = ctypes.CDLL(str(here / "libocr.so.1"))
    # p stands for any pointer. The result comes first.
    p, text, failure = c_void_p, c_char_p, POINTER(Failure)
    prototypes: dict[str, list[Any]] = {
        "version": [text],
        "status_name": [text, c_int],
        "format_name": [text, c_int],
        "format_is_binary": [c_bool, c_int],
        "format_from_name": [c_bool, text, p],
        "format_from_path": [c_int, text],
        "engine_open": [c_int, p, p, failure],
        "engine_close": [None, p],
        "engine_threads": [c_int, p],
        "document_open": [c_int, p, text, failure],
        "document_open_memory": [c_int, p, text, c_size_t, failure],
        "document_close": [None, p],
        "document_pages": [c_int, p],
        "read_page": [c_int, p, p, c_int, p, p, failure],
        "read_pixels": [c_int, p, p, c_int, c_int, ctypes.c_ssize_t, c_int, p, p, failure],
        "page_text": [text, p],
        "page_unread": [p, p, c_size_t],
        "page_write": [c_int, p, c_int, p, p, failure],
        "free": [None, p],
        "page_free": [None, p],
        "output_open_callback": [c_int, p, WriteFunction, p, c_int, p, failure],
        "output_add": [c_int, p, p, failure],
        "output_close": [c_int, p, failure],
        "model_name": [text, c_size_t],
        "model_scripts": [text, text],
        "model_licence": [text, text],
        "model_size": [ctypes.c_uint64, text],
        "model_is_present": [c_bool, text],
        "model_for_script": [text, text],
        "script_name": [text, text],
        "model_fetch": [c_int, text, ProgressFunction, p, failure],
    }
    for name, (result, *arguments) in prototypes.items():
        function = getattr(library, f"ocr_{name}")
        function.restype, function.argtypes = result, arguments
    return library


lib = _load()


class Handle:
    """A pointer that the library fills, and that is released once nothing refers to it. A call
    that is running therefore keeps its objects alive, whatever other threads do."""

    def __init__(self, release: Callable[[c_void_p], object]) -> None:
        self._as_parameter_ = c_void_p()
        self.out = byref(self._as_parameter_)
        self._release = release

    def __del__(self) -> None:
        self._release(self._as_parameter_)


class Callbacks:
    """Carries an exception from a callback, through the library, to the caller."""

    def __init__(self) -> None:
        self.raised: BaseException | None = None

    def guard(self, function: Callable[..., object], on_failure: object) -> Callable[..., object]:
        def guarded(_context: object, *arguments: object) -> object:
            try:
                return on_failure if self.raised else function(*arguments)
            except BaseException as exception:
                self.raised = exception
                return on_failure

        return guarded


def call(
    function: Callable[..., int],
    *arguments: object,
    subject: str = "",
    callbacks: Callbacks | None = None,
) -> None:
    """Calls a function that ends in an ocr_error, and raises its failure."""
    failure = Failure()
    status = function(*arguments, failure)
    if callbacks and callbacks.raised:
        raise callbacks.raised
    if status:
        code = lib.ocr_status_name(status).decode()
        kind = next((kind for kind in Error.__subclasses__() if kind.code == code), Error)
        message = failure.message.decode(errors="replace")
        raise kind(f"{subject}: {message}" if subject else message)


def warn(message: str, category: type[Warning]) -> None:
    """The warning points at the caller's own line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def c_string(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ArgumentError(f"{text!r} holds a NUL")
    return encoded
