"""How time and memory grow with threads, area and the number of files."""

import os

import pages
from context import Context, Table, tesseract
from measure import Command, peak_megabytes, race


def threads_row(context: Context) -> Table:
    folder = context.scratch / "pages"
    folder.mkdir()
    for i in range(24):
        pages.prose_page(i).save(folder / f"{i}.png")
    rows = []
    for name, path, rounds in (("One A4 page", folder / "0.png", 15), ("24 A4 pages", folder, 3)):
        command: Command = [context.ocr, path]
        one, two = race(rounds, [*command, "--threads=1"], [*command, "--threads=2"])
        times = (f"{1000 * one.wall:.0f}", f"{1000 * two.wall:.0f}")
        rows.append([name, *times, f"{one.wall / two.wall:.2f}"])
    header = ["Input", "One thread", "Two threads", "Times as fast"]
    return Table("Elapsed milliseconds by threads", header, rows)


def area_row(context: Context) -> Table:
    images = [pages.sheet(context.scratch / f"{n}.png", *n) for n in ((1, 1), (5, 2))]
    small, large = race(3, *([context.ocr, image] for image in images))
    words = [len(run.stdout.split()) for run in (small, large)]
    return Table(
        "Ten times the area and text",
        ["Image", "Words read", "CPU milliseconds", "Times as long"],
        [
            [name, str(count), f"{1000 * run.cpu:.0f}", f"{run.cpu / small.cpu:.1f}"]
            for name, count, run in (("A4", words[0], small), ("10 A4 as one", words[1], large))
        ],
    )


def memory_row(context: Context) -> Table:
    page = pages.sheet(context.scratch / "page.png", 1, 1)
    scan = pages.sheet(context.scratch / "scan.png", 4, 3)
    figures = {
        "The binary": context.ocr.stat().st_size / 1e6,
        "Peak for an A4 page at 300 dpi": peak_megabytes([context.ocr, page]),
        "Tesseract's peak for that page": peak_megabytes(tesseract(page)),
        "Peak for a scan of 104 megapixels": peak_megabytes([context.ocr, scan]),
    }
    return Table("Size and memory", ["", "MB"], [[k, f"{v:.1f}"] for k, v in figures.items()])


def batch_row(context: Context) -> Table:
    originals = [
        pages.screenshot(context.scratch / f"{i}.png", pages.PROSE[i : i + 10 + i % 30].strip())
        for i in range(50)
    ]
    peaks = {}
    for count in (500, 5000):
        folder = context.scratch / str(count)
        folder.mkdir()
        for i in range(count):
            os.link(originals[i % len(originals)], folder / f"{i}.png")
        peaks[count] = peak_megabytes([context.ocr, "--json", folder])
    return Table(
        "Peak memory over a directory of screenshots",
        ["Images", "MB", "Growth"],
        [[f"{n:,}", f"{peak:.1f}", f"{peak / peaks[500] - 1:+.1%}"] for n, peak in peaks.items()],
    )
