"""Labels that are turned on an upright page."""

import json

import pytest
from conftest import write
from PIL import Image

STALLS = "Harbour Meadow Ticket Engine Forest Basket Candle Window Market Winter"
COUNTRIES = "UK Italy Japan Korea Peru USA Norway Chile Canada India Mali Spain"
YEARS = " ".join(map(str, range(1992, 2004)))
SCALE = [str(n) for n in range(0, 101, 20)]


def chart(labels, angle, size):
    image = Image.new("L", (800, 500), 255)
    write(image, (400, 20), "Sales by stall", 24, anchor="mt")
    for row, figure in enumerate(SCALE):
        write(image, (70, 350 - 55 * row), figure, 16, anchor="rm")
    for column, word in enumerate(labels):
        write(label := Image.new("L", (240, 240)), (120, 120), word, size, ink=255, anchor="rm")
        image.paste(0, (660 * column // len(labels), 240), label.rotate(angle, Image.BICUBIC))
    return image


def check(read, labels, angle, size):
    page = json.loads(read(chart(labels.split(), angle, size), "--json"))
    assert page["rotation"] == 0
    assert sorted(page["text"].split()) == sorted(["Sales", "by", "stall", *SCALE, *labels.split()])


@pytest.mark.parametrize("angle", [60, 90])
def test_a_chart_whose_turned_labels_are_most_of_its_text(read, angle):
    check(read, STALLS, angle, 18)


@pytest.mark.parametrize("size", [14, 17, 22])
@pytest.mark.parametrize("labels", [COUNTRIES, YEARS], ids=["countries", "years"])
def test_short_turned_labels_vouch_for_each_other(read, labels, size):
    check(read, labels, 90, size)
