"""The scripts that the built-in models read with no option, and those that they name."""

import json

import pytest
from conftest import SERIF
from PIL import Image

SANS = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
CJK = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"
READ = {
    "Russian": ("Cyrl", "Москва, Россия\nОна живёт в доме у реки и работает с Linux."),
    "Ukrainian": ("Cyrl", "Її син і донька навчаються у Києві."),
    "Belarusian": ("Cyrl", "Мы ўсе жывём у вялікім горадзе."),
    "Bulgarian": ("Cyrl", "Тя ще пътува до България през юни."),
    "Serbian": ("Cyrl", "Њена кућа је нова и ту живе људи."),
    "Macedonian": ("Cyrl", "Таа ќе дојде утре во нашиот град."),
    "Greek": ("Grek", "Το πλοίο φεύγει από το λιμάνι στις 7 το πρωί."),
    "Vietnamese": ("Latn", "Tôi học tiếng Việt ở trường đại học."),
}
NAMED = {
    "Hani": (CJK, "今天天气很好，我们去公园散步。\n学而时习之，不亦说乎", "ppocr-v6-small"),
    "Hang": (CJK, "회의는 서울에서 열렸습니다\n모두 와 주셔서 감사합니다", "ppocr-v5-korean"),
    "Arab": (SANS, "ذهب الولد إلى المدرسة في الصباح\nوعاد إلى البيت في المساء", "ppocr-v5-arabic"),
    "Hebr": (SANS, "הילד הלך לבית הספר בבוקר\nוחזר הביתה בשעות הערב", None),
}


@pytest.fixture
def read(ocr, tmp_path):
    """read(image, *flags) -> its JSON record and the messages, with no model downloaded."""

    def run(image, *flags):
        image.save(tmp_path / "page.png")
        done = ocr("--json", *flags, tmp_path / "page.png", env={"XDG_CACHE_HOME": str(tmp_path)})
        return json.loads(done.stdout), done.stderr

    return run


@pytest.mark.parametrize("language", READ)
def test_languages_are_read_in_their_own_script(read, render, language):
    script, text = READ[language]
    page, said = read(render(text, font=SERIF))
    assert not said and "unread" not in page
    assert page["text"].split() == text.split()
    assert {line["script"] for line in page["lines"]} == {script}


def test_words_of_twin_letters_follow_their_line(read, render):
    text = "Our coach has a copy of the map\nНаш сосед взял сахар и хлеб"
    assert read(render(text))[0]["text"] == text


def test_allowed_letters_may_be_cyrillic(read, render):
    page, _ = read(render("Номер А 123 ВС 77"), "--allow", "АВЕКМНОРСТУХ0123456789")
    assert page["text"].endswith("А 123 ВС 77")


def test_words_of_other_characters_are_left_out(read, render):
    page, _ = read(render("Order 54212 costs 41.76 dollars"), "--allow", "0123456789.")
    assert page["text"] == "54212 41.76"


@pytest.mark.parametrize("script", NAMED)
def test_other_scripts_are_reported_as_unread(read, render, script):
    font, text, model = NAMED[script]
    image = render(f"A notice for all visitors\n{text}", font=font)
    page, said = read(image)
    assert page["text"].strip("\n,. ") == "A notice for all visitors"
    assert {unread["script"] for unread in page["unread"]} == {script}
    assert max(unread["box"][3] for unread in page["unread"]) > image.height - 45
    assert said.count("\n") == 1 and (not model or f"--fetch-model {model}" in said)


def test_unread_boxes_cover_their_lines_and_are_drawn(ocr, read, render, tmp_path):
    image = render("今天天气很好，我们去公园散步。\n会议于2024年3月15日在北京举行。", font=CJK)
    page, _ = read(image)
    assert page["text"] == "" and [unread["script"] for unread in page["unread"]] == ["Hani"] * 2
    left, _, right, _ = page["unread"][1]["box"]
    assert left < 35 and right > image.width - 60  # the full stop may be left out
    image.save(tmp_path / "page.png")
    ocr(tmp_path / "page.png", "-o", tmp_path / "seen.png", env={"XDG_CACHE_HOME": str(tmp_path)})
    colours = Image.open(tmp_path / "seen.png").getcolors(1 << 16)
    assert {colour: count for count, colour in colours}[230, 0, 0] > 2 * (right - left)


@pytest.mark.parametrize("size", [20, 24, 27, 32])
def test_a_lone_line_that_ends_in_low_letters_keeps_them_small(read, render, size):
    text = READ["Serbian"][1]
    assert read(render(text, size, font=SERIF))[0]["text"].split() == text.split()


@pytest.mark.parametrize(
    "text",
    [
        "Ma sœur a un grand cœur.",
        "Jest już późno, a źródło jest daleko.",
        "Jis įėjo į namą ir įdėjo knygą.",
        "Ώρα για φαγητό στο σπίτι.",
        "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM",
        "See pages 44–47 for the range 3.9–5.4",
        "The pump moves 12 m³/h at full speed",
        "Smith† and Jones‡ wrote the report",
    ],
)
def test_letters_and_signs_that_prose_seldom_shows_are_read(read, render, text):
    assert read(render(text, 32, font=SERIF))[0]["text"] == text


@pytest.mark.parametrize(
    "text", ["За него голосовали все", "За 15 лет", "3a. Results of Figure 3a"]
)
def test_the_page_tells_a_russian_word_from_a_figure_and_a_letter(read, render, text):
    assert read(render(text, 32))[0]["text"] == text
