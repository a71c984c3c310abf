"""Inputs that cannot be read, and those past a limit."""

import io
import json
import os
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from PIL import Image

pytestmark = pytest.mark.usefixtures("in_tmp")


def failure(ocr, name, *arguments, **options):
    """The error record, once the message on stderr is seen to agree with it."""
    done = ocr("--json", name, *arguments, status=1, **options)
    record = json.loads(done.stdout)
    assert (record["file"], record["text"], record["lines"]) == (name, "", [])
    said = done.stderr.replace(" (see --max-pixels)", "")
    assert said == f"ocr: {name}: {record['error']['message']}\n"
    return record["error"]["code"], record["error"]["message"]


def png_header(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    checksum = struct.pack(">I", zlib.crc32(header))
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + checksum + b"\0\0\0\1IDATx"


def tiff(pages, width=1, height=1):
    tags = [(256, width), (257, height), (258, 8), (262, 1), (273, 0), (278, height), (279, 1)]
    entries = struct.pack("<H", 7) + b"".join(struct.pack("<HHII", t, 4, 1, v) for t, v in tags)
    size = len(entries) + 4
    following = [8 + size * i for i in range(1, pages)] + [0]
    return b"II*\0\x08\0\0\0" + b"".join(entries + struct.pack("<I", at) for at in following)


def jpeg(size=None, extra_scans=0):
    Image.new("L", (16, 16)).save(buffer := io.BytesIO(), "JPEG", progressive=True)
    data = buffer.getvalue()
    if size:
        at = data.index(b"\xff\xc2") + 5
        data = data[:at] + struct.pack(">HH", size, size) + data[at + 4 :]
    return data[:-2] + data[data.rindex(b"\xff\xda") : -2] * extra_scans + data[-2:]


def pdf(side, count=1):
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        f"2 0 obj<</Type/Pages/Count {count}/Kids[3 0 R]>>endobj\n"
        f"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 {side} {side}]>>endobj\n"
        f"{count + 3} 0 obj 0 endobj\ntrailer<</Root 1 0 R>>\n"
    ).encode()


BMP = b"BM" + struct.pack("<IIIIiiHH", 0, 0, 54, 40, 30000, 30000, 1, 24) + bytes(24)
WEBP = b"RIFF\x16\0\0\0WEBPVP8X\x0a\0\0\0" + bytes(4) + (29999).to_bytes(3, "little") * 2
J2K = b"\xff\x4f\xff\x51" + struct.pack(">HHII", 41, 0, 30000, 30000) + bytes(30)
# A height of 18 bits, a ratio of 1:1, and defaults for the rest.
JXL = b"\xff\x0a" + (2 << 1 | 29999 << 3 | 1 << 21 | 3 << 24).to_bytes(40, "little")
CASES = {
    "empty": (b"", "corrupt", "empty"),
    "note": (b"BMW parts list, P1 and P2\n", "unsupported", "not an image"),
    "short-jpeg-2000": (b"\0\0\0\x0cjP  \r\n\x87\n", "corrupt", "damaged JPEG 2000"),
    "photoshop": (b"8BPS\0\1", "unsupported", "is not supported; convert it"),
    "svg": (b"<?xml version='1.0'?><svg/>", "unsupported", "SVG"),
    "web-page": (b"<!doctype html><html><svg/>", "unsupported", "web page"),
    "video": (b"\0\0\0\x10ftypisom\0\0\0\0", "unsupported", "video"),
    "raw": (tiff(1)[:4] + b"\x0c\0\0\0CR\2\0" + tiff(1)[8:], "unsupported", "camera raw"),
    "short-png": (png_header(9, 9), "corrupt", "PNG data ends early"),
    "broken-pdf": (b"%PDF-1.4\nnothing more", "corrupt", "damaged PDF"),
    "huge-png": (png_header(30000, 30000), "limit", "30000x30000; the limit is 400000000"),
    "long-png": (png_header(2000000, 1), "limit", "a side"),
    "huge-jpeg": (jpeg(size=30000), "limit", "30000x30000"),
    "huge-tiff": (tiff(1, 30000, 30000), "limit", "30000x30000"),
    "huge-bmp": (BMP, "limit", "30000x30000"),
    "huge-gif": (b"GIF89a" + struct.pack("<HH", 30000, 30000), "limit", "30000x30000"),
    "huge-pnm": (b"P5 30000 30000 255\n", "limit", "30000x30000"),
    "huge-webp": (WEBP, "limit", "30000x30000"),
    "huge-jpeg-2000": (J2K, "limit", "30000x30000"),
    "huge-jpeg-xl": (JXL, "limit", "30000x30000"),
    "huge-pdf": (pdf(7200), "limit", "30000x30000"),
    "jpeg-scans": (jpeg(extra_scans=100), "limit", "100 scans"),
    "tiff-pages": (tiff(20001), "limit", "20000 pages"),
    "pdf-pages": (pdf(72, 20001), "limit", "20000 pages"),
}


