"""The binary under the name `tesseract`: its command line, and its real clients."""

import math
import os
import shutil
import subprocess
import sys

import pytesseract
import pytest
from conftest import ROOT
from documents import alto_words, hocr_elements, hocr_words, pdf_sizes, pdf_words, tool, tsv_words
from PIL import Image, ImageOps

TEXT = """The ferry left the harbour at dawn with
the mail and two crates of lemons for
the islands. It came back late in the
evening, when the tide had turned and
the lamps were lit along the quay."""
WORDS = TEXT.split()


@pytest.fixture(autouse=True)
def link(ocr_path, tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "tesseract").symlink_to(ocr_path)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def page(render, tmp_path):
    image = render(TEXT, margin=60)
    image.save(tmp_path / "page.png", dpi=(200, 200))
    return image


def tesseract(*args, status=0, **options):
    done = subprocess.run(["tesseract", *args], capture_output=True, **options)
    assert done.returncode == status and b"Sanitizer" not in done.stderr, done.stderr
    return done.stdout.decode(errors="replace"), done.stderr.decode()


def texts(words):
    return [text for text, _ in words]


def test_version_and_languages():
    assert tesseract("--version")[0].startswith("tesseract 5.3.0\n ocr ")
    listing, messages = tesseract("--list-langs")
    header, *codes = listing.splitlines()
    assert header.endswith(":") and not messages and f"({len(codes)})" in header
    assert {"eng", "osd", "deu", "tur", "rus", "ell", "vie"} <= set(codes) and "kor" not in codes
    assert str(pytesseract.get_tesseract_version()) == "5.3.0"
    assert "fra" in pytesseract.get_languages()


def test_all_outputs_in_one_run(page, tmp_path):
    configs = "txt", "tsv", "hocr", "alto", "pdf", "makebox"
    assert tesseract("-l", "eng+deu", "page.png", "--oem", "1", "out", *configs) == ("", "")
    assert (tmp_path / "out.txt").read_text() == TEXT + "\n"
    words = tsv_words((tmp_path / "out.tsv").read_bytes())
    assert texts(words) == texts(pdf_words("out.pdf")) == WORDS
    assert hocr_words((tmp_path / "out.hocr").read_bytes()) == words
    assert alto_words((tmp_path / "out.xml").read_bytes()) == words
    boxes = [line.split() for line in (tmp_path / "out.box").read_text().splitlines()]
    assert "".join(box[0] for box in boxes) == "".join(WORDS)
    left, top, _, bottom = words[0][1]
    assert [int(boxes[0][i]) for i in (1, 2, 4)] == pytest.approx(
        [left, page.height - bottom, page.height - top], abs=1
    )


def test_a_parameter_alone_chooses_the_output(page, tmp_path):
    tesseract("page.png", "page.png", "-c", "tessedit_create_tsv=1", "--tessdata-dir", "none")
    assert [path.name for path in tmp_path.glob("page.png.*")] == ["page.png.tsv"]


def test_streams_lists_and_pages(page, render, tmp_path):
    assert (
        tesseract("stdin", "stdout", input=(tmp_path / "page.png").read_bytes())[0].split() == WORDS
    )
    render("first sheet").save("two.tif", save_all=True, append_images=[render("second sheet")])
    (tmp_path / "list.txt").write_bytes(b"two.tif\r\npage.png\r\n")
    assert tesseract("list.txt", "-")[0] == f"first sheet\n\f\nsecond sheet\n\f\n{TEXT}\n"
    assert tesseract("two.tif", "-", "-c", "tessedit_page_number=1")[0] == "second sheet\n"
    for separator in "", "[PAGE]":
        text = tesseract("two.tif", "-", "-c", f"page_separator={separator}")[0]
        assert text == f"first sheet\n{separator}second sheet\n"


def test_a_missing_language_beside_a_present_one_is_a_warning(page):
    output, message = tesseract("page.png", "-", "-l", "heb+eng")
    assert output.split() == WORDS and "Failed loading language 'heb'" in message


