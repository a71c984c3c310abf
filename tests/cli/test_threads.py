"""The result does not depend on the threads. `make tsan-test` runs this under ThreadSanitizer."""

import json
from pathlib import Path

import pytest


@pytest.fixture
def mixed(in_tmp, put):
    put("in/00.png", "\n".join(f"A slow first page, line {i}" for i in range(8)))
    for i, kind in enumerate(["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "PDF"], 1):
        put(f"in/{i:02}", f"File {i}", format=kind, resolution=300)
    put("in/20.tif", *[f"Page {i}" for i in range(5)], format="TIFF")
    # More quick failures than fit between the threads and the output.
    for i in range(80):
        Path(f"in/00_{i:02}.png").touch()


@pytest.mark.parametrize("format", ["json", "pdf"])
def test_the_same_bytes_at_any_thread_count(ocr, mixed, format):
    one, four = (ocr("in", "-f", format, "-t", n, status=1, text=False) for n in (1, 4))
    assert (one.stdout, one.stderr) == (four.stdout, four.stderr)
    assert len(one.stdout) > 5000 and one.stderr.count("\n") == 80


def test_a_page_reads_the_same_alone(ocr, mixed):
    listing = "in/01\nin/00.png\nin/20.tif\n"
    together = ocr("--json", "-t", 3, "--files-from", "-", input=listing).stdout.splitlines()
    ocr("--json", "-t", 3, "-O", "out", "in/00.png", "in/20.tif")
    assert ocr("--json", "-t", 3, "in/00.png").stdout.splitlines() == together[1:2]
    assert Path("out/in/20.tif.json").read_text().splitlines() == together[2:]
    assert len(json.loads(together[1])["lines"]) == 8


def test_eight_threads_share_an_engine_and_its_documents(host, ocr, in_tmp, put):
    put("a.png", "One image")
    put("b.tif", "First", "Second", format="TIFF")
    put("c.pdf", "A scan", format="PDF", resolution=300)
    files = "a.png", "b.tif", "c.pdf"
    assert host("threads", *files) == ocr("--json", *files, text=False).stdout * 8
