"""The models that can be downloaded."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

from ._library import Callbacks, ProgressFunction, c_string, call, lib


@dataclass(frozen=True)
class Model:
    """`size` is in bytes, and `present` says whether it has been fetched."""

    name: str
    scripts: str
    licence: str
    size: int
    present: bool


def list_models() -> list[Model]:
    """The models that `fetch_model` knows."""
    return [
        Model(
            name.decode(),
            lib.ocr_model_scripts(name).decode(),
            lib.ocr_model_licence(name).decode(),
            lib.ocr_model_size(name),
            lib.ocr_model_is_present(name),
        )
        for name in itertools.takewhile(bool, map(lib.ocr_model_name, itertools.count()))
    ]


def fetch_model(name: str, progress: Callable[[str, int, int], object] | None = None) -> None:
    """Downloads a model into the user's cache, by running curl. Nothing else uses the network.
    `progress` takes a file's name, the bytes received of it, and its size."""

    def report(file: bytes, received: int, size: int) -> int:
        if progress:
            progress(file.decode(), received, size)
        return 0

    callbacks = Callbacks()
    function = ProgressFunction(callbacks.guard(report, 1))
    call(lib.ocr_model_fetch, c_string(name), function, None, subject=name, callbacks=callbacks)