def test_one_block_is_read_across_its_columns():
    path = ROOT / "test-images/cases/two-columns.png"
    lines = [line for line in tesseract(path, "-")[0].splitlines() if line]
    left, right = lines[: len(lines) // 2], lines[len(lines) // 2 :]
    for mode in "6", "single_block":
        rows = tesseract(path, "-", "--psm", mode)[0].splitlines()
        assert rows == [f"{a} {b}" for a, b in zip(left, right, strict=True)]


def test_text_only_pdf_at_a_given_resolution(page):
    tesseract("page.png", "out", "--dpi", "72", "-c", "textonly_pdf=1", "pdf")
    assert pdf_sizes("out.pdf") == [page.size]
    assert texts(pdf_words("out.pdf")) == WORDS
    assert len(tool("pdfimages", "-list", "out.pdf").splitlines()) == 2  # only its heading


@pytest.mark.parametrize(
    ("mode", "text"),
    [("7", "one short line"), ("raw_line", "one line"), ("8", "word"), ("10", "7")],
)
def test_line_and_word_modes(render, mode, text):
    render(text, margin=8).save("line.png")
    assert tesseract("line.png", "-", "--psm", mode)[0] == text + "\n"


def test_whitelist_by_option_config_word_and_file(render, tmp_path):
    render("4O7l5").save("code.png")
    (tmp_path / "mine").write_text("\ufeff# digits\r\ntessedit_char_whitelist\t0123456789 \r\n")
    for how in ["-c", "tessedit_char_whitelist=0123456789"], ["digits"], ["mine"]:
        text = tesseract("code.png", "-", "-psm", "7", *how)[0].strip()
        assert text.startswith("4") and text.replace(" ", "").isdigit()


def test_exif_is_not_applied(page):
    exif = Image.Exif()
    exif[0x0112] = 6
    page.save("turned.jpg", exif=exif)
    title = hocr_elements(tesseract("turned.jpg", "-", "hocr")[0].encode(), "ocr_page")[0][1]
    assert title["bbox"] == f"0 0 {page.width} {page.height}"


@pytest.mark.parametrize("degrees", [-3, 2])
def test_deskew_angle(page, degrees):
    page.rotate(-degrees, Image.BICUBIC, expand=True, fillcolor=255).save("skewed.png")
    output, report = tesseract("--psm", "2", "skewed.png", "stdout")
    angle = float(report.split("Deskew angle:")[1])
    assert not output and math.degrees(angle) == pytest.approx(degrees, abs=0.3)


def test_a_blank_page_is_no_error():
    Image.new("L", (300, 200), 255).save("blank.png")
    assert tesseract("blank.png", "-") == ("", "")
    assert "Orientation confidence: 0.00" in tesseract("blank.png", "-", "--psm", "0")[0]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["page.png", "out", "-l", "heb"], "Failed loading language 'heb'"),
        (["page.png", "out", "-l", "kor"], "run: ocr --fetch-model ppocr-v5-korean"),
        (["page.png", "out", "lstmbox"], "lstmbox: this output is not written"),
        (["page.png", "out", "-c", "tessedit_create_page_xml=1"], "this output is not written"),
        (["page.png", "out", "--psm", "14"], "0 to 13"),
        (["page.png", "out", "--psm"], "needs a value"),
        (["page.png", "out", "--fast"], "unknown option"),
        (["page.png", "out", "-c", "textonly_pdf"], "NAME=VALUE"),
        (["page.png", "-", "txt", "tsv"], "one format"),
        (["page.png", "none/out"], "none/out.txt"),
        (["missing.png", "out"], "missing.png"),
        (["page.png"], "Usage"),
    ],
)
def test_errors_leave_no_output(page, tmp_path, args, cause):
    output, message = tesseract(*args, status=1)
    assert cause in message and not output and not list(tmp_path.glob("out*"))


