"""Charts, and labels that are turned on an upright page."""

import json
import random

import pytest
from conftest import write
from PIL import Image, ImageDraw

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


@pytest.mark.parametrize("angle", [90, 270])
@pytest.mark.parametrize("size", [16, 23])
@pytest.mark.parametrize("dated", [False, True])
def test_the_turned_labels_of_a_tables_rows_stay_whole(read, dated, size, angle):
    labels = [f"{day}-12-1999" for day in range(13, 21)] if dated else STALLS.split()[:8]
    table = Image.new("L", (24 * size, 68 * size), 255)
    for group, word in enumerate(labels):
        top, label = size * (2 + 8 * group), Image.new("L", (8 * size, 2 * size))
        write(label, (4 * size, size), word, size, ink=255, anchor="mm")
        table.paste(0, (size, top), label.rotate(angle, expand=True))
        ImageDraw.Draw(table).line((size, top, 23 * size, top), 0)
        for row in range(6):
            write(table, (3.3 * size, top + size * (0.1 + 1.3 * row)), "remarks of the day", size)
    assert sorted(read(table).split()) == sorted(labels + 48 * ["remarks", "of", "the", "day"])


@pytest.mark.parametrize(("number", "size"), [("1", 17), ("6", 15), ("7", 17)])
def test_a_plot_does_not_hide_the_pages_number(read, number, size):
    page, chance = Image.new("L", (1240, 1754), 255), random.Random(0)
    for top in range(150, 650, 32):
        write(page, (130, top), "The market sold more baskets than ever before, " * 2, 21)
    for _ in range(900):
        x, y = chance.gauss(620, 170), chance.gauss(1100, 130)
        ImageDraw.Draw(page).line((x, y, chance.gauss(x, 20), chance.gauss(y, 20)), 0)
    write(page, (620, 1650), number, size)
    assert read(page).split()[-1] == number
