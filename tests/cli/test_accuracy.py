"""What the built-in models must read: the images of test-images/, and pages spoilt on purpose."""

import io
import json
import re

import numpy as np
import pytest
from conftest import FONT, ROOT, SERIF
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

# The truth of a table is its cells, which test_tables.py compares.
CASES = sorted(p for p in (ROOT / "test-images").rglob("*.png") if not p.match("table-*"))
FREELY_SPACED = "comb-digits", "maths-signs"
MONO = "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf"
PAGE = """The harbour lights were lit at seven, and
the last ferry left with 12 people on board.
Tickets cost $4.50 (children travel free)."""
SENTENCES = [
    "Le garçon naïf a déjà mangé tout le gâteau à Noël.",
    "Zwölf große Bäume stehen über der Straße.",
    "¿Cuántos años tenía el niño cuando llegó aquí?",
    "A informação não está disponível para você.",
    "På øen spiser vi æbler, och även smörgås.",
    "Każdy człowiek może wziąć tę książkę i pójść.",
    "Příští měsíc můžeme přečíst další důležitý článek.",
    "Az első műsor után gyönyörű idő következett.",
    "După câteva săptămâni a început să învețe.",
    "Djevojčica će doći kući između šest i sedam.",
    "Ankara şehrinde yağmur sabaha karşı başladı.",
]


@pytest.fixture(scope="module")
def read(ocr):
    """read(image, *flags) -> its JSON record."""

    def run(image, *flags):
        image.save(data := io.BytesIO(), "PNG", compress_level=1)
        return json.loads(ocr("--json", *flags, "-", input=data.getvalue()).stdout)

    return run


def rows(text):
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def noisy(image, deviation):
    noise = np.random.default_rng(1).normal(0, deviation, np.shape(image))
    return Image.fromarray(np.uint8(np.clip(np.asarray(image) * 0.7 + 40 + noise, 0, 255)))


@pytest.mark.parametrize("image", CASES, ids=lambda path: path.stem)
def test_cases_are_read_exactly(ocr, image):
    flags = image.with_suffix(".args")
    text = ocr(*(flags.read_text().split() if flags.exists() else []), image).stdout
    truth = image.with_suffix(".gt.txt").read_text("utf-8")
    if image.stem in FREELY_SPACED:
        text, truth = (each.replace(" ", "") for each in (text, truth))
    assert rows(text) == rows(truth)


def test_accented_languages_need_no_option(read, render):
    assert rows(read(render("\n".join(SENTENCES), font=SERIF))["text"]) == SENTENCES


def test_the_dotted_capital_i(read, render):
    text = "İstanbul şehrinde yağmur sabaha karşı başladı."
    page = render("\n".join([*SENTENCES[:-1], text]), font=SERIF)
    assert rows(read(page)["text"])[-1] == text


LISTING = """class Ledger {
    def __init__(self, name):
        self.entries = read_all(name)
    },
    {
        "commit": "89ba57fa07876230a8da067603e79e30281af544",
        "total": sum(self.entries) /* in cents */
    }
    print(ledger.close())"""


@pytest.mark.parametrize("size", [15, 24])
def test_source_code_keeps_its_braces_underscores_and_hashes(read, render, size):
    text = read(ImageOps.invert(render(LISTING, size, font=MONO)))["text"]
    assert text.split() == LISTING.split()


def test_capital_o_among_the_figures_and_flags_of_a_listing(read, render):
    rows = [
        f'("O{name}", 238, {at}, 211, 2{at}),' for at, name in enumerate(["", "E", "slash"], 14)
    ]
    text = "\n".join(["flags = os.O_WRONLY | os.O_CREAT", "mode = 0o666 & 0o755", *rows])
    assert read(render(text, 20, font=MONO))["text"].split() == text.split()


def test_quoted_marks_far_before_a_column_of_comments(read, render):
    names = {"Z": "LAST LETTER", "^": "CIRCUMFLEX", "_": "LOW LINE", "b": "SMALL B", "]": "BRACKET"}
    lines = [f"'{c}'          # 0x{ord(c):X} is the {name}" for c, name in names.items()]
    text = "\n".join(lines)
    assert read(render(text, 15, font=MONO))["text"].split() == text.split()


