"""PDFs as browsers and spreadsheets print them: bullets and boxes are paths, the margins are
narrow, and cells may nearly touch."""

import json
import math

import pytest
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = 612, 792
PROSE = [
    "The ferry left the harbour at dawn with the mail and two crates of lemons",
    "for the islands to the west, and did not come back until the tide had turned",
    "and the last of the fishing boats had been tied up for the night.",
]


@pytest.fixture
def page(tmp_path):
    canvas = Canvas(str(tmp_path / "page.pdf"), (WIDTH, HEIGHT))
    canvas.setFont("Helvetica", 11)
    return canvas


@pytest.fixture
def printed(ocr, page, tmp_path):
    def run(form, *flags):
        page.save()
        return ocr("-f", form, *flags, tmp_path / "page.pdf").stdout

    return run


def put(page, top, rows, left=50):
    for i, row in enumerate(rows):
        page.drawString(left, HEIGHT - top - 13 * i, row)


def kinds(output):
    return [block["kind"] for block in json.loads(output)["blocks"]]


def test_discs_rings_and_squares_are_bullets(page, printed):
    put(page, 100, PROSE)
    for i, (depth, text) in enumerate([(0, "Mail"), (1, "Letters"), (2, "By air"), (0, "Lemons")]):
        x, y = 70 + 30 * depth, HEIGHT - 150 - 13 * i
        if depth == 2:
            page.rect(x - 2, y + 2, 4, 4, stroke=0, fill=1)
        else:
            page.circle(x, y + 4, 2, stroke=depth, fill=1 - depth)
        page.drawString(x + 10, y, text)
    assert printed("md").endswith("\n\n- Mail\n  - Letters\n    - By air\n- Lemons\n")


def test_the_dots_of_a_border_are_no_bullets(page, printed):
    put(page, 100, PROSE)
    for y in range(90, 130, 4):
        page.circle(42, HEIGHT - y, 1, stroke=0, fill=1)
    assert kinds(printed("json")) == ["paragraph"]


def test_text_may_nearly_touch_the_date_and_the_address(page, printed):
    put(page, 38, PROSE)
    put(page, 732, PROSE)
    page.setFont("Helvetica", 8)
    for top, left, right in (23, "1/4/27, 11:36 AM", "Ferries"), (774, "example.org/ferry", "1/2"):
        put(page, top, [left], 24)
        put(page, top, [right], 550)
    assert kinds(printed("json")) == ["header", "paragraph", "paragraph", "footer"]


def test_a_box_with_corners_of_four_curves_is_no_picture(page, printed):
    put(page, 100, PROSE)
    path, radius = page.beginPath(), 4
    for quarter, (x, y) in enumerate([(550, 640), (50, 640), (50, 580), (550, 580)]):
        for step in range(5):
            angle = math.pi / 2 * (quarter + step / 4)
            to = x + radius * math.cos(angle), y + radius * math.sin(angle)
            (path.lineTo if quarter or step else path.moveTo)(*to)
    path.close()
    page.setFillGray(0.93)
    page.drawPath(path, stroke=0, fill=1)
    page.setFillGray(0)
    page.setFont("Courier", 10)
    put(page, 170, ["def sail():", "    return tide()"], 56)
    assert printed("md").endswith("```\ndef sail():\n    return tide()\n```\n")


def test_a_term_is_parted_from_its_indented_definition(page, printed):
    put(page, 100, ["Morning crossing"])
    put(page, 113, PROSE, 80)
    assert printed("md").lstrip("# ") == f"Morning crossing\n\n{' '.join(PROSE)}\n"


def test_a_heading_may_end_a_page(page, printed):
    put(page, 600, PROSE)
    page.setFont("Helvetica-Bold", 14)
    put(page, 670, ["Winter timetable"])
    assert kinds(printed("json")) == ["paragraph", "heading"]


def test_shaded_words_in_a_paragraph_make_no_table(page, printed):
    rows = [
        ("This ferry needs the help of", "the_crane", 286, "and gives support to the"),
        ("", "Island Mail Protocol version 1.3", 260, "(from here on IMP)."),
    ]
    for y, (before, code, right, after) in zip((690, 676), rows, strict=True):
        left = right - 6 * len(code)
        page.setFillGray(0.9)
        page.roundRect(left - 4, y - 4, right - left + 8, 14, 2, stroke=0, fill=1)
        page.setFillGray(0)
        page.setFont("Helvetica", 11)
        page.drawRightString(left - 7, y, before)
        page.drawString(right + 7, y, after)
        page.setFont("Courier", 10)
        page.drawString(left, y, code)
    assert kinds(printed("json")) == ["paragraph"]


SHEET = [
    ["Stock", "Sold", "Price", "Item"],
    *([str(7 * n + 90), str(3 * n), f"{n}9.50", "Oat milk"] for n in range(1, 6)),
    ["12", "4", "3.25", "Butter"],
]


def put_cells(page, rows):
    """Without rules. Numbers are flush right, and all other text is flush left."""
    for i, row in enumerate(rows):
        for column, text in enumerate(row):
            if text[0].isdigit():
                page.drawRightString(129 + 80 * column, 700 - 14 * i, text)
            else:
                page.drawString(51.5 + 80 * column, 700 - 14 * i, text)


@pytest.mark.parametrize("own_text", ["auto", "never"])
def test_a_spreadsheets_numbers_stay_under_their_headers(page, printed, own_text):
    put_cells(page, SHEET)
    rows = printed("csv", "--pdf-text", own_text).splitlines()
    assert [row.split(",") for row in rows] == SHEET


def test_a_table_goes_on_without_its_header(page, printed):
    rows = [[row[3], *row[:3]] for row in SHEET]
    put_cells(page, rows)
    page.showPage()
    page.setFont("Helvetica", 11)
    put_cells(page, rows[1:])
    assert [row.split(",") for row in printed("csv").splitlines()] == rows + rows[1:]


def test_a_unit_stays_with_its_number(page, printed):
    page.setFont("Helvetica-Bold", 11)
    page.drawString(50, 700, "Item")
    page.drawRightString(230, 700, "Weight")
    page.setFont("Helvetica", 11)
    rows = [("Oats", "12.5 kg"), ("Butter", "3.0 kg"), ("Rye", "140.0 kg"), ("Salt", "0.5 kg")]
    for i, (item, weight) in enumerate(rows):
        page.drawString(50, 686 - 14 * i, item)
        page.drawRightString(230, 686 - 14 * i, weight)
    assert printed("csv").splitlines() == ["Item,Weight", *map(",".join, rows)]
