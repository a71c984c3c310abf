"""Pages as a document in one of the output formats."""

from __future__ import annotations

import ctypes
import itertools
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from ._library import Callbacks, Handle, OutputOptions, WarnFunction, WriteFunction, call, lib, warn
from .errors import ArgumentError, OutputWarning


def format_named(name: str) -> int:
    value = ctypes.c_int()
    if lib.ocr_format_from_name(name.encode(), ctypes.byref(value)):
        return value.value
    names = itertools.takewhile(bool, map(lib.ocr_format_name, itertools.count()))
    raise ArgumentError(f"unknown format {name!r}; choose {b', '.join(names).decode()}")


JSON = format_named("json")


def format_for(path: str | os.PathLike[str], name: str | None) -> int:
    """The named format, or else the one that the suffix stands for."""
    if name is not None:
        return format_named(name)
    value: int = lib.ocr_format_from_path(os.fsencode(path))
    suffix = Path(path).suffix
    if value == format_named("text") and suffix.lower() not in ("", ".txt", ".text"):
        raise ArgumentError(f"{suffix} is the suffix of no format; name one, as in format='text'")
    return value


def write(pages: Iterable[Handle], format: int, put: Callable[[bytes], object]) -> None:
    callbacks, messages = Callbacks(), []

    def take(data: int, size: int) -> bool:
        put(ctypes.string_at(data, size))
        return True

    def note(_context: object, file: bytes | None, message: bytes) -> None:
        messages.append(b": ".join(filter(None, [file, message])).decode(errors="replace"))

    sink = WriteFunction(callbacks.guard(take, False))
    options = OutputOptions(ctypes.sizeof(OutputOptions), WarnFunction(note))
    output = ctypes.c_void_p()
    call(
        lib.ocr_output_open_callback,
        ctypes.byref(output),
        sink,
        None,
        format,
        ctypes.byref(options),
    )
    empty = True
    try:
        for page in pages:
            empty = False
            call(lib.ocr_output_add, output, page, callbacks=callbacks)
    except BaseException:
        lib.ocr_output_close(output, None)
        raise
    call(lib.ocr_output_close, output, callbacks=callbacks)
    if empty and lib.ocr_format_is_binary(format):
        raise ArgumentError("there is no page to write")
    for message in messages:
        warn(message, OutputWarning)


def json_record(page: Handle) -> str:
    """The short way, which needs no callbacks."""
    text = Handle(lib.ocr_free)
    call(lib.ocr_page_write, page, JSON, text.out, None)
    return ctypes.string_at(text._as_parameter_).decode()


def to_bytes(pages: Iterable[Handle], format: int) -> bytes:
    pieces: list[bytes] = []
    write(pages, format, pieces.append)
    return b"".join(pieces)


def save(pages: Iterable[Handle], format: int, path: str | os.PathLike[str]) -> None:
    """The file gets its name only when it is complete, so a failure leaves an old one as it was."""
    final = Path(path).resolve()
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as device:
            return write(pages, format, device.write)
    partial = final.with_name(f".ocr-{os.urandom(8).hex()}.tmp")
    try:
        with partial.open("xb") as file:
            write(pages, format, file.write)
        if final.exists():
            partial.chmod(final.stat().st_mode)
        partial.replace(final)
    except OSError as error:
        if error.filename == str(partial):
            error.filename = os.fspath(path)
        raise
    finally:
        partial.unlink(missing_ok=True)