SPOILT = {
    "dark mode": ImageOps.invert,
    "equal brightness": lambda page: ImageOps.colorize(page, (255, 0, 0), (0, 130, 0)),
    "faint": lambda page: page.point(lambda value: 200 + value // 6),
    "blurred": lambda page: page.filter(ImageFilter.GaussianBlur(1.8)),
    "noisy": lambda page: noisy(page, 25),
    "10 px": lambda page: page.reduce(3),
    "200 px": lambda page: ImageOps.scale(page, 6),
    "fax": lambda page: page.reduce((1, 2)).convert("1", dither=0).resize(page.size, 0),
    "corner of a large sheet": lambda page: ImageOps.expand(page, (0, 0, 3000, 4000), 255),
}


@pytest.mark.parametrize("how", SPOILT)
def test_spoilt_pages(read, render, how):
    assert rows(read(SPOILT[how](render(PAGE)))["text"]) == rows(PAGE)


@pytest.mark.parametrize("angle", [0, 90, 180, 270, 3, -20, 43, 100, 200])
def test_turned_pages(read, render, angle):
    record = read(render(PAGE).rotate(angle, Image.BICUBIC, expand=True, fillcolor=255))
    assert rows(record["text"]) == rows(PAGE)
    assert record["rotation"] == round(angle / 90) * 90


@pytest.mark.parametrize("angle", [90, 270])
def test_a_vertical_label_leaves_the_page_upright(read, render, angle):
    page = ImageOps.expand(render(PAGE), (100, 60), 255)
    page.paste(render("Visitors per day", margin=0).rotate(angle, expand=True), (20, 20))
    record = read(page)
    assert sorted(rows(record["text"])) == sorted([*rows(PAGE), "Visitors per day"])
    assert record["rotation"] == 0


def test_a_line_that_crosses_tiles_comes_out_whole(read, render):
    line = " ".join(SENTENCES[:2] + rows(PAGE) * 4)
    assert [found["text"] for found in read(render(line, size=14))["lines"]] == [line]


def test_a_curved_line(read, render):
    flat = np.asarray(render(rows(PAGE)[0], margin=80))
    drops = 70 * np.linspace(-1, 1, flat.shape[1]) ** 2
    bent = np.stack([np.roll(c, round(d)) for c, d in zip(flat.T, drops, strict=True)], 1)
    assert rows(read(Image.fromarray(bent))["text"]) == rows(PAGE)[:1]


@pytest.mark.parametrize(
    "placed",
    [
        [("Harbour", 20), ("lights", 168), ("burn", 275)],
        [("TOTAL", 20), ("FUEL", 142), ("BILL", 236)],
    ],
)
def test_word_boxes_sit_on_the_ink(read, render, placed):
    page, places = Image.new("L", (500, 100), 255), []
    for word, left in placed:
        ink = render(word, margin=0)
        page.paste(ink, (left, 30))
        places += [left, left + ink.width]
    words = read(page)["lines"][0]["words"]
    assert [edge for word in words for edge in word["box"][::2]] == pytest.approx(places, abs=3)
    assert all(22 <= word["box"][1] <= 31 and 53 <= word["box"][3] <= 68 for word in words)


def between_neighbours(render, text):
    image = render(f"Opening hours apply daily\n{text}\nKeep this receipt with you", margin=8)
    return image.crop((0, 22, image.width, image.height - 22))


def crossed(render, text):
    image = render(text, margin=24)
    ImageDraw.Draw(image).line([(3, 0), (9, image.height)], 0, 5)
    return image


def on_a_plate(render, text):
    plate = ImageOps.expand(render(text, margin=12), 4, 0)
    ground = Image.effect_mandelbrot((plate.width + 40, plate.height + 40), (-1, 0, 0, 1), 40)
    ground.paste(plate, (20, 20))
    return ground


def above_a_ring(render, text):
    image = ImageOps.expand(render(text, margin=12), (0, 0, 0, 200), 255)
    ImageDraw.Draw(image).ellipse([100, 110, 120, 136], None, 0, 3)
    return image


@pytest.mark.parametrize("crop", [between_neighbours, crossed, on_a_plate, above_a_ring])
def test_one_line_is_found_among_what_else_its_crop_shows(read, render, crop):
    assert read(crop(render, "Total due 41.76"), "--line")["text"] == "Total due 41.76"


def test_confidence_falls_with_legibility(read, render):
    word = render("Kx7q-93RZ")
    clear, smeared = (
        read(word.filter(ImageFilter.GaussianBlur(radius)), "--line")["lines"][0]["confidence"]
        for radius in (0, 4)
    )
    assert clear > 0.95 and smeared < clear - 0.02


def ruled():
    page = Image.new("L", (600, 400), 255)
    for at in range(20, 600, 40):
        ImageDraw.Draw(page).line([(0, at), (600, at)], 0, 2)
        ImageDraw.Draw(page).line([(2 * at, 0), (2 * at, 400)], 0, 2)
    return page


BLANK = {
    "white": lambda: Image.new("L", (800, 600), 255),
    "one pixel": lambda: Image.new("L", (1, 1)),
    "noise": lambda: noisy(Image.new("L", (600, 400), 128), 60),
    "gradient": lambda: Image.radial_gradient("L"),
    "fractal": lambda: Image.effect_mandelbrot((600, 500), (-2, -1.2, 1, 1.2), 60),
    "empty table": ruled,
}


@pytest.mark.parametrize("kind", BLANK)
def test_pictures_without_text_give_none(read, kind):
    record = read(BLANK[kind]())
    assert (record["text"], record["lines"], record["rotation"]) == ("", [], 0)


@pytest.mark.parametrize(
    "text", ["Generic Pharmaceuticals 1,204.50", "Specialty Chemicals 7,458.03"]
)
@pytest.mark.parametrize("period", [4, 5])
@pytest.mark.parametrize(("ink", "ground"), [(0, 150), (255, 110)])
def test_text_on_shading_that_a_scanner_turned_into_dots(read, render, text, period, ink, ground):
    tone = ink + (ground - ink) * np.asarray(render(text, size=36), float) / 255
    down, across = np.indices(tone.shape) * 2 * np.pi / period
    screen = 127.5 + 63 * (np.cos(across + 0.3) + np.cos(down + 0.6))
    assert read(Image.fromarray(tone > screen))["text"] == text


def test_dense_small_type_is_not_taken_for_dots(read):
    text, face = "minimum illumination in million mill inlinings", ImageFont.truetype(MONO, 13)
    image = Image.new("L", (int(face.getlength(text)) + 8, 12 * 15 + 6), 0)
    for row in range(12):
        ImageDraw.Draw(image).text((4, 2 + 15 * row), text, 255, face)
    assert read(image)["text"].split().count("illumination") == 12


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("☒ Married ☐ Single", "☑ Married ☐ Single"),
        ("Sales ▲ 3.5% and costs ▼ 1.2%", "Sales ↑ 3.5% and costs ↓ 1.2%"),
        ("① Open the lid ② Add water", "1 Open the lid 2 Add water"),
        ("Great work ☺ see you tomorrow", "Great work see you tomorrow"),
        ("Name ........Anna Berg", "Name Anna Berg"),
        ("Methods . . . . . . . . . . . . . . . . 7", "Methods 7"),
    ],
)
def test_a_sign_with_no_class_is_not_read_as_a_letter(read, render, printed, expected):
    assert read(render(printed))["text"].split() == expected.split()


