"""Measures ocr on PDFs beside its peers. docs/pdf.md has the method."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import pikepdf
from measure import Command, peak_megabytes, race, run
from PIL import Image, ImageDraw, ImageFont

SCANNED_PAGES = 4


def compare(name: str, rounds: int, ours: Command, theirs: Command) -> None:
    a, b = race(rounds, ours, theirs)
    print(f"| {name} | {a.cpu:.2f} s | {b.cpu:.2f} s | {a.cpu / b.cpu:.2f} |", flush=True)


def scans(typed: Path, folder: Path) -> dict[str, list[Path]]:
    """Pages from the middle of the file as images, and beside each kind a PDF of the same data."""
    with pikepdf.open(typed) as pdf:
        first = len(pdf.pages) // 2
    last = first + SCANNED_PAGES - 1
    run(["pdftoppm", "-r", "300", "-gray", "-f", str(first), "-l", str(last), typed, folder / "p"])
    kinds: dict[str, list[Path]] = {"G4": [], "JPEG": []}
    for path in sorted(folder.glob("p-*.pgm")):
        page = Image.open(path)
        kinds["JPEG"].append(path.with_suffix(".jpg"))
        page.save(kinds["JPEG"][-1], dpi=(300, 300))
        kinds["G4"].append(path.with_suffix(".tif"))
        bilevel = page.convert("1", dither=Image.Dither.NONE)
        bilevel.save(kinds["G4"][-1], compression="group4", dpi=(300, 300))
    return kinds


def long_scan(path: Path, count: int) -> Path:
    """Small pages, since only their number matters."""
    pages = [Image.new("L", (900, 300), 255) for _ in range(count)]
    for number, page in enumerate(pages):
        ImageDraw.Draw(page).text((50, 100), f"Sheet {number}", 0, ImageFont.load_default(60))
    pages[0].save(path, save_all=True, append_images=pages[1:], resolution=300)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("typed", type=Path, help="a PDF of 30 pages or more, with no pictures")
    parser.add_argument("--ocr", type=Path, default=Path("build/ocr"))
    args = parser.parse_args()
    os.environ["OMP_THREAD_LIMIT"] = "1"
    ocr: list[str | Path] = [args.ocr, "--threads", "1", "--force"]
    print("| Task | ocr | Peer | Ratio |\n|---|---|---|---|")
    compare("typed, as text", 5, [*ocr, args.typed], ["pdftotext", args.typed, "-"])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        out = folder / "out.pdf"
        for kind, images in scans(args.typed, folder).items():
            scan = folder / f"{kind}.pdf"
            run([*ocr, *images, "-o", scan])
            with pikepdf.open(scan, allow_overwriting_input=True) as pdf:
                for page in pdf.pages:
                    page.obj.Contents.write(page.obj.Contents.read_bytes().split(b"BT")[0])
                pdf.save(scan)
            compare(f"{kind} scan, as text", 3, [*ocr, scan], [*ocr, *images])
        peer = [sys.executable, "-m", "ocrmypdf", "-j1", "--output-type", "pdf"]
        scan = folder / "G4.pdf"
        compare("G4 scan, made searchable", 1, [*ocr, scan, "-o", out], [*peer, scan, out])
        for count in 30, 300:
            peak = peak_megabytes([*ocr, long_scan(folder / "long.pdf", count), "-o", out])
            print(f"{count} pages made searchable: {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
