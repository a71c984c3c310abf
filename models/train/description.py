"""What the trainer and the pipeline must agree on. export.py writes it to model.json."""

from typing import Any

from alphabet import ALPHABET, REFERENCE_ALPHABET

CROP_HEIGHT = 64
CROP_MARGIN = 1.3  # the crop's height over the line's
CROP_STRETCH = 0.72  # narrower than life: letters lose little, and the work falls in step


def describe(reference: bool, careful: bool) -> dict[str, Any]:
    networks: dict[str, Any] = (
        {"file": "reference.onnx", "axes": "TNC"}
        if reference
        else {"file": "recognizer.onnx", "axes": "NTC", "doubt": 0.9}
    )
    if careful:
        networks["careful"] = "careful.onnx"
    return {
        "version": 1,
        "name": "reference graph" if reference else "built-in Latin",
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
            "alphabet": REFERENCE_ALPHABET if reference else ALPHABET,
        },
    }
