"""Asterisks that a word processor has raised above the line are kept and counted."""

import re

import pytest
from conftest import FONT, SERIF
from PIL import Image, ImageDraw, ImageFont

TABLE = """\
Income|0.178*|7.933**|3.696***
Distance|4.576|3.520***|2.773*
Tenure|1.498**|7.825*|8.051
* Significant at ten percent
** Includes staff on loan
*** Not tracked in the north"""


def with_raised_stars(text, font, size):
    """As a browser sets a superscript. A bar begins the next column."""
    image = Image.new("L", (26 * size, 13 * size), 255)
    faces = ImageFont.truetype(font, size), ImageFont.truetype(font, 0.83 * size)
    for row, line in enumerate(text.split("\n")):
        for column, cell in enumerate(line.split("|")):
            x = size * (1 + 6 * column)
            for piece in filter(None, re.split(r"(\*+)", cell)):
                face = faces[raised := "*" in piece]
                foot = size * (2 + 1.7 * row - 0.36 * raised)
                ImageDraw.Draw(image).text((x, foot), piece, 0, face, "ls")
                x += face.getlength(piece)
    return image


@pytest.mark.parametrize("size", [15, 22, 30, 44])
@pytest.mark.parametrize("font", [FONT, SERIF])
def test_significance_levels_and_footnotes_keep_their_stars(read, font, size):
    found = read(with_raised_stars(TABLE, font, size), "-f", "layout")
    assert found.split() == TABLE.replace("|", " ").split()


def test_stars_that_are_not_allowed_stay_out(read):
    found = read(with_raised_stars(TABLE, FONT, 30), "--allow", "0123456789.")
    assert "7.933" in found and "*" not in found


@pytest.mark.parametrize("size", [12, 16, 24, 50])
@pytest.mark.parametrize("font", [FONT, SERIF])
def test_other_raised_signs_are_no_stars(read, render, font, size):
    text = 'a "new" one, ‘in press’ at 20° or 5 m²\nthe “same” as Acme™ says, the boys’ own'
    found = read(render(text, size, font=font))
    assert "press" in found and "*" not in found