@pytest.mark.parametrize("name", CASES)
def test_the_cause_is_named(ocr, name):
    data, code, words = CASES[name]
    Path(name).write_bytes(data)
    got_code, message = failure(ocr, name)
    assert got_code == code and words in message


def test_a_missing_file(ocr):
    assert failure(ocr, "gone.png") == ("io", "No such file or directory")


def test_a_huge_file_is_refused_unread(ocr, put):
    os.truncate(put("a.png"), 5 << 30)
    assert failure(ocr, "a.png") == ("limit", "the file has 5.0 GiB; the limit is 4 GiB")


def test_an_endless_stream_that_is_no_image(ocr):
    assert failure(ocr, "/dev/zero")[0] == "unsupported"


def test_max_pixels_is_exact(ocr):
    Image.new("L", (40, 25), 255).save("a.png")
    assert ocr("a.png", "--max-pixels", "1e3").stdout == ""
    assert failure(ocr, "a.png", "--max-pixels", "999")[0] == "limit"


def test_a_locked_pdf(ocr, put):
    put("open.pdf", format="PDF")
    # Pillow 13.1 counts one object too few in the trailer, and qpdf warns of that.
    lock = ["--warning-exit-0", "--encrypt", "secret", "owner", "256", "--"]
    subprocess.check_call(["qpdf", *lock, "open.pdf", "a.pdf"])
    code, message = failure(ocr, "a.pdf")
    assert code == "unsupported" and "password" in message and "qpdf --decrypt" in message


def test_without_poppler(ocr):
    Path("a.pdf").write_bytes(pdf(72))
    code, message = failure(ocr, "a.pdf", env={"PATH": os.getcwd()})
    assert code == "unsupported" and "poppler-utils" in message


@pytest.mark.parametrize(
    ("kind", "files", "package"),
    [
        ("TIFF", ["libtiff.so.6"], "libtiff6"),
        ("WEBP", ["libwebp.so.7"], "libwebp7"),
        ("JPEG2000", ["libopenjp2.so.7"], "libopenjp2-7"),
    ],
)
def test_without_an_optional_library(ocr, put, kind, files, package):
    for file in files:
        Path(file).touch()
    broken = {"LD_LIBRARY_PATH": os.getcwd()}
    put("a", format=kind)
    code, message = failure(ocr, "a", env=broken)
    assert code == "unsupported" and f"install the package {package}" in message
    assert ocr(put("a.png"), env=broken).stdout == "Sample text\n"


def test_the_pages_before_the_damage_are_read(ocr, put):
    data = put("a.tif", "First page", "Second page", format="TIFF").read_bytes()
    with Image.open("a.tif") as image:
        Path("a.tif").write_bytes(data[: image.tag_v2.next + 5])
    done = ocr("a.tif", status=1)
    assert done.stdout == "First page\n"
    assert done.stderr.startswith("ocr: a.tif: page 2: damaged TIFF")


def large_tiff(path, pages):
    """Too large to be read whole, by a tail that takes no room on disk."""
    Path(path).write_bytes(tiff(pages))
    os.truncate(path, 40 << 20)


def test_a_large_tiff_is_read_by_the_page(ocr, put):
    os.truncate(put("a.tif", "First page", "Second page", format="TIFF"), 3 << 30)
    assert ocr("a.tif").stdout.split() == ["First", "page", "Second", "page"]


def test_a_large_image_is_read_or_refused_by_its_header(ocr, put):
    os.truncate(put("a.png"), 40 << 20)
    assert ocr("a.png").stdout == "Sample text\n"
    Path("b.pgm").write_bytes(b"P5 60000 60000 255\n")
    os.truncate("b.pgm", 3_600_000_019)
    assert failure(ocr, "b.pgm")[0] == "limit"


def test_a_file_that_is_overwritten_while_it_is_read_fails_alone(ocr_path, put):
    large_tiff("a.tif", 1500)  # its records fill the pipe, so ocr must wait half way
    command = [ocr_path, "--json", "-t1", "a.tif", put("b.png")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        assert "error" not in json.loads(child.stdout.readline())
        Path("a.tif").write_bytes(b"gone")
        *_, lost, other = map(json.loads, child.stdout)
    assert child.returncode == 1 and other["text"].strip() == "Sample text"
    assert lost["error"] == {
        "code": "io",
        "message": "the file was changed while it was being read",
    }


def test_a_message_stays_on_one_line(ocr):
    assert ocr("a\n\033[2J.png", status=1).stderr.startswith("ocr: a\\x0a\\x1b[2J.png: No such")
