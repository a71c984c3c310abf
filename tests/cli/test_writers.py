"""The output formats, on made-up pages: no model is involved."""

import io
import json
import math
import subprocess
import sys
import xml.etree.ElementTree as ET
from functools import partial
from pathlib import Path

import pytest
from documents import (
    ALTO,
    alto_words,
    hocr_elements,
    hocr_words,
    make_page,
    page_words,
    pdf_sizes,
    pdf_words,
    tool,
    tsv_words,
)
from drawn import write_pages
from PIL import Image

RECEIPT = [
    (300, 300, "Corner shop"),
    (300, 420, "Oat milk"),
    (800, 420, "1.56"),
    (300, 460, "Apples"),
    (784, 460, "12.87"),
]
AWKWARD = [
    (300, 300, '<b> a&b &amp; ]]> <!-- "q" it\'s'),
    (300, 340, "(a) )( \\n C:\\dir\\ %s %PDF endstream"),
    (300, 380, "Žluťoučký Größe łódź İı €5 “ok”"),
    (300, 420, "漢字 𠮷野家 Привет"),
    (300, 460, "1 2 3"),
]
HOSTILE_NAME = "a <b>&'\";\\\t\n\x1b\uffff bbox 1 2 3 4.png"


@pytest.fixture
def write(ocr_path):
    return partial(write_pages, ocr_path)


@pytest.fixture
def write_pdf(write, tmp_path):
    def run(*pages):
        path = tmp_path / "out.pdf"
        path.write_bytes(write("pdf", *pages))
        tool("qpdf", "--check", path)
        return path

    return run


def test_text_has_rows_blocks_and_form_feeds(write):
    page, text = make_page(RECEIPT), "Corner shop\n\nOat milk 1.56\nApples 12.87\n"
    assert write("text", page, make_page([]), page).decode() == f"{text}\f\n\f\n{text}"
    assert write("text", make_page([])) == b""


def test_json_record(write):
    assert write("json", make_page([(10, 8, "Total")], pages=1, dpi=[299.9994, 150])) == (
        b'{"file":"page.png","page":1,"pages":1,"last":true,'
        b'"width":1200,"height":1200,"dpi":[300,150],"rotation":0,'
        b'"text":"Total","lines":[{"text":"Total","confidence":0.875,"block":0,"row":0,'
        b'"script":"Latn","source":"ocr",'
        b'"box":[10,8,90,40],"quad":[[10,8],[90,8],[90,40],[10,40]],'
        b'"words":[{"text":"Total","confidence":0.875,'
        b'"box":[10,8,90,40],"quad":[[10,8],[90,8],[90,40],[10,40]]}]}],'
        b'"blocks":[{"kind":"paragraph","box":[10,8,90,40]}]}\n'
    )


def test_json_keeps_any_file_name(write):
    page = make_page([], file=HOSTILE_NAME + "\udcff\udcc0\udcaf\udced\udca0\udc80é")
    assert json.loads(write("json", page))["file"] == HOSTILE_NAME + "\ufffd" * 6 + "é"


def test_layout_aligns_narrow_type_and_figures(write):
    page = make_page(RECEIPT[1:] + [(300, 500, "x" * 29), (768, 500, "100.00")])
    squeezed = page["lines"][-2]
    squeezed["text"] = squeezed["words"][0]["text"] = "i" * 40
    page["lines"][0]["words"][1]["text"], page["lines"][0]["text"] = "mm", "Oat mm"
    rows = write("layout", page).decode().splitlines()
    assert [row.split()[-1] for row in rows] == ["1.56", "12.87", "100.00"]
    assert len({len(row) for row in rows}) == 1


@pytest.mark.parametrize(
    ("kind", "read"), [("tsv", tsv_words), ("hocr", hocr_words), ("alto", alto_words)]
)
@pytest.mark.parametrize("rotation", [0, 90])
def test_text_stays_text(write, kind, read, rotation):
    page = make_page(AWKWARD, rotation=rotation, file=HOSTILE_NAME + "\udcff")
    assert read(write(kind, page, page)) == 2 * page_words(page)


@pytest.mark.parametrize(
    ("kind", "read"), [("tsv", tsv_words), ("hocr", hocr_words), ("alto", alto_words)]
)
def test_boxes_stay_inside_the_image(write, kind, read):
    page = make_page([(-8, -4, "in"), (1190, 1180, "out"), (1300, 1300, "gone")])
    boxes = [box for _, box in read(write(kind, page))]
    assert boxes == [[0, 0, 24, 28], [1190, 1180, 1200, 1200], [1199, 1199, 1200, 1200]]


