"""Signs, cut-out fields, spaced headings and lone numbers, which have no words around them."""

import pytest
from conftest import FONT, write
from PIL import Image, ImageDraw, ImageOps


@pytest.mark.parametrize("word", ["EXIT", "Gate", "Taxi", "Room", "Fax", "B12"])
def test_a_sign_of_one_short_word_may_be_upside_down(read, word):
    sign = Image.new("L", (280, 160), 255)
    write(sign, (40, 40), word, 40)
    assert read(sign.rotate(180)).split() == [word]


@pytest.mark.parametrize("word", ["92", "54", "XT", "RA", "a2", "L7", "eW"])
def test_a_small_field_that_was_cut_out_is_printed_or_reported(ocr, in_tmp, word):
    for size in (11, 12, 14):
        field = Image.new("L", (6 * size, 3 * size), 230)
        write(field, (size, size), word, size, FONT, 40)
        field.save("field.jpg", quality=25)
        result = ocr("field.jpg")
        assert result.stdout.strip() or "not read" in result.stderr


@pytest.mark.parametrize("size", [14, 24, 48, 120])
def test_a_character_that_fills_its_image_is_read(read, size):
    for character in "24589GM":
        cell = Image.new("L", (2 * size, 2 * size), 0)
        write(cell, (size // 2, 0), character, size, FONT, 255)
        cell = ImageOps.invert(ImageOps.expand(cell.crop(cell.getbbox()), 1))
        assert read(cell).split() == [character]


def under_a_heading(heading, size, below="Please keep this paper with your records"):
    page = Image.new("L", (26 * size, 6 * size), 255)
    write(page, (2 * size, size), heading, size)
    write(page, (2 * size, 3 * size), below, size)
    return page


@pytest.mark.parametrize("gap", [2, 3])
@pytest.mark.parametrize("size", [16, 30, 42])
def test_a_letter_spaced_heading_is_whole_and_has_no_zeros(read, gap, size):
    for word in ["REPORT", "NOTICE", "INVOICE", "MEMORANDUM", "POSITION"]:
        text = read(under_a_heading((" " * gap).join(word), size))
        assert "".join(text.split()).startswith(word + "Please")


def test_a_zero_among_a_tables_letters_stays(read):
    table = under_a_heading("    ".join("AB0CD"), 30, "    ".join("47253"))
    assert "".join(read(table).split()) == "AB0CD47253"


@pytest.mark.parametrize("size", range(12, 20))
def test_a_column_of_numbers_in_brackets_is_whole_and_gains_no_point(read, size):
    serif = FONT.replace("Sans", "Serif")
    page = Image.new("L", (30 * size, 14 * size), 255)
    for row, mark in enumerate("345928"):
        write(page, (size, size + 2 * size * row), "of a covered work results from", size, serif)
        write(page, (26 * size, size + 2 * size * row), f"({mark})", size, serif)
    assert [word for word in read(page).split() if "(" in word] == [f"({m})" for m in "345928"]


@pytest.mark.parametrize("size", range(13, 30))
def test_an_axis_keeps_all_its_labels(read, size):
    bold = FONT.replace("Sans", "Sans-Bold")
    chart = Image.new("L", (46 * size, 26 * size), 255)
    write(chart, (10 * size, size), "Visitors by month", size, bold)
    ImageDraw.Draw(chart).line([v * size for v in (8, 3, 8, 22, 42, 22)], 0)
    for i in range(9):
        write(chart, (6.3 * size, (21.4 - 2.2 * i) * size), str(10 * i), size, bold)
        write(chart, ((9.7 + 3.6 * i) * size, 22.7 * size), str(i + 1), size, bold)
    assert set("123456789") <= set(read(chart).split())
