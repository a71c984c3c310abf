"""Display formulas, which do not lie on one line. What is not printed must be reported."""

import json

import pytest
from conftest import SERIF, write
from PIL import Image, ImageDraw, ImageFont

PROSE = [
    "The weights are then found from the residuals of the first fit, so that",
    "where the sum runs over all of the samples that were taken in the field.",
]
# A string stands on the line, and a triple is a sign with what is over and under it.
FORMULAS = [
    ["ψ = ", ("∑", "n", "i=1"), "ξ", ("", "∂ψ", "∂ξ"), ("∏", "m", "j≤i"), "ζθ", ("", "σ̂", "√n")],
    ["φ(ξ) = ", ("∫", "∞", "0"), ("", "θ̂", "ξ+ζ"), "ψ", ("", "∂η", "∂θ̂"), ("∑", "ν", "k"), "ϑ"],
]


def page_with(formula, size):
    image, x, y = Image.new("L", (42 * size, 11 * size), 255), 10 * size, 5.5 * size
    for row, text in zip((1, 9), PROSE, strict=True):
        write(image, (size, row * size), text, size, SERIF)
    for part in formula:
        sign, over, under = (part, "", "") if isinstance(part, str) else part
        width = ImageFont.truetype(SERIF, size).getlength(max(sign, over, under, key=len))
        x += width / 2
        write(image, (x, y), sign, size * (1.5 if over else 1), SERIF, anchor="mm")
        reach, small = (1.2 * size, 0.7 * size) if sign else (0.6 * size, size)
        write(image, (x, y - reach), over, small, SERIF, anchor="mm")
        write(image, (x, y + reach), under, small, SERIF, anchor="mm")
        if not sign:
            ImageDraw.Draw(image).line((x - width / 2, y, x + width / 2, y), 0)
        x += width / 2 + size / 5
    return image


@pytest.mark.parametrize("size", [20, 28])
@pytest.mark.parametrize("formula", FORMULAS, ids=["sum", "integral"])
def test_a_formula_that_loses_signs_is_reported(read, formula, size):
    page = json.loads(read(page_with(formula, size), "--json"))
    assert all(text in page["text"] for text in PROSE)
    assert {unread["script"] for unread in page["unread"]} == {"Zzzz"}
    for left, top, right, bottom in (unread["box"] for unread in page["unread"]):
        assert 9 * size < left < right < 24 * size and 3 * size < top < bottom < 8 * size


def test_a_plain_equation_is_printed_and_not_reported(read):
    page = json.loads(read(page_with(["y = 2x + 15"], 24), "--json"))
    assert "y = 2x + 15" in page["text"] and "unread" not in page
