"""Accuracy and CPU time beside RapidOCR, with its models and with ours."""

import json
import os
import re
import sys
import unicodedata
from collections import Counter
from importlib.metadata import distribution, version
from pathlib import Path

from context import Context, Table
from measure import run


def rapidocr_models() -> Path:
    """The PP-OCR files that come inside the rapidocr package."""
    return Path(str(distribution("rapidocr").locate_file("rapidocr/models")))


def word_f1(images: list[Path], texts: list[str]) -> str:
    def words(text: str) -> Counter[str]:
        return Counter(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))

    truths = [image.with_suffix(".gt.txt") for image in images]
    pairs = [
        (words(truth.read_text(encoding="utf-8")), words(text))
        for truth, text in zip(truths, texts, strict=True)
        if truth.exists()
    ]
    total = sum(truth.total() + read.total() for truth, read in pairs)
    return f"{200 * sum((a & b).total() for a, b in pairs) / total:.1f}" if total else "-"


def rapidocr_row(context: Context) -> Table:
    models = Path(os.environ.get("RAPIDOCR_MODELS") or rapidocr_models())
    rows = []
    for name, images in context.sets("photos", "web").items():
        script = Path(__file__).with_name("rapid.py")
        peer = json.loads(run([sys.executable, script, models, *images]).stdout)
        results = {f"RapidOCR {version('rapidocr')}": (peer["seconds"], peer["texts"])}
        for reader, options in (("ocr, the same weights", [f"--model={models}"]), ("ocr", [])):
            done = run([context.ocr, "--threads=1", "--json", *options, *images])
            texts = {image: "" for image in images}
            for page in map(json.loads, done.stdout.split("\n")[:-1]):
                texts[Path(page["file"])] += page["text"] + "\n"
            results[reader] = (done.cpu, list(texts.values()))
        rows += [
            [
                name,
                str(len(images)),
                reader,
                word_f1(images, texts),
                f"{1000 * seconds / len(images):.0f}",
            ]
            for reader, (seconds, texts) in results.items()
        ]
    weights = next(models.glob("*_rec*.onnx")).stem
    header = ["Set", "Images", "Reader", "Word F1", "CPU milliseconds an image"]
    return Table(f"Beside RapidOCR with {weights}, one process for a set", header, rows)
