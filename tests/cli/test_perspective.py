"""Pages and signs that were photographed at an angle."""

import io
import json
import math

import numpy as np
import pytest
from conftest import FONT, SERIF, WORDS, write
from PIL import Image, ImageDraw, ImageFont

DESK = 70
ANGLES = [(30, 20), (40, 0), (10, -35), (-25, 25)]  # pitch and yaw, in degrees


def camera(size, pitch, yaw, roll=0):
    """The map from a sheet to its photograph, and that one's size."""
    (width, height), turn = size, np.eye(3)
    for degrees, (a, b) in (roll, (0, 1)), (yaw, (0, 2)), (-pitch, (1, 2)):
        step, angle = np.eye(3), math.radians(degrees)
        step[a, a] = step[b, b] = math.cos(angle)
        step[a, b], step[b, a] = -math.sin(angle), math.sin(angle)
        turn = step @ turn
    distance = 1.3 * max(size)
    matrix = np.diag([distance, distance, 1]) @ np.column_stack([turn[:, :2], (0, 0, distance)])
    matrix = matrix @ [[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]]
    corners = mapped(matrix, [(0, 0), (width, 0), (width, height), (0, height)])
    low, high = corners.min(0) - 40, corners.max(0) + 40
    return [[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1]] @ matrix, tuple(map(int, high - low))


def mapped(matrix, points):
    places = np.column_stack([points, np.ones(len(points))]) @ matrix.T
    return places[:, :2] / places[:, 2:]


def photograph(sheet, *angles):
    matrix, size = camera(sheet.size, *angles)
    inverse = np.linalg.inv(matrix)
    factors = (inverse / inverse[2, 2]).flatten()[:8]
    return sheet.transform(size, Image.PERSPECTIVE, factors, Image.BICUBIC, fillcolor=DESK)


def two_columns():
    """The sheet, and each line with the middle of its first word."""
    sheet, lines = Image.new("L", (1100, 900), 245), {}
    for index in range(36):
        words = [WORDS[(index + k * (1 + index // 10)) % 10].lower() for k in range(4)]
        text, (x, y) = " ".join(words), (60 + 520 * (index // 18), 90 + 42 * (index % 18))
        write(sheet, (x, y), text, 28, SERIF, anchor="lm")
        lines[text] = x + ImageFont.truetype(SERIF, 28).getlength(words[0]) / 2, y
    return sheet, lines


def price_list():
    rows = [["Article", "Supplier", "Stock", "Price"]] + [
        [f"{word} model", f"{WORDS[i - 3]} and Sons", str(417 + 53 * i), f"{12 + 7 * i}.50"]
        for i, word in enumerate(WORDS)
    ]
    sheet, edges = Image.new("L", (1100, 700), 245), (50, 330, 680, 860, 1050)
    for i, row in enumerate(rows):
        for text, left, right in zip(row, edges, edges[1:], strict=False):
            write(sheet, (left + 16, 100 + 50 * i), text, 26, anchor="lm")
            ImageDraw.Draw(sheet).rectangle((left, 75 + 50 * i, right, 125 + 50 * i), outline=0)
    return sheet, rows


@pytest.mark.parametrize("angles", [*ANGLES, (30, 20, 90), (30, -20, 180)])
def test_columns_are_read_in_order_and_words_keep_their_places(read, angles):
    sheet, lines = two_columns()
    page = json.loads(read(photograph(sheet, *angles), "--json"))
    assert [line["text"] for line in page["lines"]] == list(lines)
    found = np.array([np.mean(line["words"][0]["quad"], 0) for line in page["lines"]])
    assert np.abs(found - mapped(camera(sheet.size, *angles)[0], list(lines.values()))).max() < 8


@pytest.mark.parametrize("angles", ANGLES)
def test_a_table_keeps_its_rows_and_its_cells_their_places(read, angles):
    sheet, rows = price_list()
    photo = photograph(sheet, *angles)
    assert [row.split(",") for row in read(photo, "-f", "csv").splitlines()] == rows
    [table] = json.loads(read(photo, "--json"))["blocks"]
    corners = mapped(
        camera(sheet.size, *angles)[0], [(860, 575), (1050, 625), (860, 625), (1050, 575)]
    )
    assert np.allclose(table["cells"][-1]["box"], [*corners.min(0), *corners.max(0)], atol=15)


def test_the_layout_format_has_straight_columns(read):
    sheet, rows = price_list()
    printed = [row for row in read(photograph(sheet, 30, 20), "-f", "layout").splitlines() if row]
    assert len({text.index(row[1]) for text, row in zip(printed, rows, strict=True)}) == 1


def test_a_photograph_in_a_pdf(ocr):
    sheet, rows = price_list()
    photograph(sheet, 30, 20).save(data := io.BytesIO(), "PDF", resolution=120, quality=95)
    printed = ocr("-f", "csv", "-", input=data.getvalue()).stdout
    assert [row.split(",") for row in printed.splitlines()] == rows


def test_a_flat_page_of_italics_is_not_taken_for_a_leaning_one(read):
    sheet, lines = Image.new("L", (700, 500), 255), []
    for i in range(10):
        line = Image.new("L", (640, 44), 255)
        lines.append(" ".join((WORDS * 2)[i : i + 4]))
        write(line, (20, 22), lines[-1], 28, SERIF, anchor="lm")
        sheet.paste(
            line.transform(
                line.size, Image.AFFINE, (1, 0.25, -5, 0, 1, 0), Image.BICUBIC, fillcolor=255
            ),
            (30, 30 + 44 * i),
        )
    page = json.loads(read(sheet, "--json"))
    assert [line["text"] for line in page["lines"]] == lines
    assert all(abs(line["quad"][0][0] - line["quad"][3][0]) <= 1 for line in page["lines"])


def test_the_rules_of_a_small_sheet_on_a_dark_desk(read):
    sheet = Image.fromarray(np.random.default_rng(0).integers(232, 246, (330, 700), np.uint8))
    cells = [
        ["Harbour", "Meadow\nForest"],
        ["Ticket\nEngine", "Basket"],
        ["Candle\nWindow", "Market\nWinter"],
    ]
    for i, row in enumerate(cells):
        for k, text in enumerate(row):
            x, y = 50 + 300 * k, 45 + 80 * i
            for row_in_cell, word in enumerate(text.split()):
                write(sheet, (x + 15, y + 20 + 40 * row_in_cell), word, 26, anchor="lm")
            ImageDraw.Draw(sheet).rectangle((x, y, x + 300, y + 80), outline=0)
    desk = Image.new("L", (1300, 900), DESK)
    desk.paste(sheet, (300, 280))
    rows = [",".join(row).replace("\n", " ") for row in cells]
    assert read(desk, "-f", "csv").splitlines() == rows


@pytest.mark.parametrize("slope", [-0.9, -0.7, 0.7, 0.9])
def test_signs_on_a_wall_that_is_seen_from_aside(read, slope):
    wall, words = Image.new("L", (900, 900), 90), ["PHARMACY", "Restaurant", "LIBRARY"]
    for i, word in enumerate(words):
        sign = Image.new("L", (300, 300), 90)
        write(sign, (150, 150), word, 44, FONT, 235, "mm")
        steps = 1.5, 0, -75, -slope, 1, 150 * slope
        wall.paste(
            sign.transform(sign.size, Image.AFFINE, steps, Image.BICUBIC, fillcolor=90),
            (300 * i, 300),
        )
    write(wall, (60, 60), "Station Road and Market Square", 44, FONT, 235)
    assert set(words) <= set(read(wall).split())