def test_an_arrowhead_bullet_is_not_read_as_a_letter(read, render):
    assert read(render("➢ Close the valve"))["text"] in ("• Close the valve", "> Close the valve")


@pytest.mark.parametrize(
    "text", ["From Tōkyō to Ōsaka and Kyōto", "Price ₩12,000 or ₪45 or ₱350 or ₦900 or ฿75"]
)
def test_long_vowels_and_rarer_currencies(read, render, text):
    assert read(render(text))["text"] == text


def test_the_raised_ending_of_an_ordinal(read):
    image, x = Image.new("L", (900, 120), 255), 30
    for index, text in enumerate(["On the 21", "st", " of May and the 4", "th", " of July"]):
        font = ImageFont.truetype(FONT, 22 if index % 2 else 34)
        ImageDraw.Draw(image).text((x, 67 if index % 2 else 80), text, 0, font, "ls")
        x += font.getlength(text)
    assert read(image)["text"] == "On the 21st of May and the 4th of July"


def test_capital_i_and_small_l_where_the_font_draws_them_alike(read, render):
    text = "I'll call when I've read Part II and Part III\nIllinois will fill all AI roles in Iowa"
    assert read(render(text, 24))["text"].split() == text.split()


@pytest.mark.parametrize("size", [18, 32])
@pytest.mark.parametrize(
    "line",
    [
        "The share fell by .626 and the index by -.48 today",
        "Discount 14.20- on card ****4821 was refused",
        "He waited... and the answer was n/a again",
        "Home › Products › Garden tools",
        "Posted in March · 5 min read · 12 comments",
        "¡Hola! dijo Marta",
        "Ђорђе и Ђурђа су дошли кући",
        "Use the \\anchor command in C/C++ files",
        "Written in C++ with g++ and Notepad++",
        "Write n += 2, but press + + for more",
    ],
)
def test_slight_marks_that_change_the_meaning(ocr, render, tmp_path, line, size):
    render(line, size).save(tmp_path / "line.png")
    assert ocr(tmp_path / "line.png").stdout.strip() == line


