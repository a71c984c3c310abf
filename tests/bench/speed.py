"""CPU time against Tesseract, and where it goes."""

import re
from collections import defaultdict

import pages
from context import Context, Table, tesseract
from measure import race, run

DOCUMENTS = ("books", "docs", "receipts", "forms")


def pages_row(context: Context) -> Table:
    def cells(name: str, times: list[tuple[float, float, float]]) -> list[str]:
        peer, best, avx2 = (1000 * sum(column) / len(times) for column in zip(*times, strict=True))
        ours = [cell for ms in (best, avx2) for cell in (f"{ms:.0f}", f"{peer / ms:.1f}")]
        return [name, str(len(times)), f"{peer:.0f}", *ours]

    times = {
        name: [
            (
                run(tesseract(image)).cpu,
                run([context.ocr, image]).cpu,
                run([context.ocr, image], {"OCR_ISA": "avx2"}).cpu,
            )
            for image in images
        ]
        for name, images in context.sets(*DOCUMENTS).items()
    }
    times["all"] = [page for group in times.values() for page in group]
    return Table(
        "CPU milliseconds for a page, one process each",
        ["Set", "Pages", "Tesseract", "ocr", "Times less", "`OCR_ISA=avx2`", "Times less"],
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
