"""Measures ocr beside its peers and prints Markdown tables. docs/performance.md has the method."""

import argparse
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import network
import peers
import scaling
import speed
from context import Context, Table
from measure import run

ROWS: dict[str, Callable[[Context], Table]] = {
    "pages": speed.pages_row,
    "start": speed.start_row,
    "stages": speed.stages_row,
    "threads": scaling.threads_row,
    "area": scaling.area_row,
    "memory": scaling.memory_row,
    "batch": scaling.batch_row,
    "engine": network.engine_row,
    "rapidocr": peers.rapidocr_row,
}


def machine(ocr: Path) -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    ours = run([ocr, "--version"]).stdout.splitlines()[-1]
    peer = run(["tesseract", "--version"]).stdout.splitlines()[0]
    cores = len(os.sched_getaffinity(0))
    return (
        f"Measured on {found[1] if found else os.uname().machine}, {cores} cores; {ours}; {peer}.\n"
    )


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
    if not shutil.which("tesseract") or not shutil.which("time"):
        parser.error("needs: sudo apt-get install tesseract-ocr time")
    os.environ["OMP_THREAD_LIMIT"] = "1"

    measured_on = machine(args.build / "ocr")
    for name in args.rows or ROWS:
        with tempfile.TemporaryDirectory() as scratch:
            context = Context(args.build, args.corpus, args.sets, args.limit, Path(scratch))
            text = f"{ROWS[name](context).markdown()}\n{measured_on}"
        print(text, flush=True)
        if args.write:
            write_section(args.write, name, text)


if __name__ == "__main__":
    main()