@pytest.mark.parametrize("size", [16, 18, 28])
def test_a_capital_inside_a_name_gets_no_space(read, render, size):
    text = """It raises a RuntimeWarning or a ValueError
    PipeWire is one more of the servers
    We met at New York Town Hall, all of West Virginia"""
    assert read(render(text, size, font=SERIF))["text"].split() == text.split()


def test_names_in_blotted_lines_are_spelt_as_in_the_clean_ones(read):
    names = ["Wrenshall", "Oyelaran", "Tchividjian", "Kowalczyk"]
    image, font = Image.new("L", (1000, 500), 255), ImageFont.truetype(SERIF, 24)
    for i in range(12):
        first, second = names[i % 4], names[(i + 1) % 4]
        line = f"{first} wrote, after dinner, that {second} would come, although late"
        ImageDraw.Draw(image).text((20 + 0.7 * i, 20 + 38 * i), line, 0, font)
    page, blurred = np.array(image), np.array(image.filter(ImageFilter.GaussianBlur(1.4)))
    blotted = 255 * (blurred + np.random.default_rng(1).normal(0, 12, page.shape) > 230)
    page[160:] = blotted[160:]
    assert sum(map(read(Image.fromarray(page))["text"].count, names)) >= 23


@pytest.mark.parametrize("size", [24, 40])
@pytest.mark.parametrize("font", [FONT, SERIF])
def test_o_and_zero_in_codes_go_by_their_widths(read, render, font, size):
    text = """Dissolve the Fe2O3 in H2O and add some N2O
    Send the parcel to Cambridge CB2 0QH before noon
    The drawing on A0 paper shows where f(0) lies
    It is OK to play the 1080p film of 500MB for the 10th time"""
    assert read(render(text, size, font=font))["text"].split() == text.split()


@pytest.mark.parametrize("size", [32, 40])
@pytest.mark.parametrize("font", [FONT, SERIF])
def test_a_lone_o_is_wider_than_the_figures_beside_it(read, render, font, size):
    text = "O 25.49\n0 36.82\n483 O 295\n628 0 534\nO (08/23/2025)\n0 (09/26/2024)"
    assert read(render(text, size, font=font))["text"].split() == text.split()


@pytest.mark.parametrize("size", [22, 36])
@pytest.mark.parametrize("font", [FONT, SERIF])
def test_an_ellipsis_keeps_its_three_points(read, render, font, size):
    text = """Export...
    Well… maybe it was more...never mind
    She said, “I think ... you know…”
    The court held . . . that no more was owed
    They went on for ever. . . and then . . . stopped
    It ends here. Then 2.5 more."""
    assert read(render(text, size, font=font))["text"].split() == text.replace("…", "...").split()


