"""Text that the detector alone would lose: small print and marks in cells."""

import io
import itertools
import json
import random
import re
from collections import Counter

import numpy as np
import pytest
from conftest import FONT, MONO, SERIF, WORDS, write
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps


def test_small_labels_on_a_large_screen(read):
    screen = Image.new("L", (3840, 2160), 255)
    for i, word in enumerate(WORDS):
        write(screen, (100 + 370 * i, 150 + 611 * i % 1900), word, 12)
    assert sorted(read(screen).split()) == sorted(WORDS)


@pytest.mark.parametrize("size", [60, 90, 140])
def test_a_small_word_that_nestles_over_a_large_one(read, size):
    poster = Image.new("L", (8 * size, 4 * size), 240)
    write(poster, (size, 2.4 * size), "Museum", size, anchor="ls")
    write(poster, (2.3 * size, 1.75 * size), "Annual", size // 2, anchor="ls")
    assert sorted(read(poster).split()) == ["Annual", "Museum"]


def test_a_small_footnote_under_large_type(read):
    page = Image.new("L", (2400, 1600), 255)
    for row in range(8):
        write(page, (60, 60 + 130 * row), " ".join((WORDS * 2)[row : row + 7]), 70)
    write(page, (1500, 1500), "Prices include tax", 13)
    assert "Prices include tax" in read(page)


def test_a_line_longer_than_one_crop(read):
    words = WORDS * 32
    line = Image.new("L", (21_000, 40), 255)
    write(line, (10, 10), " ".join(words), 14)
    assert read(line).split() == words


@pytest.mark.parametrize("ruled", [False, True])
def test_zeros_and_dashes_in_cells(read, ruled):
    rows = [
        [word, *(["0", "-", "0", "7", "-", "12", "0"] * 2)[i : i + 4]]
        for i, word in enumerate(WORDS[:7])
    ]
    table = Image.new("L", (560, 300), 255)
    for i, (label, *cells) in enumerate(rows):
        write(table, (20, 30 + 40 * i), label, 20, anchor="lm")
        for k, cell in enumerate(cells):
            write(table, (240 + 90 * k, 30 + 40 * i), cell, 20, anchor="rm")
            if ruled:
                box = 160 + 90 * k, 10 + 40 * i, 250 + 90 * k, 50 + 40 * i
                ImageDraw.Draw(table).rectangle(box, outline=90)
    assert [row.split() for row in read(table, "-f", "layout").splitlines() if row] == rows


@pytest.mark.parametrize("minus", ["-", "−", "–", "- "])
@pytest.mark.parametrize("size", [20, 28])
def test_no_minus_is_taken_for_a_rule(read, minus, size):
    random.seed(size)
    table = Image.new("L", (26 * size, 15 * size), 255)
    numbers = [f"{random.randint(1, 9999) / random.choice([1, 10, 100]):g}" for _ in range(32)]
    for i, number in enumerate(numbers):
        x, y = size * (1 + 6 * (i % 4)), size * (1 + 1.6 * (i // 4))
        ImageDraw.Draw(table).rectangle((x, y, x + 6 * size, y + 1.6 * size), outline=0)
        write(table, (x + 0.4 * size, y + 0.8 * size), minus + number, size, anchor="lm")
    assert sorted(re.findall(r"[-–—] ?([\d.]+)", read(table))) == sorted(numbers)


@pytest.mark.parametrize("size", [16, 22, 30, 44])
def test_a_point_before_figures_is_kept_and_none_is_added(read, size):
    random.seed(size)
    table = Image.new("L", (44 * size, 26 * size), 255)
    signs = random.choices([".", ".", ".", "-.", "", "-"], k=72)
    numbers = [sign + str(random.randint(100, 9999)) for sign in signs]
    for i, number in enumerate(numbers):
        row, column = divmod(i, 6)
        write(table, (size * (6 + 7 * column), size * (2 + 2 * row)), number, size, anchor="rs")
    assert read(table).split() == numbers


def test_the_last_dot_of_a_leader_or_a_sentence_is_no_decimal_point(read, render):
    lines = ["Harbour" + "." * 30 + "125", "It ends here. 250 came, as in Fig. 14 and No. 7"]
    assert re.findall(r"\.?\d+", read(render("\n".join(lines), 24))) == ["125", "250", "14", "7"]


@pytest.mark.parametrize("size", [14, 20, 30, 44])
def test_a_dash_between_wide_spaces_is_kept(read, render, size):
    words = ["Smith Sons", "Monday", "garden total", "Paris", "2019 privacy Terms", "Chapter north"]
    pairs = itertools.combinations(words, 2)
    lines = [(" " * (2 + i % 4)).join([a, "—–-"[i % 3], b]) for i, (a, b) in enumerate(pairs)]
    text = read(render("\n\n".join(lines), size))
    assert len(re.findall("[-–—]", text)) == len(lines)


def test_underscores_stay_with_names_and_off_forms(read):
    page = Image.new("L", (520, 170), 255)
    write(page, (20, 20), "_private and trailing_", 22)
    write(page, (20, 70), "Name____________", 22)
    write(page, (20, 120), "________ Signature", 22)
    assert read(page).split() == ["_private", "and", "trailing_", "Name", "Signature"]


def test_a_line_with_no_tall_letter_takes_its_neighbours_height(read):
    page = Image.new("L", (520, 110), 255)
    write(page, (20, 10), "We took the last boat home,", 32)
    write(page, (20, 55), "so save our excuses now", 32)
    first, second = (line["box"] for line in json.loads(read(page, "--json"))["lines"])
    assert second[3] - second[1] == pytest.approx(first[3] - first[1], rel=0.15)


@pytest.mark.parametrize("width", [22, 26, 34, 44])
def test_comb_fields_keep_every_digit(read, width):
    digits, form = "4100718011", Image.new("L", (10 * width + 40, 80), 255)
    for i, digit in enumerate(digits):
        ImageDraw.Draw(form).rectangle((20 + i * width, 22, 20 + (i + 1) * width, 58), outline=0)
        write(form, (20 + (i + 0.5) * width, 40), digit, 22, anchor="mm")
    assert "".join(read(form).split()) == digits


def ruled(rows, size, width, rule=0, paper=255):
    """A table of narrow cells, each `width` ems wide, beside a column of names."""
    step, high = round(width * size), round(1.6 * size)
    edges = [size, *(6 * size + step * i for i in range(len(rows[0]) + 1))]
    table = Image.new("L", (edges[-1] + size, high * len(rows) + 2 * size), paper)
    for y, row in enumerate(rows):
        for left, right, cell in zip(edges, edges[1:], [WORDS[y], *row], strict=False):
            box = left, size + high * y, right, size + high * (y + 1)
            ImageDraw.Draw(table).rectangle(box, outline=rule)
            middle = (left + right) / 2, box[1] + high / 2
            write(table, middle, cell, size, ink=255 - paper, anchor="mm")
    return table


@pytest.mark.parametrize(
    ("size", "width", "rule", "paper"),
    [(24, 1.15, 0, 255), (36, 1.3, 130, 255), (18, 1.2, 200, 255), (20, 1.2, 110, 25)],
)
def test_figures_in_narrow_cells_do_not_run_together(read, size, width, rule, paper):
    draw = random.Random(size)
    rows = [draw.choices("0123456789", k=8) for _ in range(5)]
    expected = [",".join([name, *row]) for name, row in zip(WORDS, rows, strict=False)]
    assert read(ruled(rows, size, width, rule, paper), "-f", "csv").split() == expected


@pytest.mark.parametrize("marks", ["PPAL", ["X", "X", ""], ["3.5", "7.1", "0.8"]])
def test_marks_in_narrow_cells_keep_their_columns(read, marks):
    draw = random.Random(1)
    rows = [draw.choices(marks, k=7) for _ in range(5)]
    expected = [",".join([name, *row]) for name, row in zip(WORDS, rows, strict=False)]
    table = ruled(rows, 24, 0.8 + 0.45 * len(marks[0]))
    assert read(table, "-f", "csv").split() == expected


def test_a_number_and_the_text_just_behind_its_cells_rule(read):
    table, expected = Image.new("L", (330, 250), 255), []
    for row, word in enumerate(WORDS[:7]):
        for left in 20, 150:
            ImageDraw.Draw(table).rectangle(
                (left, 20 + 30 * row, left + 130, 50 + 30 * row), None, 0
            )
        write(table, (148, 43 + 30 * row), str(731 * row + 58), 22, anchor="rs")
        write(table, (152, 43 + 30 * row), word, 22, anchor="ls")
        expected += [str(731 * row + 58), word]
    assert read(table).split() == expected


@pytest.mark.parametrize("drop", [2, 5])
def test_the_line_of_a_form_is_no_underscore(read, drop):
    form, fields = Image.new("L", (700, 260), 255), {"Date:": "12/03/1987", "Count:": "76"}
    fields |= {"Code:": "W25", "Name:": "Willow Hart"}
    for row, (label, value) in enumerate(fields.items()):
        write(form, (110, 50 + 55 * row), label, 26, anchor="rs")
        write(form, (130 + 4 * row, 50 + 55 * row), value, 26, anchor="ls")
        ImageDraw.Draw(form).rectangle((116, 50 + 55 * row + drop, 600, 51 + 55 * row + drop), 0)
    assert read(form).split() == " ".join(map(" ".join, fields.items())).split()


@pytest.mark.parametrize("size", [18, 30])
def test_an_underscore_below_a_links_underline(read, size):
    links = [
        "Call mod3_reset() for more",
        "See listen_address and work_mem",
        "Read the whole manual",
    ]
    page, font = Image.new("L", (22 * size, 8 * size), 255), ImageFont.truetype(SERIF, size)
    for row, text in enumerate(links, 1):
        write(page, (size, y := 2 * size * row), text, size, SERIF, anchor="ls")
        rule = size, y + size // 8, size + font.getlength(text), y + size // 8 + size // 30
        ImageDraw.Draw(page).rectangle(rule, 0)
    assert read(page).split() == " ".join(links).split()


def test_an_underline_that_skips_the_tails_of_letters_is_seldom_an_underscore(read):
    links = ["Read our privacy policy here", "Ask for the shipping guide", "Get a library pass"]
    sizes, right = range(16, 32), 0
    for size in sizes:
        page, rules = (Image.new("L", (20 * size, 10 * size), 0) for _ in range(2))
        for row, text in enumerate([*links, "Open the copy_page file"], 1):
            write(page, (size, y := 2 * size * row), text, size, ink=255, anchor="ls")
            if text in links:
                end = size + ImageFont.truetype(FONT, size).getlength(text)
                ImageDraw.Draw(rules).rectangle((size, y + 2, end, y + 1 + size // 11), 255)
        tails = page.point(lambda ink: 255 * (ink > 60)).filter(ImageFilter.MaxFilter(3))
        found = read(ImageOps.invert(ImageChops.lighter(page, ImageChops.subtract(rules, tails))))
        assert "copy_page" in found
        right += sum(link in found for link in links)
    assert right >= 0.75 * len(links) * len(sizes)


@pytest.mark.parametrize(("size", "width", "high"), [(16, 70, 33), (22, 96, 46)])
def test_a_ruled_column_of_figures_is_no_turned_line(read, size, width, high):
    figures, column = list("278301554962287"), Image.new("L", (width + 400, 15 * high + 400), 255)
    for row, figure in enumerate(figures):
        top = 200 + high * row
        ImageDraw.Draw(column).rectangle((200, top, 200 + width, top + high), outline=60)
        write(column, (200 + width - size / 2, top + high / 2), figure, size, anchor="rm")
    assert read(column).split() == figures


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_a_turned_grid_of_single_figures_is_read(read, angle):
    figures, grid = list("3724815942673521"), Image.new("L", (420, 420), 255)
    for place, figure in enumerate(figures):
        write(grid, (105 + 70 * (place % 4), 105 + 70 * (place // 4)), figure, 28, anchor="mm")
    assert sorted(read(grid.rotate(angle)).split()) == sorted(figures)


@pytest.mark.parametrize(("size", "pitch"), [(14, 36), (18, 44)])
def test_a_grid_of_single_figures_loses_none(read, size, pitch):
    figures = random.Random(size).choices("123456789", k=81)
    grid, bold = Image.new("L", (11 * pitch,) * 2, 255), FONT.replace("Sans.", "Sans-Bold.")
    for place, figure in enumerate(figures):
        middle = pitch * (1.5 + place % 9), pitch * (1.5 + place // 9)
        write(grid, middle, figure, size, bold, anchor="mm")
    assert sorted(read(grid).split()) == sorted(figures)


def test_words_in_rows_of_boxes_stay_whole(read):
    rows = ["GARDENER", "LANCASTER", "BRIGHTON"]
    assert set(rows) <= set(read(ruled([row.ljust(9) for row in rows], 24, 1.15)).split())


@pytest.mark.parametrize(("size", "step", "grey"), [(18, 20, 190), (28, 39, 170), (24, 97, 150)])
def test_squared_paper_and_a_scanners_streaks_part_no_word(read, render, size, step, grey):
    pairs = itertools.pairwise(WORDS)
    text = "\n".join(f"{a} made {7919 * n + 1234} more, {b}" for n, (a, b) in enumerate(pairs))
    paper = Image.new("L", (page := render(text, size)).size, 255)
    for at in range(0, page.width, step):
        ImageDraw.Draw(paper).line((at, 0, at, page.height), grey)
        if step < 2 * size:
            ImageDraw.Draw(paper).line((0, at, page.width, at), grey)
    assert read(ImageChops.darker(page, paper), "-f", "md").split() == text.split()


def test_wide_figures_above_each_other_are_no_rules(read):
    amounts, slip = ["110.00", "110.00", "100.10", "101.00"], Image.new("L", (200, 190), 255)
    for row, amount in enumerate(amounts):
        write(slip, (20, 20 + 33 * row), amount, 36, MONO)
    assert read(slip.resize((300, 190))).split() == amounts


@pytest.mark.parametrize(("seed", "angle"), [(0, 90), (1, 270), (2, 180)])
def test_a_turned_page_loses_no_word(read, seed, angle):
    draw, page = random.Random(seed), Image.new("L", (2480, 3508), 255)
    known = [
        "meadow",
        "street",
        "amount",
        "house",
        "basket",
        "market",
        "window",
        "engine",
        "number",
    ]
    lines = [f"Line {n + 11} " + " ".join(draw.sample(known, 5)) for n in range(20)]
    for row, line in enumerate(lines, 1):
        write(page, (10, 66 * row), line, 40)
    turned = page.convert("1", dither=0).rotate(angle, expand=True)
    assert read(turned).split() == " ".join(lines).split()


def thin_paper(front, strength):
    back = Image.new("L", front.size, 255)
    for row in range(8):
        write(back, (40, 55 + 48 * row), " ".join((WORDS * 2)[row : row + 6]).lower(), 30)
    back = ImageOps.mirror(back).filter(ImageFilter.GaussianBlur(1))
    return ImageChops.multiply(front, back.point(lambda v: 255 - strength * (255 - v)))


@pytest.mark.parametrize("strength", [0.08, 0.2])
@pytest.mark.parametrize("rows", [0, 3])
def test_print_that_shows_through_from_the_back(ocr, rows, strength):
    front, lines = Image.new("L", (900, 480), 255), [WORDS[i : i + 3] for i in range(rows)]
    for row, words in enumerate(lines):
        write(front, (40, 40 + 48 * row), " ".join(words), 30)
    thin_paper(front, strength).save(data := io.BytesIO(), "PNG")
    page = json.loads(ocr("--json", "-", input=data.getvalue()).stdout)
    assert page["text"].split() == sum(lines, []) and not page.get("unread")


@pytest.mark.parametrize("top", range(34, 72, 3))
@pytest.mark.parametrize(("left", "count", "strength"), [(130, 2, 0.1), (40, 3, 0.2)])
def test_a_line_that_runs_into_one_of_the_back_stays(read, top, left, count, strength):
    front, lines = Image.new("L", (900, 480), 255), [WORDS[i : i + count] for i in range(3)]
    for row, words in enumerate(lines):
        write(front, (left, top + 48 * row), " ".join(words), 30)
    assert not Counter(sum(lines, [])) - Counter(read(thin_paper(front, strength)).split())


def test_a_faint_line_on_the_front_is_no_show_through(read):
    front = Image.new("L", (900, 560), 255)
    write(front, (40, 490), "Printed in pale grey", 30, ink=215)
    assert read(thin_paper(front, 0.15)).strip() == "Printed in pale grey"


@pytest.mark.parametrize("ink", [(150, 60, 0), (190, 40, 0)])
def test_a_plate_that_differs_more_from_the_wall_than_from_its_letters(read, ink):
    wall = Image.new("RGB", (400, 160), (190, 190, 255))
    ImageDraw.Draw(wall).rectangle((100, 60, 295, 100), (20, 70, 70))
    write(wall, (197, 80), "Gate 12", 50, ink=ink, anchor="mm")
    assert read(wall).strip() == "Gate 12"


def test_a_part_of_the_page_is_upside_down(read):
    page, slip = Image.new("L", (700, 560), 255), Image.new("L", (700, 200), 255)
    lines = [" ".join((WORDS * 2)[row : row + 5]).lower() for row in range(10)]
    for row, line in enumerate(lines):
        write(page if row < 7 else slip, (30, 30 + 45 * (row % 7)), line, 26)
    page.paste(slip.rotate(180), (0, 360))
    assert [line for line in read(page).splitlines() if line] == lines


SYMMETRIC = ["800000000", "9999999", "90000", "10:01", "6666666", "900000", "80000", "16:08"]


def ledger(size, font=FONT):
    sheet = Image.new("L", (16 * size, 15 * size), 255)
    for row, number in enumerate(SYMMETRIC):
        write(sheet, (size, size * (1 + 1.6 * row)), WORDS[row], size, font)
        write(sheet, (14 * size, size * (1 + 1.6 * row)), number, size, font, anchor="ra")
    return sheet


@pytest.mark.parametrize("font", [FONT, MONO], ids=["sans", "mono"])
@pytest.mark.parametrize("size", [14, 20, 28, 40])
def test_figures_that_read_well_either_way_stay_upright(read, size, font):
    assert sorted(read(ledger(size, font)).split()) == sorted(WORDS[:8] + SYMMETRIC)


def test_figures_lie_as_the_words_beside_them_do(read):
    page = Image.new("L", (500, 1000), 255)
    page.paste(ledger(28))
    page.paste(ledger(28).rotate(180), (0, 560))
    assert sorted(read(page).split()) == sorted(2 * (WORDS[:8] + SYMMETRIC))


@pytest.mark.parametrize("size", [23, 24, 26, 54, 58])
def test_a_zero_that_is_all_of_the_image(read, size):
    cell = Image.new("L", (3 * size, 4 * size), 255)
    write(cell, (size, size), "0", size)
    assert read(cell).strip() in ("0", "O")


def test_a_punched_hole_is_no_zero(read):
    sheet = Image.new("L", (800, 1100), 255)
    ImageDraw.Draw(sheet).ellipse((30, 500, 54, 524), outline=0, width=2)
    assert read(sheet) == ""


def test_a_small_label_that_the_detector_is_unsure_of(read):
    screen = Image.new("L", (3840, 2160), 255)
    write(screen, (486, 1458), "River", 12)
    assert read(screen).strip() == "River"


@pytest.mark.parametrize("colour", [(220, 40, 40), (30, 50, 210)])
def test_print_under_a_coloured_stamp(read, render, colour):
    page = render(text := "\n".join(" ".join(WORDS[i : i + 5]) for i in range(5)), 24)
    stamp = Image.new("RGB", page.size, "white")
    for radius in range(20, 100, 16):
        ImageDraw.Draw(stamp).circle((page.width / 2, page.height / 2), radius, None, colour, 6)
    assert read(ImageChops.multiply(page.convert("RGB"), stamp)).split() == text.split()


@pytest.mark.parametrize(("colour", "degrees"), [((200, 40, 50), 0), ((70, 80, 200), 15)])
def test_a_stamp_and_the_amount_under_it_are_both_read(read, colour, degrees):
    page, stamp = (Image.new("RGB", (800, 500), "white") for _ in range(2))
    amounts = [f"{11 * row + 12}.50" for row in range(8)]
    for row, amount in enumerate(amounts):
        write(page, (60, 60 + 48 * row), WORDS[row], 22)
        write(page, (440, 60 + 48 * row), amount, 22)
    write(stamp, (420, 220), "RECEIVED", 52, FONT, colour, anchor="mm")
    stamp = stamp.rotate(degrees, Image.BICUBIC, center=(420, 220), fillcolor="white")
    found = read(ImageChops.multiply(page, stamp)).split()
    assert sorted(found) == sorted([*WORDS[:8], *amounts, "RECEIVED"])


@pytest.mark.parametrize(
    ("font", "runs"),
    [
        (FONT, [("Chapter", 28), ("7", 90)]),
        (FONT, [("Total", 24), ("1,284", 60), ("visitors this week", 24)]),
        (FONT, [("Only", 30), ("3", 110), ("left in stock, now", 30), ("40%", 90), ("off", 30)]),
        (FONT, [("Up to", 26), ("50%", 70), ("discount on all shoes", 26)]),
        (MONO, [("best of all time", 25), ("Free", 88)]),
    ],
)
def test_large_and_small_type_in_one_line(read, font, runs):
    image, x = Image.new("L", (1000, 200), 255), 30
    for text, size in runs:
        write(image, (x, 130), text, size, font, anchor="ls")
        x += ImageFont.truetype(font, size).getlength(text) + 12
    assert read(image).split() == " ".join(text for text, _ in runs).split()


@pytest.mark.parametrize("text", ["42", "7", "OK"])
def test_letters_as_large_as_the_image(read, text):
    write(image := Image.new("L", (900, 700), 255), (450, 350), text, 520, anchor="mm")
    assert read(image).split() == [text]


@pytest.mark.parametrize("size", [22, 30])
@pytest.mark.parametrize(
    "formula", ["∂ℓ∕∂ξ ∝ ℜ(ζ) ⊗ ∇ϑ", "∀x ∈ ℝ: ∃y ⊂ ℕ ∧ x ⊕ y", "∮ ϱ dℓ ≡ ∑ ℏϖ"]
)
def test_a_formula_of_unknown_signs_is_printed_or_reported(read, formula, size):
    page = Image.new("L", (30 * size, 13 * size), 255)
    prose = "It follows from the last example that the sum has the form"
    for row, text in enumerate([prose[:50]] * 3 + [" " * 16 + formula] + [prose[8:]] * 3):
        write(page, (size, size * (1 + 1.6 * row)), text, size)
    record = json.loads(read(page, "--json"))
    assert (len(record["lines"]), len(record.get("unread", []))) in [(7, 0), (7, 1), (6, 1)]


TITLES = ["Preface", "What is a tide?", "Ferries and boats", "Harbour lights", "Nets", "Index"]


def entry(page, left, right, y, title, number, size, step):
    face = ImageFont.truetype(FONT, size)
    write(page, (left, y), title, size)
    write(page, (right, y), number, size, anchor="ra")
    x = right - face.getlength(number) - 0.5 * size
    while x > left + face.getlength(title) + 0.05 * size:
        write(page, (x, y), ".", size)
        x -= step * size


@pytest.mark.parametrize("size", [18, 24, 36])
@pytest.mark.parametrize("step", [0.33, 0.6])
def test_a_contents_page_has_a_line_for_each_entry_and_no_dots(read, size, step):
    page = Image.new("L", (28 * size, 12 * size), 255)
    entries = list(zip(TITLES, ["1", "7", "11", "54", "108", "230"], strict=True))
    for row, (title, number) in enumerate(entries):
        entry(page, size, 26 * size, size * (1 + 1.4 * row), title, number, size, step)
    found = json.loads(read(page, "--json"))["lines"]
    assert [line["text"] for line in found] == [" ".join(each) for each in entries]


def test_an_index_with_leaders_is_read_column_by_column(read):
    page = Image.new("L", (1000, 420), 255)
    entries = [(word, str(17 * i + 12)) for i, word in enumerate(sorted(WORDS[:8] * 2))]
    for i, (word, number) in enumerate(entries):
        left = 40 + 480 * (i // 8)
        entry(page, left, left + 430, 30 + 32 * (i % 8), word, number, 24, 0.5)
    assert read(page).split() == [part for each in entries for part in each]


def test_a_table_with_leaders_keeps_its_columns(read):
    page = Image.new("L", (900, 260), 255)
    rows = [[word, f"{917 - 61 * i}.5", f"{31 * i + 140}"] for i, word in enumerate(WORDS[:6])]
    for i, (word, first, second) in enumerate(rows):
        entry(page, 40, 600, 30 + 34 * i, word, first, 24, 0.5)
        write(page, (800, 30 + 34 * i), second, 24, anchor="ra")
    assert [row.split(",") for row in read(page, "-f", "csv").split()] == rows


@pytest.mark.parametrize(("across", "down"), [(0.5, 0.3), (0.3, -0.45), (0, 1.57)])
def test_a_photographed_screen_is_read_through_its_fringes(read, across, down):
    page, rows = Image.new("L", (1700, 2200), 255), [(WORDS * 5)[i : i + 10] for i in range(36)]
    for row, words in enumerate(rows):
        write(page, (200, 200 + 44 * row), " ".join(words), 27, FONT.replace("Sans", "Serif"))
    y, x = np.indices(page.size[::-1])
    light = 0.82 + 0.18 * np.sin(across * x + down * y)
    found = read(Image.fromarray(np.uint8(np.asarray(page) * light))).split()
    assert sum(word in WORDS for word in found) >= 0.95 * 10 * len(rows)
