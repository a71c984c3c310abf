"""Accuracy and CPU time beside RapidOCR and Tesseract."""

import json
import os
import re
import shutil
import sys
import unicodedata
from collections import Counter
from importlib.metadata import distribution, version
from pathlib import Path

from context import Context, Table, tesseract
from measure import run
from speed import DOCUMENTS

Result = tuple[float, list[str]]  # CPU seconds, and each image's text
RAPIDOCR = f"RapidOCR {version('rapidocr')}"
MEASURES = ["Word F1", "CPU milliseconds an image"]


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


def by_rapidocr(models: Path, images: list[Path]) -> Result:
    script = Path(__file__).with_name("rapid.py")
    peer = json.loads(run([sys.executable, script, models, *images]).stdout)
    return peer["seconds"], peer["texts"]


def by_tesseract(images: list[Path]) -> Result:
    runs = [run(tesseract(image)) for image in images]
    return sum(done.cpu for done in runs), [done.stdout for done in runs]


def by_ocr(context: Context, images: list[Path], *options: str) -> Result:
    done = run([context.ocr, "--threads=1", "--json", *options, *images])
    texts = {image: "" for image in images}
    for page in map(json.loads, done.stdout.split("\n")[:-1]):
        texts[Path(page["file"])] += page["text"] + "\n"
    return done.cpu, list(texts.values())


def scored(images: list[Path], results: dict[str, Result]) -> list[list[str]]:
    return [
        [reader, word_f1(images, texts), f"{1000 * seconds / len(images):.0f}"]
        for reader, (seconds, texts) in results.items()
    ]


def rapidocr_row(context: Context) -> Table:
    models = Path(os.environ.get("RAPIDOCR_MODELS") or rapidocr_models())
    rows = []
    for name, images in context.sets("photos", "web").items():
        results = {
            RAPIDOCR: by_rapidocr(models, images),
            "ocr, the same weights": by_ocr(context, images, f"--model={models}"),
            "ocr": by_ocr(context, images),
        }
        rows += [[name, str(len(images)), *cells] for cells in scored(images, results)]
    weights = next(models.glob("*_rec*.onnx")).stem
    header = ["Set", "Images", "Reader", *MEASURES]
    return Table(f"Beside RapidOCR with {weights}, one process for a set", header, rows)


def accuracy_row(context: Context) -> Table:
    sets, recognizer = context.sets(*DOCUMENTS), context.scratch / "rec"
    images = [image for each in sets.values() for image in each]
    recognizer.mkdir()
    shutil.copy(next(rapidocr_models().glob("*_rec*.onnx")), recognizer)
    results = {
        "ocr": by_ocr(context, images),
        "ocr --best": by_ocr(context, images, "--best"),
        "ocr with PP-OCRv6's recogniser": by_ocr(context, images, f"--model={recognizer}"),
        "Tesseract": by_tesseract(images),
        f"{RAPIDOCR} with PP-OCRv6": by_rapidocr(rapidocr_models(), images),
    }
    title = f"Accuracy and CPU time on {len(images)} images of {', '.join(sets)}"
    return Table(title, ["Reader", *MEASURES], scored(images, results))