def test_tsv_levels(write):
    pages = make_page(RECEIPT[:3]), make_page([], page=3), make_page([])
    wanted = """
        level,page_num,block_num,par_num,line_num,word_num,left,top,width,height,conf,text
        1,1,0,0,0,0,0,0,1200,1200,-1,
        2,1,1,0,0,0,300,300,176,32,-1,
        3,1,1,1,0,0,300,300,176,32,-1,
        4,1,1,1,1,0,300,300,176,32,-1,
        5,1,1,1,1,1,300,300,96,32,87.50,Corner
        5,1,1,1,1,2,412,300,64,32,87.50,shop
        2,1,2,0,0,0,300,420,564,32,-1,
        3,1,2,1,0,0,300,420,564,32,-1,
        4,1,2,1,1,0,300,420,564,32,-1,
        5,1,2,1,1,1,300,420,48,32,87.50,Oat
        5,1,2,1,1,2,364,420,64,32,87.50,milk
        5,1,2,1,1,3,800,420,64,32,87.50,1.56
        1,3,0,0,0,0,0,0,1200,1200,-1,
        1,4,0,0,0,0,0,0,1200,1200,-1,
        """
    rows = write("tsv", *pages).decode().splitlines()
    assert [row.split("\t") for row in rows] == [row.split(",") for row in wanted.split()]


def test_hocr_passes_hocr_check(write, tmp_path):
    path = tmp_path / "page.hocr"
    path.write_bytes(write("hocr", make_page(RECEIPT + [(300, 600, "<é>")], file=HOSTILE_NAME)))
    checker = Path(sys.executable).with_name("hocr-check")
    done = subprocess.run([checker, path], capture_output=True, text=True, check=True)
    assert "mostly_nonoverlapping/carea" in done.stderr and "not ok" not in done.stderr


def test_hocr_directions(write):
    def first(kind, **setting):
        return hocr_elements(write("hocr", make_page(RECEIPT, **setting)), kind)[0]

    assert first("ocr_page", dpi=[200, 100])[1]["scan_res"] == "200 100"
    assert first("ocr_line")[1]["baseline"] == "0 -7"
    assert first("ocr_line", skew=3)[1]["baseline"] == "0.0524 -16"
    assert first("ocr_line", rotation=90)[1]["textangle"] == "90"
    assert first("ocr_par", leftward=True)[0].get("dir") == "rtl"


def test_alto_structure(write):
    root = ET.fromstring(write("alto", make_page(RECEIPT), make_page(RECEIPT)))
    ids = [element.get("ID") for element in root.iterfind(".//*[@ID]")]
    assert len(ids) == len(set(ids))
    assert [page.get("PHYSICAL_IMG_NR") for page in root.iter(ALTO + "Page")] == ["1", "2"]
    row = list(root.iter(ALTO + "TextLine"))[1]
    assert [part.tag.removeprefix(ALTO) for part in row] == ["String", "SP"] * 2 + ["String"]
    assert row.get("BASELINE") == "300,445 864,445"


@pytest.mark.parametrize(
    ("rotation", "skew"), [(0, 0), (90, 0), (180, 0), (270, 0), (0, 2), (0, -4), (0, 15), (90, -30)]
)
def test_pdf_text_sits_on_the_words(write_pdf, rotation, skew):
    page = make_page(AWKWARD, rotation=rotation, skew=skew)
    path = write_pdf(page)
    found, wanted = sorted(pdf_words(path)), sorted(page_words(page))
    assert [text for text, _ in found] == [text for text, _ in wanted]
    for (text, box), (_, own) in zip(found, wanted, strict=True):
        # Poppler's box is as high as the word's first letter, however far the word climbs.
        slack = 1 + (16 * len(text) + 32) * abs(math.sin(math.radians(skew)))
        assert box == pytest.approx(own, abs=slack), text
    if abs(skew) < 3:
        assert tool("pdftotext", path, "-").split() == " ".join(c[2] for c in AWKWARD).split()


def test_pdf_keeps_the_space_between_touching_words(write_pdf):
    page = make_page([(300, 300, "one two")])
    for corner in 1, 2:
        page["lines"][0]["words"][0]["quad"][corner][0] += 16
    assert tool("pdftotext", write_pdf(page), "-").split() == ["one", "two"]


def test_pdf_right_to_left(write_pdf):
    text = tool(
        "pdftotext", write_pdf(make_page([(300, 300, "שלום עולם יפה")], leftward=True)), "-"
    )
    assert text.strip("\u202b\u202c\n\f") == "שלום עולם יפה"


def test_pdf_pages_have_their_physical_size(write_pdf):
    dpis = [150, 150], [299.9994, 299.9994], [200, 100], [0, 0]
    path = write_pdf(*(make_page(RECEIPT, dpi=dpi) for dpi in dpis))
    assert pdf_sizes(path) == [(576, 576), (288, 288), (432, 864), (288, 288)]


def test_pdf_text_is_invisible(write_pdf, tmp_path):
    tool("pdftoppm", "-gray", "-singlefile", write_pdf(make_page(AWKWARD)), tmp_path / "seen")
    assert Image.open(tmp_path / "seen.pgm").getextrema() == (255, 255)


def test_png_outlines_words_and_lines(write):
    page = make_page(RECEIPT)
    picture = Image.open(io.BytesIO(write("png", page)))
    assert picture.size == (1200, 1200)
    colours = [picture.getpixel((340, y)) for y in (298, 300, 315)]
    assert colours == [(0, 90, 255), (255, 150, 0), (255, 255, 255)]
    assert b"one page" in write("png", page, page, status=1)
