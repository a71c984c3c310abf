"""Measures ocr beside its peers and prints Markdown tables. docs/performance.md has the method."""

import argparse
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import network
import pdfs
import peers
import plot
import scaling
import speed
from context import Context, Table
from measure import run

ROWS: dict[str, Callable[[Context], Table]] = {
    "pages": speed.pages_row,
    "start": speed.start_row,
    "python": speed.python_row,
    "stages": speed.stages_row,
    "threads": scaling.threads_row,
    "area": scaling.area_row,
    "memory": scaling.memory_row,
    "batch": scaling.batch_row,
    "engine": network.engine_row,
    "rapidocr": peers.rapidocr_row,
    "accuracy": peers.accuracy_row,
    "pdf": pdfs.pdf_row,
    "length": pdfs.length_row,
    "markdown": pdfs.markdown_row,
}
BESIDE_TESSERACT = {"pages", "start", "memory", "accuracy", "pdf"}


def machine(ocr: Path, with_tesseract: bool) -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    ours = run([ocr, "--version"]).stdout.splitlines()[-1]
    peer = f"; {run(['tesseract', '--version']).stdout.splitlines()[0]}" if with_tesseract else ""
    return f"Measured on {found[1] if found else os.uname().machine}; {ours}{peer}.\n"


def write_section(page: Path, name: str, text: str) -> None:
    """Replaces what stands between <!-- name --> and <!-- end -->."""
    head, mark, rest = page.read_text().partition(f"<!-- {name} -->\n")
    if not mark:
        raise SystemExit(f"{page} has no line <!-- {name} -->")
    page.write_text(head + mark + text + rest[rest.index("<!-- end -->") :])


def names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of images, or of folders of them")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--rows", type=names, default=[], help=f"of {', '.join(ROWS)}; default all")
    parser.add_argument("--sets", type=names, default=[], help="subfolders of the corpus")
    parser.add_argument("--limit", type=int, help="at most so many images of each set")
    parser.add_argument("--write", type=Path, help="put the tables into this Markdown page too")
    args = parser.parse_args()
    if unknown := set(args.rows) - ROWS.keys():
        parser.error(f"no row {', '.join(unknown)}; there are {', '.join(ROWS)}")
    needs_tools = (BESIDE_TESSERACT | {"batch", "length"}) & set(args.rows or ROWS)
    if needs_tools and not (shutil.which("tesseract") and shutil.which("time")):
        parser.error("needs: sudo apt-get install tesseract-ocr time")
    os.environ["OMP_THREAD_LIMIT"] = "1"

    for name in args.rows or ROWS:
        measured_on = machine(args.build / "ocr", name in BESIDE_TESSERACT)
        with tempfile.TemporaryDirectory() as scratch:
            context = Context(args.build, args.corpus, args.sets, args.limit, Path(scratch))
            table = ROWS[name](context)
        text = f"{table.markdown()}\n{measured_on}"
        print(text, flush=True)
        if args.write:
            write_section(args.write, name, text)
        if args.write and name == "accuracy":
            args.write.with_name("accuracy.svg").write_text(plot.scatter(table))


if __name__ == "__main__":
    main()
