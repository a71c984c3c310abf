"""PDFs as text, searchable and as Markdown, each beside the usual tool."""

import os
import sys
from importlib.metadata import version
from pathlib import Path

import pages
import pikepdf
from context import Context, Table
from measure import Command, peak_megabytes, race, run
from PIL import Image, ImageDraw, ImageFont

SCANNED_PAGES = 4
# Prints its CPU seconds without its start and its first file, for which it loads its models.
PYMUPDF = """import sys, time, pymupdf4llm
pymupdf4llm.to_markdown(sys.argv[1], use_ocr=False)
start = time.process_time()
for path in sys.argv[1:]:
    pymupdf4llm.to_markdown(path, use_ocr=False)
print(time.process_time() - start)"""


def typed_pdf(context: Context) -> Path:
    return Path(os.environ.get("TYPED_PDF") or pages.typed(context.scratch / "typed.pdf"))


def compare(task: str, peer: str, rounds: int, ours: Command, theirs: Command) -> list[str]:
    a, b = race(rounds, ours, theirs)
    return [task, peer, f"{b.cpu:.2f}", f"{a.cpu:.2f}", f"{a.cpu / b.cpu:.2f}"]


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


def pdf_row(context: Context) -> Table:
    typed, folder = typed_pdf(context), context.scratch
    ocr: Command = [context.ocr, "--threads", "1", "--force"]
    rows = [compare("typed, as text", "`pdftotext`", 5, [*ocr, typed], ["pdftotext", typed, "-"])]
    for kind, images in scans(typed, folder).items():
        scan = folder / f"{kind}.pdf"
        run([*ocr, *images, "-o", scan])
        with pikepdf.open(scan, allow_overwriting_input=True) as pdf:
            for page in pdf.pages:
                page.obj.Contents.write(page.obj.Contents.read_bytes().split(b"BT")[0])
            pdf.save(scan)
        task = f"{kind} scan, as text"
        rows.append(compare(task, "`ocr` on the image files", 3, [*ocr, scan], [*ocr, *images]))
    scan, out = folder / "G4.pdf", folder / "out.pdf"
    peer: Command = [sys.executable, "-m", "ocrmypdf", "-j1", "--output-type", "pdf", scan, out]
    task = "G4 scan, made searchable"
    rows.append(compare(task, "OCRmyPDF with Tesseract", 1, [*ocr, scan, "-o", out], peer))
    return Table("CPU seconds for a PDF", ["Task", "Peer", "The peer", "ocr", "Ratio"], rows)


def length_row(context: Context) -> Table:
    scan, out = context.scratch / "long.pdf", context.scratch / "out.pdf"
    ocr: Command = [context.ocr, "--threads", "1", "--force", "-o", out]
    rows = [[str(n), f"{peak_megabytes([*ocr, long_scan(scan, n)]):.0f}"] for n in (30, 300)]
    return Table("Peak memory while a scan is made searchable", ["Small pages", "MB"], rows)


def markdown_row(context: Context) -> Table:
    folder = os.environ.get("PDFS")
    files = sorted(Path(folder).glob("*.pdf")) if folder else [typed_pdf(context)]
    ours = sum(run([context.ocr, "--threads=1", "-f", "markdown", file]).cpu for file in files)
    theirs = float(run([sys.executable, "-c", PYMUPDF, *files]).stdout.split()[-1])
    return Table(
        "CPU seconds for Markdown from PDFs",
        ["Files", f"pymupdf4llm {version('pymupdf4llm')}", "ocr", "Ratio"],
        [[str(len(files)), f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}"]],
    )
