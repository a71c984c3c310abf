"""CPU time against Tesseract, and where it goes."""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

import pages
from context import Context, Table, tesseract
from measure import Command, race, run

DOCUMENTS = ("books", "docs", "receipts", "forms")


def pages_row(context: Context) -> Table:
    """Where the processor has more than AVX2, the kernels that most others run are timed too."""
    plain = run([context.ocr, "--version"]).stdout
    capped = run([context.ocr, "--version"], {"OCR_ISA": "avx2"}).stdout
    runs: dict[str, dict[str, str]] = {"ocr": {}}
    if capped != plain and capped.endswith("avx2\n"):
        runs["`OCR_ISA=avx2`"] = {"OCR_ISA": "avx2"}

    def measure(image: Path) -> list[float]:
        ours = [run([context.ocr, image], env).cpu for env in runs.values()]
        return [run(tesseract(image)).cpu, *ours]

    def cells(name: str, times: list[list[float]]) -> list[str]:
        peer, *ours = (1000 * sum(column) / len(times) for column in zip(*times, strict=True))
        ratios = [cell for ms in ours for cell in (f"{ms:.0f}", f"{peer / ms:.1f}")]
        return [name, str(len(times)), f"{peer:.0f}", *ratios]

    times = {name: list(map(measure, images)) for name, images in context.sets(*DOCUMENTS).items()}
    times["all"] = [page for group in times.values() for page in group]
    return Table(
        "CPU milliseconds for a page, one process each",
        ["Set", "Pages", "Tesseract", *(cell for name in runs for cell in (name, "Times less"))],
        [cells(name, group) for name, group in times.items()],
    )


def start_row(context: Context) -> Table:
    image = pages.screenshot(context.scratch / "line.png")
    peer, ours = race(31, tesseract(image), [context.ocr, image])
    return Table(
        "A one-line screenshot, from start to exit",
        ["Milliseconds", "Tesseract", "ocr", "Times less"],
        [
            [name, f"{1000 * a:.1f}", f"{1000 * b:.1f}", f"{a / b:.1f}"]
            for name, a, b in (("elapsed", peer.wall, ours.wall), ("CPU", peer.cpu, ours.cpu))
        ],
    )


def stages_row(context: Context) -> Table:
    stages = ["decode", "detect", "recognize", "layout"]
    rows = []
    for name, images in context.sets(*DOCUMENTS).items():
        spent: dict[str, float] = defaultdict(float)
        whole = 0.0
        for image in images:
            done = run([context.ocr, "--threads=1", "--timings", image])
            whole += done.wall
            for stage, ms in re.findall(rf"({'|'.join(stages)}) +([\d.]+) ms", done.stderr):
                spent[stage] += float(ms) / 1000
        if not spent:
            raise SystemExit(f"cannot read the output of --timings:\n{done.stderr}")
        shares = [*(spent[stage] for stage in stages), whole - sum(spent.values())]
        rows.append([name, *(f"{share / whole:.0%}" for share in shares)])
    return Table("Share of each stage, on one thread", ["Set", *stages, "start and exit"], rows)


def python_row(context: Context) -> Table:
    build: Command = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "-t",
        "wheel",
        "-d",
        context.scratch,
    ]
    run(build, {"BUILD": str(context.build)})
    site = context.scratch / "site"
    run([sys.executable, "-m", "zipfile", "-e", *context.scratch.glob("*.whl"), site])
    script, image = Path(__file__).with_name("binding.py"), context.scratch / "line.png"
    done = run([sys.executable, script, pages.screenshot(image)], {"PYTHONPATH": str(site)})
    seconds = json.loads(done.stdout)
    bare = seconds["the C calls alone"]
    return Table(
        "A one-line screenshot from Python",
        ["What is timed", "CPU milliseconds", "Overhead"],
        [[name, f"{1000 * time:.2f}", f"{time / bare - 1:.1%}"] for name, time in seconds.items()],
    )
