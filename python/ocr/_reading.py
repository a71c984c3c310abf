"""One input on its way through an engine."""

from __future__ import annotations

import ctypes
import operator
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Literal, TypedDict

from ._library import Callbacks, CancelFunction, Handle, ReadOptions, call, lib, warn
from ._output import format_named
from ._sources import File, Pixels, Source, open_source
from .document import Page
from .errors import ArgumentError, CancelledError, Error, UnreadTextWarning
from .parts import Unread

PDF_TEXT = ("auto", "always", "never")  # as ocr_pdf_text counts them
KEEP_ALL = -1
INT_MAX = 2**31 - 1


class Options(TypedDict, total=False):
    """The keyword arguments of a read."""

    pages: Iterable[int] | None
    """The numbers of the pages to read, from 1."""
    region: tuple[int, int, int, int] | None
    """Read only this left, top, right and bottom. Places stay those of the whole image."""
    allow: str | None
    """Read only these characters, and spaces."""
    min_confidence: float | None
    """Drop the lines below this, up to 1; 0 keeps all. The default drops what is not text."""
    pdf_text: Literal["auto", "always", "never"]
    """Take a PDF's own text where it is visible and sound, wherever there is any, or never."""
    single_line: bool
    """The image is one line of text."""
    single_block: bool
    """Read row by row, across any columns."""
    best: bool
    """Read every line with the large recogniser."""
    dpi: float | None
    """The resolution to report, in place of the image's own."""
    keep_images: bool
    """Keep the pixels, so that the pages can be written as PDF or PNG."""
    cancel: Callable[[], object] | None
    """Asked now and then, by any thread. True ends the read with `CancelledError`."""
    on_error: Callable[[Error], object] | None
    """Takes the error of a page that cannot be read, which is then left out instead of raising."""


def _translate(options: Options, callbacks: Callbacks) -> ReadOptions:
    native = ReadOptions(ctypes.sizeof(ReadOptions))
    if not options:
        return native
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(
            f"no option {min(unknown)!r}; there are {', '.join(Options.__annotations__)}"
        )
    native.dpi = options.get("dpi") or 0
    for name in ("single_line", "single_block", "best"):
        setattr(native, name, bool(options.get(name)))
    if (pdf_text := options.get("pdf_text", "auto")) not in PDF_TEXT:
        raise ArgumentError(f"pdf_text is 'auto', 'always' or 'never', not {pdf_text!r}")
    native.pdf_text = PDF_TEXT.index(pdf_text)
    if (allow := options.get("allow")) is not None:
        native.allow = allow.replace("\0", "").encode()
    if (region := options.get("region")) is not None:
        if len(region) != 4 or not any(region):
            raise ArgumentError(f"a region is left, top, right and bottom, not {region}")
        native.region[:] = [max(-1, min(round(edge), INT_MAX)) for edge in region]
    if (confidence := options.get("min_confidence")) is not None:
        if confidence < 0:
            raise ArgumentError(f"min_confidence is {confidence}; it runs from 0 to 1")
        native.min_confidence = confidence or KEEP_ALL
    if cancel := options.get("cancel"):
        native.cancel = CancelFunction(callbacks.guard(lambda: bool(cancel()), True))
    return native


def _warn_of_unread(name: str, unread: list[Unread]) -> None:
    parts = []
    for script, count in Counter(text.script for text in unread).items():
        model = next(text for text in unread if text.script == script).model
        if model is None:
            advice = "no known model reads that script"
        elif lib.ocr_model_is_present(model.encode()):
            advice = f"try ocr.Engine(model={model!r})"
        else:
            advice = f"call ocr.fetch_model({model!r})"
        kind = f"{lib.ocr_script_name(script.encode()).decode()} ({script})"
        places = "1 place" if count == 1 else f"{count} places"
        parts.append(f"text in {kind} was not read in {places}; {advice}")
    warn(": ".join(filter(None, [name, "; ".join(parts)])), UnreadTextWarning)


class Reading:
    """Opens the input and checks the options at once, and reads as it is iterated."""

    def __init__(self, engine: Handle, source: Source, options: Options, format: int = 0) -> None:
        self.engine, self.callbacks = engine, Callbacks()
        self.native = _translate(options, self.callbacks)
        self.keep_images = bool(options.get("keep_images"))
        self.native.format = format_named("png") if self.keep_images else format
        self.on_error = options.get("on_error")
        self.source = open_source(source)
        if isinstance(self.source, Pixels):
            self.native.dpi = self.native.dpi or self.source.dpi
        self.numbers = self._choose(options.get("pages"))

    def _choose(self, pages: Iterable[int] | None) -> list[int]:
        last = self.source.pages
        if pages is None:
            return list(range(1, last + 1))
        if isinstance(pages, str):
            raise TypeError("pages takes numbers, such as [1, 7] or range(1, 4), not a string")
        numbers = []
        for number in map(operator.index, pages):
            if not 1 <= number <= last:
                raise ArgumentError(f"there is no page {number}; they run from 1 to {last}")
            numbers.append(number)
        return numbers

    def _read(self, number: int) -> Page:
        source, handle = self.source, Handle(lib.ocr_page_free)
        what: tuple[object, ...]
        if isinstance(source, File):
            read, what = lib.ocr_read_page, (source.handle, number - 1)
        else:
            read, what = lib.ocr_read_pixels, source.arguments
        subject = source.name
        if source.pages > 1:
            subject = f"{subject}: page {number}".removeprefix(": ")
        try:
            rest = ctypes.byref(self.native), handle.out
            call(read, self.engine, *what, *rest, subject=subject, callbacks=self.callbacks)
        except Error as error:
            error.page = number
            raise
        return Page(handle, number, self.keep_images)

    def _results(self) -> Iterator[Callable[[], Page]]:
        """A function for each page that waits for it. Each thread reads one page ahead."""
        threads = min(lib.ocr_engine_threads(self.engine), len(self.numbers))
        if threads < 2:
            yield from (partial(self._read, number) for number in self.numbers)
            return
        from concurrent.futures import ThreadPoolExecutor  # slow to import, and rarely needed

        pool = ThreadPoolExecutor(threads, "ocr")
        try:
            ahead: deque[Callable[[], Page]] = deque()
            for number in self.numbers:
                ahead.append(pool.submit(self._read, number).result)
                if len(ahead) > threads:
                    yield ahead.popleft()
            yield from ahead
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def __iter__(self) -> Iterator[Page]:
        unread: list[Unread] = []
        for result in self._results():
            try:
                page = result()
            except Error as error:
                if not self.on_error or isinstance(error, ArgumentError | CancelledError):
                    raise
                self.on_error(error)
                continue
            if lib.ocr_page_unread(page._handle, 0):
                unread += page.unread
            yield page
        if unread:
            _warn_of_unread(self.source.name, unread)
