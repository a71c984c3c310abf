"""Reading order and output formats, from an image to the finished file."""

import json
import os
import pty
import re
import shutil
import subprocess

import pytest
from conftest import ROOT
from documents import alto_words, hocr_words, page_words, pdf_sizes, pdf_words, tool, tsv_words
from PIL import Image, ImageChops, ImageDraw, ImageOps, ImageStat

CASES = ROOT / "test-images" / "cases"
TEXT = 'Café <b> & "tea" (two)\nfor the naïve guest'


def truth(name):
    return (CASES / f"{name}.gt.txt").read_text()


def rows(text):
    return [row for row in text.splitlines() if row]


@pytest.mark.parametrize("name", ["two-columns", "receipt-rows", "ruled-table", "dialog-buttons"])
@pytest.mark.parametrize("degrees", [0, -7])
def test_cases_come_in_order(ocr, tmp_path, name, degrees):
    image = Image.open(CASES / f"{name}.png").convert("RGB")
    image.rotate(degrees, Image.BICUBIC, True, fillcolor="white").save(tmp_path / "case.png")
    # Each row's first letters and number of words: other tests see to the spelling.
    shapes = [
        [(row[:2], len(row.split())) for row in rows(text)]
        for text in (ocr(tmp_path / "case.png").stdout, truth(name))
    ]
    assert shapes[0] == shapes[1]


def test_layout_keeps_indents(ocr):
    assert ocr("-f", "layout", CASES / "indented-code.png").stdout == truth("indented-code")


def test_layout_keeps_columns(ocr):
    table = ocr("-f", "layout", CASES / "ruled-table.png").stdout.splitlines()
    starts = {tuple(gap.end() for gap in re.finditer("  +", row)) for row in table}
    assert len(table) == 4 and [len(columns) for columns in starts] == [2]


def test_formats_agree(ocr, render, tmp_path):
    scan = tmp_path / "scan.png"
    render(TEXT).save(scan, dpi=(150, 150))
    words = page_words(json.loads(ocr("--json", scan).stdout))
    assert [text for text, _ in words] == TEXT.split()
    for suffix, read in ("tsv", tsv_words), ("hocr", hocr_words), ("xml", alto_words):
        ocr(scan, "-o", tmp_path / f"out.{suffix}")
        assert read((tmp_path / f"out.{suffix}").read_bytes()) == words
    ocr(scan, "-o", tmp_path / "out.pdf")
    found = pdf_words(tmp_path / "out.pdf", dpi=150)
    assert found == [(text, pytest.approx(box, abs=3)) for text, box in words]


@pytest.fixture
def picture():
    """Something that looks different under every turn and flip."""
    image = Image.new("RGB", (101, 60), "white")
    ImageDraw.Draw(image).rectangle((0, 0, 39, 23), "#c02020")
    ImageDraw.Draw(image).rectangle((64, 0, 100, 15), "#202080")
    return image


def assert_pdf_shows(ocr, source, dpi=300):
    pdf = source.with_suffix(".pdf")
    ocr(source, "-o", pdf)
    tool("qpdf", "--check", pdf)
    wanted = ImageOps.exif_transpose(Image.open(source)).convert("RGB")
    assert pdf_sizes(pdf) == [pytest.approx([72 * side / dpi for side in wanted.size])]
    tool("pdftoppm", "-r", 4 * dpi, "-singlefile", pdf, source.with_name("seen"))
    seen = Image.open(source.with_name("seen.ppm")).resize(wanted.size, Image.BOX)
    assert max(ImageStat.Stat(ImageChops.difference(seen, wanted)).mean) < 12
    return pdf


@pytest.mark.parametrize(
    ("mode", "orientation"), [("L", 1), ("CMYK", 1), *(("RGB", n) for n in range(1, 9))]
)
def test_pdf_passes_jpeg_through(ocr, picture, tmp_path, mode, orientation):
    source, exif = tmp_path / "in.jpg", Image.Exif()
    exif[0x0112] = orientation
    picture.convert(mode).save(source, exif=exif, dpi=(100, 100), progressive=orientation == 2)
    assert source.read_bytes() in assert_pdf_shows(ocr, source, dpi=100).read_bytes()


@pytest.mark.parametrize("mode", ["1", "L", "RGB"])
def test_pdf_keeps_other_images_exactly(ocr, picture, tmp_path, mode):
    image = picture.convert(mode, dither=Image.Dither.NONE)
    image.save(tmp_path / "in.png")
    tool("pdfimages", "-png", assert_pdf_shows(ocr, tmp_path / "in.png"), tmp_path / "back")
    back = Image.open(tmp_path / "back-000.png")
    assert (back.mode, back.tobytes()) == (mode, image.tobytes())


def test_pdf_of_many_inputs_survives_a_bad_one(ocr, render, tmp_path):
    render("first sheet").save(tmp_path / "a.png")
    (tmp_path / "b.png").write_bytes((tmp_path / "a.png").read_bytes()[:60])
    render("second sheet").save(tmp_path / "c.jpg")
    done = ocr("-f", "pdf", "a.png", "b.png", "c.jpg", cwd=tmp_path, text=False, status=1)
    (tmp_path / "out.pdf").write_bytes(done.stdout)
    tool("qpdf", "--check", tmp_path / "out.pdf")
    assert tool("pdftotext", tmp_path / "out.pdf", "-") == "first sheet\n\n\fsecond sheet\n\n\f"


@pytest.mark.parametrize("kind", ["pdf", "png"])
def test_binary_formats_stay_off_a_terminal(ocr, kind):
    ours, terminal = pty.openpty()
    done = ocr("-f", kind, CASES / "receipt-rows.png", stdout=terminal, status=2)
    os.close(ours)
    os.close(terminal)
    assert "terminal" in done.stderr


def test_the_recipes_in_the_manual(ocr_path, render, tmp_path):
    (tmp_path / "scans").mkdir()
    render("Your Invoice is due").save(tmp_path / "scans" / "a.png")
    render("invoiced today").save(tmp_path / "scans" / "b.png")
    (tmp_path / "scans" / "c.png").write_bytes(b"")
    shutil.copy(CASES / "ruled-table.png", tmp_path / "table.png")
    manual = (ROOT / "docs" / "formats.md").read_text()
    environment = os.environ | {"PATH": f"{ocr_path.parent}{os.pathsep}{os.environ['PATH']}"}

    def run(recipe):
        recipe = recipe.replace("< 0.9", "< 2")  # so that every word is listed
        output = subprocess.check_output(recipe, shell=True, cwd=tmp_path, env=environment)
        return rows(output.decode())

    column, text, doubts, files, table, failed = map(
        run, re.findall(r"(?m)^    (ocr .*\|.*)", manual)
    )
    assert column == [row.split()[-1] for row in rows(truth("ruled-table"))[1:]]
    assert text == ["Your Invoice is due", "invoiced today"]
    assert len(doubts) == 6 and re.fullmatch(r"scans/a.png\tYour\t[\d.]+(\t\d+){4}", doubts[0])
    assert files == ["scans/a.png"]
    assert table[2] == '"Oat milk","7","-28.43"'
    assert len(failed) == 1 and failed[0].startswith("scans/c.png: ")
