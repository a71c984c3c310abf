"""Text that cannot be read well leaves a sign: in `unread`, or on stderr."""

import io
import json

import pytest
from conftest import WORDS, write
from PIL import Image, ImageOps

PROSE = """The harbour lights were lit at seven and the last
ferry left with twelve people and a dog on board.
Snow had closed the upper pass since the morning,
so the post came round by sea for the second time.
Nobody on the quay could remember a colder week,
and the school sent the children home before noon."""


@pytest.mark.parametrize("size", [16, 19, 22, 26])
def test_a_line_that_the_edge_cuts_is_not_printed_as_other_words(ocr, render, size):
    whole = [" ".join(WORDS[i : i + 5]) for i in range(5)]
    last = "accepts the following command line arguments here"
    page = render("\n".join([*whole, last]), size, margin=0)
    page = ImageOps.expand(page, (20, 20, 20, 0), 255)
    reported = 0
    for lost in [0, *range(round(0.42 * size), round(0.6 * size))]:
        page.crop((0, 0, page.width, page.height - lost)).save(data := io.BytesIO(), "PNG")
        record = json.loads(ocr("--json", "-", input=data.getvalue()).stdout)
        assert [line["text"] for line in record["lines"]] == whole + [last] * (lost == 0)
        reported += len(record.get("unread", []))
    assert reported > 0


def test_a_word_that_the_edge_spoils_is_reported_and_the_rest_printed(ocr):
    last = "the other parts of the aggregate are not used here"
    sizes, reported = range(16, 32, 2), 0
    for size in sizes:
        page = Image.new("L", (32 * size, 9 * size), 255)  # it ends at the last baseline
        for row, text in enumerate([*(" ".join(WORDS[i : i + 5]) for i in range(4)), last]):
            write(page, (20, size * (3 + 1.5 * row)), text, size, anchor="ls")
        page.save(data := io.BytesIO(), "PNG")
        record = json.loads(ocr("--json", "-", input=data.getvalue()).stdout)
        found = record["lines"][-1]["text"]
        assert found.startswith("the other") and found.endswith("used here")
        reported += found == last.replace("aggregate ", "") and len(record["unread"]) == 1
    assert reported >= len(sizes) / 4  # a g without its tail may also read surely, as an a


def test_a_mirrored_page_is_reported_as_unread(ocr, render):
    text = "\n".join(" ".join(WORDS[i : i + 5]) for i in range(5))
    ImageOps.mirror(render(text)).save(data := io.BytesIO(), "PNG")
    done = ocr("--json", "-", input=data.getvalue())
    assert len(json.loads(done.stdout)["unread"]) >= 4 and "not read" in done.stderr


@pytest.mark.parametrize("size", [5, 6])
@pytest.mark.parametrize("copies", [1, 2, 3, 4])
def test_tiny_print_is_printed_or_reported(ocr, render, size, copies):
    render("\n".join([PROSE] * copies), size).save(data := io.BytesIO(), "PNG")
    done = ocr("--json", "-", input=data.getvalue())
    record = json.loads(done.stdout)
    assert len(record["lines"]) + len(record.get("unread", [])) >= 0.8 * 6 * copies
    assert "hard to read" in done.stderr or "was not read" in done.stderr


def test_pages_that_are_hard_to_read_get_one_warning_for_their_file(ocr, render, tmp_path):
    good = render(PROSE, 38, 200)
    poor = good.reduce(8)
    files = {"good": [good], "poor": [poor], "one": [good, poor], "two": [good, poor, good, poor]}
    for name, pages in files.items():
        pages[0].save(tmp_path / f"{name}.tif", save_all=True, append_images=pages[1:])
    lines = ocr("--min-confidence", 0, ".", cwd=tmp_path).stderr.splitlines()
    assert [line.split(" hard to read")[0] for line in lines if "may be wrong" in line] == [
        "ocr: ./one.tif: page 2 is",
        "ocr: ./poor.tif: the text is",
        "ocr: ./two.tif: page 2 and 1 more are",
    ]