def test_unknown_settings_do_not_stop_ocrmypdf(page):
    output, message = tesseract("page.png", "-", "-c", "thresholding_method=2", "nonesuch")
    assert output.split() == WORDS and "nonesuch" in message
    assert "parameter not found" not in message and "read_params_file" not in message


def test_the_input_is_never_overwritten(page, tmp_path):
    shutil.copy("page.png", "scan.pdf")
    assert "also an input" in tesseract("scan.pdf", "scan", "pdf", status=2)[1]
    assert (tmp_path / "scan.pdf").read_bytes() == (tmp_path / "page.png").read_bytes()


def test_pytesseract(page, tmp_path):
    assert pytesseract.image_to_string(page, lang="eng") == TEXT + "\n"
    data = pytesseract.image_to_data(page, output_type="dict")
    assert [text for text in data["text"] if text] == WORDS and max(data["line_num"]) == 5
    assert texts(hocr_words(pytesseract.image_to_pdf_or_hocr(page, extension="hocr"))) == WORDS
    assert texts(alto_words(pytesseract.image_to_alto_xml(page))) == WORDS
    assert pytesseract.image_to_boxes(page, output_type="dict")["char"][:3] == list("The")
    pdf, text, boxes = pytesseract.run_and_get_multiple_output(page, ["pdf", "txt", "box"])
    assert pdf == pytesseract.image_to_pdf_or_hocr(page) and text.split() == WORDS and boxes
    (tmp_path / "out.pdf").write_bytes(pdf)
    assert texts(pdf_words("out.pdf")) == WORDS
    with pytest.raises(pytesseract.TesseractError, match="chi_sim"):
        pytesseract.image_to_string(page, lang="chi_sim")


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_pytesseract_orientation(page, turn):
    report = pytesseract.image_to_osd(page.rotate(-turn, expand=True), output_type="dict")
    assert (report["orientation"], report["rotate"]) == (turn, -turn % 360)
    assert report["orientation_conf"] >= 14


@pytest.mark.parametrize(
    ("degrees", "options"),
    [(0, []), (0, ["--pdf-renderer", "sandwich"]), (93, ["--rotate-pages", "--deskew"])],
)
def test_ocrmypdf(page, tmp_path, degrees, options):
    scan = ImageOps.expand(page, 40, 255).rotate(-degrees, Image.BICUBIC, True, fillcolor=255)
    scan.save("in.pdf", resolution=200, quality=95)
    command = [sys.executable, "-m", "ocrmypdf", "-l", "eng+fra", "--sidecar", "out.txt", *options]
    done = subprocess.run([*command, "in.pdf", "out.pdf"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out.txt").read_text().split() == WORDS
    words = pdf_words("out.pdf", dpi=200)
    assert texts(words) == WORDS
    first_row = [box for _, box in words[:8]]
    assert first_row[-1][0] > first_row[0][2] and abs(first_row[-1][3] - first_row[0][3]) < 8


@pytest.mark.skipif(bool(os.environ.get("SANITIZE")), reason="it runs no code of ours")
def test_the_link_never_replaces_a_real_tesseract(ocr_path, tmp_path):
    def make(target):
        # -o: install the binary under test as it is.
        settings = f"BUILD={ocr_path.parent}", f"DESTDIR={tmp_path}", "PREFIX=/usr"
        command = ["make", "-C", ROOT, "-o", ocr_path, target, *settings]
        return subprocess.run(command, capture_output=True, env={"PATH": os.defpath}).returncode

    installed = tmp_path / "usr" / "bin" / "tesseract"
    assert make("install") == 0 and not os.path.lexists(installed)
    assert make("install-tesseract-link") == make("install-tesseract-link") == 0
    assert "standing in" in tool(installed, "--version")
    assert make("uninstall") == 0 and not os.path.lexists(installed)
    installed.write_text("the real one")
    assert make("install-tesseract-link") != 0 and make("uninstall") == 0
    assert installed.read_text() == "the real one"
