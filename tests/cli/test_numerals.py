"""Numbers that stand apart from any word: in discs, and over chapters."""

import re

import pytest
from conftest import FONT, WORDS, write
from PIL import Image, ImageDraw

BADGES = {"disc": (0, None, 255), "ring": (255, 0, 0), "pale": (220, None, 0)}


def badge(page, centre, text, size, kind):
    fill, rim, ink = BADGES[kind]
    x, y = centre
    ImageDraw.Draw(page).ellipse([x - size, y - size, x + size, y + size], fill, rim, 2)
    write(page, centre, text, size, ink=ink, anchor="mm")


@pytest.mark.parametrize("size", [16, 30])
@pytest.mark.parametrize("kind", BADGES)
def test_the_steps_of_a_list_keep_their_numbers_in_discs(read, kind, size):
    page = Image.new("L", (26 * size, 17 * size), 255)
    steps = [f"{n} Open the {word} door first" for n, word in enumerate(WORDS[:5], 1)]
    for row, step in enumerate(steps):
        y = size * (2 + 3 * row)
        badge(page, (2 * size, y), step[0], size, kind)
        write(page, (4 * size, y), step[2:], size, anchor="lm")
    assert read(page, "-f", "layout").split() == " ".join(steps).split()


@pytest.mark.parametrize("kind", BADGES)
def test_numbers_in_discs_that_stand_alone_are_read(read, kind):
    page = Image.new("L", (800, 500), 255)
    write(page, (40, 30), "The parts of the pump are shown below", 22)
    places = {"1": (120, 180), "2": (400, 140), "7": (660, 260), "12": (300, 400)}
    for number, place in places.items():
        badge(page, place, number, 22, kind)
    found = re.sub("[()]", "", read(page)).split()  # a ring may pass for brackets
    assert sorted(word for word in found if not word.isalpha()) == sorted(places)


@pytest.mark.parametrize("numeral", ["I", "II", "III", "IV", "XI"])
def test_a_large_numeral_over_a_chapter_is_read(read, numeral):
    page = Image.new("L", (800, 500), 255)
    serif = FONT.replace("Sans", "Serif")
    write(page, (400, 100), numeral, 72, serif, anchor="mm")
    for row in range(6):
        write(page, (40, 220 + 32 * row), " ".join((WORDS * 2)[row : row + 8]), 20, serif)
    assert read(page).split()[0] == numeral
