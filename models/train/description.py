"""What the trainer and the pipeline must agree on. export.py writes it to model.json."""

from pathlib import Path
from typing import Any

from alphabet import ALPHABET, FOREIGN, LATIN, MARKERS, REFERENCE_ALPHABET, TWINS

CROP_HEIGHT = 64
CROP_MARGIN = 1.3  # the crop's height over the line's
CROP_STRETCH = 0.72  # narrower than life: letters lose little, and the work falls in step
LANGUAGE = Path(__file__).resolve().parent.parent / "builtin" / "language.bin"


def describe(alphabet: str, extras: list[str]) -> dict[str, Any]:
    """`extras` are the recognisers beside the main one."""
    reference, scripted = alphabet == REFERENCE_ALPHABET, set(MARKERS) <= set(alphabet)
    networks: dict[str, Any] = (
        {"file": "reference.onnx", "axes": "TNC"}
        if reference
        else {"file": "recognizer.onnx", "axes": "NTC", "doubt": 0.92}
    )
    # The language model would object to a user's new characters.
    if scripted and ALPHABET.startswith(alphabet):
        networks["language"] = LANGUAGE.name
    networks |= {name: f"{name}.onnx" for name in extras}
    if {"latin", "swift"} & set(extras):
        networks["latin_classes"] = len(LATIN) + 1
    scripts: dict[str, dict[str, str]] = {}
    if scripted:
        twins = {char: "".join(t for t in TWINS if TWINS[t] == char) for char in TWINS.values()}
        scripts = {"twins": twins, "markers": dict(zip(FOREIGN, MARKERS, strict=True))}
    name = "built-in Latin, Cyrillic and Greek" if scripts else "built-in Latin"
    return {
        "version": 1,
        "name": "reference graph" if reference else name,
        "detector": {
            "file": "detector.onnx",
            "map": "bands",
            "pixels": {"channels": "rgb", "mean": 128 / 255, "std": 64 / 255},
            "threshold": 0.3,
            "box_threshold": 0.42,
        },
        "recognizer": networks
        | {
            "pixels": {"channels": "grey", "standardize": True},
            "height": CROP_HEIGHT,
            "margin": CROP_MARGIN,
            "stretch": CROP_STRETCH,
            "scores": "log-softmax",
            "min_confidence": 0.6,
            "alphabet": alphabet,
        }
        | scripts,
    }
