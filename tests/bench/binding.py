"""Times the Python package against the C calls that it makes: binding.py IMAGE

Prints JSON with the median CPU seconds of each way to read the image.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from ctypes import byref, c_void_p
from statistics import median

import ocr
from ocr._library import lib

ROUNDS = 301


def main() -> None:
    path, engine = sys.argv[1], ocr.Engine(threads=1)

    def bare() -> None:
        document, page = c_void_p(), c_void_p()
        lib.ocr_document_open(byref(document), os.fsencode(path), None)
        lib.ocr_read_page(engine._handle, document, 0, None, byref(page), None)
        lib.ocr_page_free(page)
        lib.ocr_document_close(document)

    ways: dict[str, Callable[[], object]] = {
        "the C calls alone": bare,
        "`read(path).text`": lambda: engine.read(path).text,
        "`read(path).pages[0].lines`": lambda: engine.read(path).pages[0].lines,
    }
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(ROUNDS):
        for name, way in ways.items():
            start = time.process_time()
            way()
            times[name].append(time.process_time() - start)
    json.dump({name: median(seconds) for name, seconds in times.items()}, sys.stdout)


if __name__ == "__main__":
    main()