@pytest.mark.parametrize("size", [20, 32])
@pytest.mark.parametrize("font", [FONT, SERIF])
def test_a_short_leader_parts_its_two_sides(read, render, font, size):
    text = "Room 1......44.00\nItem 12.......350\nEspresso....2.50\nChapter 2 . . . . 14"
    words = re.split(r"(?: ?\.){4,} ?|\s+", read(render(text, size, font=font))["text"].strip())
    assert " ".join(words) == "Room 1 44.00 Item 12 350 Espresso 2.50 Chapter 2 14"


@pytest.mark.parametrize("size", [20, 32])
@pytest.mark.parametrize("font", [FONT, SERIF])
def test_a_leader_of_hyphens_is_no_minus_sign(read, render, font, size):
    text = f"Total-------44.00\nBread -----12.40\nTea{'-' * 28}2.75\nRefund ------ -3.10"
    words = re.sub(r"-{4,}", " ", read(render(text, size, font=font))["text"]).split()
    assert [word for word in words if "." in word] == ["44.00", "12.40", "2.75", "-3.10"]


@pytest.mark.parametrize("font", [FONT, SERIF])
def test_hyphens_in_a_row_are_counted(read, render, font):
    text = "Wait---then go -- now, with --verbose\nThe loss was -44.00 in a well-run year"
    assert read(render(text, 32, font=font))["text"] == text


def test_a_full_stop_and_an_ellipsis_are_four_points(read, render):
    text = "It ended there.... Next day we left."
    assert read(render(text, font=SERIF))["text"] == text


def with_tucked_points(text, font, size):
    """Each point is moved under the letter before it, as far as text faces kern it."""
    face, x = ImageFont.truetype(font, size), size
    image = Image.new("L", (size * len(text), 3 * size), 255)
    for piece in re.split(r"(\.)", text):
        x -= 0.24 * size * (piece == ".")
        ImageDraw.Draw(image).text((x, size), piece, 0, face)
        x += face.getlength(piece)
    return image


@pytest.mark.parametrize("size", [34, 42])
@pytest.mark.parametrize("font", [FONT, SERIF])
def test_a_point_under_a_letters_arm_is_kept(read, font, size):
    text = "Ask John P. Miller or Ann F. Brown and P Smith or F. P. Jones in 79 F.3d"
    assert read(with_tucked_points(text, font, size))["text"] == text


@pytest.mark.parametrize("size", [14, 20, 34])
@pytest.mark.parametrize("font", [FONT, SERIF])
def test_an_e_before_a_point_is_no_f(read, render, font, size):
    text = "Ask E. E. Brown or F. E. Jones in ROOM E. or at E.2 or GATE E."
    assert read(render(text, size, font=font))["text"] == text


@pytest.mark.parametrize("size", [28, 40])
@pytest.mark.parametrize("font", [FONT, SERIF])
def test_a_quotation_in_a_quotation_keeps_all_its_marks(read, render, font, size):
    text = """“She called it ‘home’” he said
    “‘Never’ was her word” they wrote
    It’s “in a taxi” and ‘in time’ again"""
    straight = str.maketrans("‘’“”", "''\"\"")
    found = read(render(text, size, font=font))["text"]
    assert found.translate(straight).split() == text.translate(straight).split()


@pytest.mark.parametrize("size", [10, 11, 13])
@pytest.mark.parametrize("font", [FONT, SERIF])
def test_the_tip_of_a_slash_is_no_third_quotation_mark(read, render, font, size):
    text = read(render('that of "/bin/cat" in "/usr" and "^{}" in the list', size, font=font))[
        "text"
    ]
    assert "in the list" in text and "\"'" not in text


@pytest.mark.parametrize("size", [18, 22])
def test_the_wide_dots_of_a_path_in_a_sentence_get_no_spaces(read, size):
    image, x = Image.new("L", (40 * size, 4 * size), 255), size
    runs = {"It is in the little list at ": SERIF, ".../setup.exe": MONO, " if it is there": SERIF}
    for text, font in runs.items():
        ImageDraw.Draw(image).text((x, size), text, 0, face := ImageFont.truetype(font, size))
        x += face.getlength(text)
    assert ".../setup.exe" in read(image)["text"]
