"""A PDF's own text, and the pixels that show more."""

import os
import re
import resource
import signal
import subprocess
import time
import zlib
from pathlib import Path

import jbig2
import pdfs
import pikepdf
import pytest
from conftest import FONT
from pdfs import SCANNED, TYPED, by_source, drawn, pages_of, scan, text, words
from pikepdf import Dictionary, Name
from PIL import Image, ImageDraw, ImageFont, ImageOps
from reportlab.pdfbase import pdfmetrics

pytestmark = pytest.mark.usefixtures("in_tmp")


@pytest.fixture(scope="module")
def picture(render):
    return render(SCANNED)


@pytest.fixture
def read(ocr):
    return lambda *args, **options: pages_of(ocr("--json", *args, **options))


def typed(*contents):
    with pikepdf.new() as pdf:
        for content in contents:
            pdfs.add_page(pdf, content)
        pdf.save("a.pdf")
    return "a.pdf"


def test_own_text_in_any_script(read):
    shown = ["Москва ΣΩ 10⁶ x_1 <a&b>", "\ufb01ne cafe\u0301", "2024 םלוע )בוט( םולש"]
    drawn("a.pdf", lambda c: [c.drawString(40, 250 - 20 * i, s) for i, s in enumerate(shown)])
    (page,) = read("a.pdf")
    assert [line["text"] for line in page["lines"]] == [
        shown[0],
        "fine café",
        "שלום (טוב) עולם 2024",
    ]
    assert {(line["source"], line["confidence"]) for line in page["lines"]} == {("pdf", 1)}
    assert (page["width"], page["height"]) == (1667, 1250)


@pytest.mark.parametrize(
    "content, wanted",
    [
        ("BT /F 12 Tf 1.2 Tc 40 250 Td [(AVA)20(TAR Migration)]TJ ET", "AVATAR Migration"),
        (
            "BT /F 12 Tf 40 250 Td (by)Tj 3.6 Tc [(,o)300(rc)300]TJ 0 Tc (laims)Tj ET",
            "by, or claims",
        ),
        (
            "BT /F 12 Tf 40 250 Td (eve)Tj 3.6 Tc [(ni)300(fad)300]TJ 0 Tc (ay)Tj ET",
            "even if a day",
        ),
        ("BT /F 12 Tf 40 250 Td (10)Tj /F 8 Tf 4 Ts (-6)Tj /F 12 Tf 0 Ts ( m)Tj ET", "10⁻⁶ m"),
        ("BT /F 8 Tf 4 Ts 40 250 Td (2)Tj /F 12 Tf 0 Ts (See there)Tj ET", "2 See there"),
        ("BT /F 30 Tf .8 .6 -.6 .8 60 60 Tm (DRAFT only)Tj ET", "DRAFT only"),
        (text("x") + "46.7 249.8 4 .4 re f " + text("max", x=51), "x_max"),
        (text("shown") + text("unseen", y=200, mode=3), "shown"),
        (text("shown") + text("secret", y=200) + "38 195 60 20 re f", "shown"),
        (text("shown") + "1 g " + text("white", y=200), "shown"),
        (text("shown") + "0 0 9 9 re W n " + text("clipped", y=200), "shown"),
        ("38 245 90 20 re f 1 g " + text("on black"), "on black"),
        (
            ".6 g "
            + text("Terms of Sale", 43, 247, size=30)
            + "0 g "
            + text("Terms of Sale", size=30),
            "Terms of Sale",
        ),
        (
            text("Name: " + "_" * 20 + " Age: ____") + text("Ann Lee", 90, 251),
            "Name: Ann Lee Age: ____",
        ),
        (text("Name:" + "." * 40) + text("Ann Lee", 90, 252), "Name: Ann Lee"),
        ("".join(text("l", 40 + 2.664 * i) for i in range(3)), "lll"),
    ],
)
def test_what_a_viewer_shows(read, content, wanted):
    (page,) = read(typed(content))
    assert page["text"].strip() == wanted and by_source(page, "ocr") == []


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_word_boxes_are_on_the_ink(ocr, read, rotate):
    with pikepdf.open(typed(text("Height", size=20))) as pdf:
        page = pdf.pages[0]
        page.Rotate, page.CropBox, page.UserUnit = rotate, [20, 200, 150, 290], 2
        pdf.save("b.pdf")
    (own,), (seen,) = read("b.pdf"), read("--pdf-text", "never", "b.pdf")
    assert sorted([own["width"], own["height"]]) == [750, 1084]
    assert own["text"] == seen["text"] and own["rotation"] == seen["rotation"] == -rotate % 360
    assert own["lines"][0]["box"] == pytest.approx(seen["lines"][0]["box"], abs=35)


def test_lines_end_at_cells(read):
    cells = text("left cell") + text("right", x=110) + text("a", y=200) + text("b", x=52, y=200)
    (page,) = read(typed(cells + "49 195 m 49 215 l S"))
    assert sorted(line["text"] for line in page["lines"]) == ["a", "b", "left cell", "right"]


def test_form_fields_and_notes(read):
    def draw(canvas):
        canvas.drawString(40, 250, "Name")
        canvas.acroForm.textfield(name="n", value="Ada Lovelace", x=100, y=240)

    assert by_source(read(drawn("a.pdf", draw))[0], "pdf") == words("Name Ada Lovelace")


def test_pixels_add_what_the_text_lacks(read, picture):
    (page,) = read(scan("a.pdf", picture, text(TYPED)))
    assert (by_source(page, "pdf"), by_source(page, "ocr")) == (words(TYPED), words(SCANNED))


def test_text_on_a_picture_of_itself_comes_once(read, render):
    (page,) = read(
        scan("a.pdf", render("Harbour meadow"), after=text("Harbour meadow", 55, 115, size=17))
    )
    assert words(page["text"]) == words("Harbour meadow")


@pytest.mark.parametrize(
    "layer", [{"after": text("stale", 60, 130, 3)}, {"before": text("stale", 60, 130)}]
)
def test_an_earlier_layer_is_trusted_only_on_request(read, picture, layer):
    scan("a.pdf", picture, **layer)
    assert words(read("a.pdf")[0]["text"]) == words(SCANNED)
    assert by_source(read("--pdf-text", "always", "a.pdf")[0], "pdf") == ["stale"]


def test_never_reads_pixels_alone(read):
    (page,) = read("--pdf-text", "never", typed(text(TYPED)))
    assert (by_source(page, "pdf"), by_source(page, "ocr")) == ([], words(TYPED))


def test_outlines(read):
    drawn("font.pdf", lambda c: c.drawString(40, 200, "Outlined harbour"))
    svg = pdfs.run("pdftocairo", "-svg", "font.pdf", "-").decode()
    shapes = dict(re.findall(r'id="(glyph[\d-]+)"[^>]*>\s*<path[^>]* d="([^"]*)"', svg))
    content = text(TYPED)
    for glyph, x in re.findall(r'href="#(glyph[\d-]+)" x="([\d.]+)"', svg):
        path = re.findall(r"([MLCZ])([^MLCZ]*)", shapes.get(glyph, ""))
        steps = " ".join(f"{numbers} {op.lower().replace('z', 'h')}" for op, numbers in path)
        content += f"q 1 0 0 -1 {x} 200 cm {steps} f Q "
    (page,) = read(typed(content))
    assert (by_source(page, "pdf"), by_source(page, "ocr")) == (
        words(TYPED),
        words("Outlined harbour"),
    )


SENTENCE = "quick brown invoice total amount river mountain street"


@pytest.mark.parametrize("shift", [3, 0xE000, None], ids=["other letters", "private", "absent"])
def test_fonts_that_map_wrongly(ocr, read, shift):
    line = SENTENCE if shift else "съешь же ещё этих мягких французских булок"
    drawn("sound.pdf", lambda c: c.drawString(20, 200, line))
    with pikepdf.open("sound.pdf") as pdf:
        (font,) = (f for f in pdf.pages[0].Resources.Font.values() if "/ToUnicode" in f)
        if shift:
            moved = lambda m: b"<%04X>" % (int(m[1], 16) + shift)  # noqa: E731
            font.ToUnicode.write(re.sub(rb"<(00[67].)>", moved, font.ToUnicode.read_bytes()))
        else:
            del font.ToUnicode
        pdf.save("a.pdf")
    (page,), (seen,) = read("a.pdf"), read("--pdf-text", "never", "a.pdf")
    assert by_source(page, "pdf") == [] and len(page["text"].split()) == len(seen["text"].split())
    if shift:
        ocr("a.pdf", "-o", "once.pdf"), ocr("once.pdf", "-o", "twice.pdf")
        assert page["text"].strip() == read("twice.pdf")[0]["text"].strip() == SENTENCE
        assert pdfs.found("once.pdf") == pdfs.found("twice.pdf")
        assert set(words(SENTENCE)) <= set(pdfs.found("once.pdf"))


def test_ligatures_that_are_mapped_to_ideographs(read):
    drawn("sound.pdf", lambda c: c.drawString(20, 200, "the ﬁrst quick brown oﬀer of that day"))
    with pikepdf.open("sound.pdf") as pdf:
        (font,) = (f for f in pdf.pages[0].Resources.Font.values() if "/ToUnicode" in f)
        mapping = font.ToUnicode.read_bytes().replace(b"<FB01>", b"<66006900>")
        font.ToUnicode.write(mapping.replace(b"<FB00>", b"<66006600>"))
        pdf.save("a.pdf")
    assert "昀椀rst" in pdfs.found("a.pdf")
    assert read("a.pdf")[0]["text"].strip() == "the first quick brown offer of that day"


@pytest.mark.parametrize(
    "marked, wanted",
    [("", "day-to-day 2021-2"), ("/Span <</ActualText ()>> BDC EMC", "daytoday 2021-2")],
)
def test_a_soft_hyphen_is_a_hyphen_where_the_page_hides_none(read, marked, wanted):
    with pikepdf.new() as pdf:
        page = pdfs.add_page(pdf, text("day~to~day 2021~2") + marked)
        page.Resources.Font.F.ToUnicode = pdf.make_stream(b"1 beginbfchar <7E> <00AD> endbfchar")
        pdf.save("a.pdf")
    assert read("a.pdf")[0]["text"].strip() == wanted


@pytest.mark.parametrize(
    "mapping, shown",
    [
        ("1 beginbfchar <68> <06440627> endbfchar", "(ahcde)Tj"),
        ("1 beginbfrange <67> <68> [<0628> <06440627>] endbfrange", "(ahcde)Tj"),
        ("1 beginbfrange <66> <68> <06440625> endbfrange", "(ahcde)Tj"),
        ("", "(a)Tj /Span <</ActualText <FEFF06440627>>> BDC (d)Tj EMC (cde)Tj"),
    ],
    ids=["character", "array", "range", "replacement"],
)
def test_lam_and_alef_in_one_glyph_keep_their_order(read, mapping, shown):
    letters = "4 beginbfchar <61> <0645> <63> <0633> <64> <0644> <65> <0627> endbfchar "
    with pikepdf.new() as pdf:
        page = pdfs.add_page(pdf, f"BT /F 12 Tf 40 250 Td {shown} ET")
        page.Resources.Font.F.ToUnicode = pdf.make_stream((letters + mapping).encode())
        pdf.save("a.pdf")
    assert read("a.pdf")[0]["text"].strip() == "السلام"


def test_a_vowel_mark_follows_the_letter_whose_glyph_holds_it(read):
    letters = b"3 beginbfchar <61> <05DD> <62> <05DC05B8> <63> <05E2> endbfchar"
    with pikepdf.new() as pdf:
        pdfs.add_page(pdf, text("abc")).Resources.Font.F.ToUnicode = pdf.make_stream(letters)
        pdf.save("a.pdf")
    assert read("a.pdf")[0]["text"].strip() == "\u05e2\u05dc\u05b8\u05dd"


def test_a_raised_ring_after_a_number_is_a_degree(read):
    with pikepdf.new() as pdf:
        page = pdfs.add_page(pdf, "BT /F 12 Tf 40 250 Td (45)Tj /F 8 Tf 4 Ts (~)Tj ET")
        page.Resources.Font.F.ToUnicode = pdf.make_stream(b"1 beginbfchar <7E> <25E6> endbfchar")
        pdf.save("a.pdf")
    assert read("a.pdf")[0]["text"].strip() == "45°"


def numbered_font(pdf, plain):
    """As a bitmap font of TeX: its glyphs are named by their codes, and three are not Latin-1."""
    shown = {code: chr(code) for code in range(33, 127)} | {21: "–", 28: "fi", 255: "ß"}
    widths = [
        pdfmetrics.stringWidth(shown.get(code, " "), "Helvetica", 1000) for code in range(256)
    ]
    glyphs = {
        f"/a{code}": pdf.make_stream(
            f"{widths[code]} 0 d0 BT /F 1000 Tf <{letters.encode('cp1252').hex()}> Tj ET".encode()
        )
        for code, letters in shown.items()
    }
    names = [item for code in sorted(shown) for item in (code, Name(f"/a{code}"))]
    font = Dictionary(Type=Name.Font, Subtype=Name.Type3, FirstChar=0, LastChar=255, Widths=widths)
    font.FontMatrix, font.FontBBox = [0.001, 0, 0, 0.001, 0, 0], [0, -250, 1000, 950]
    font.Encoding, font.CharProcs = Dictionary(Differences=names), Dictionary(glyphs)
    font.Resources = Dictionary(Font=Dictionary(F=plain))
    return pdf.make_indirect(font)


def test_a_font_that_only_numbers_its_glyphs(read):
    line = r"(the quick brown van goes to Stra\377e 12\02515 with \034fty)".replace(" ", ")-300(")
    with pikepdf.new() as pdf:
        page = pdfs.add_page(pdf, f"BT /A 12 Tf 20 250 Td [{line}]TJ /B 11 Tf (,)Tj ET")
        fonts = page.Resources.Font
        fonts.F.Encoding = Name.WinAnsiEncoding
        fonts.A, fonts.B = numbered_font(pdf, fonts.F), numbered_font(pdf, fonts.F)
        pdf.save("a.pdf")
    text = read("a.pdf")[0]["text"].strip().replace("–", "-")
    assert text == "the quick brown van goes to Straße 12-15 with fifty,"


def stored(pdf, picture, kind):
    """The picture as an image object."""
    bilevel = picture.point(lambda v: 255 * (v > 127), "1")
    fax = {"Filter": Name.CCITTFaxDecode}
    fax["DecodeParms"] = Dictionary(K=-1, Columns=picture.width, BlackIs1=True)
    rows = b"".join(
        b"\0" + picture.crop((0, y, picture.width, y + 1)).tobytes() for y in range(picture.height)
    )
    palette = [Name.Indexed, Name.DeviceRGB, 255, b"".join(bytes([v, v, 255]) for v in range(256))]
    arguments = {
        "flate": lambda: (picture, None, {}),
        "plain": lambda: (picture, picture.tobytes(), {"Filter": None}),
        "predictor": lambda: (
            picture,
            zlib.compress(rows),
            {"DecodeParms": Dictionary(Predictor=15, Columns=picture.width)},
        ),
        "inverted": lambda: (ImageOps.invert(picture), None, {"Decode": [1, 0]}),
        "palette": lambda: (picture, None, {"ColorSpace": palette}),
        "cmyk": lambda: (picture.convert("CMYK"), None, {}),
        "jpeg": lambda: (picture, pdfs.encoded(picture, "JPEG"), {"Filter": Name.DCTDecode}),
        "jpeg2000": lambda: (
            picture,
            pdfs.encoded(picture, "JPEG2000"),
            {"Filter": Name.JPXDecode},
        ),
        "g4": lambda: (bilevel, pdfs.g4(bilevel), fax),
        "g3": lambda: (
            bilevel,
            pdfs.g4(bilevel, "group3"),
            fax | {"DecodeParms": Dictionary(Columns=picture.width, BlackIs1=True)},
        ),
        "jbig2": lambda: (bilevel, jbig2.encode(bilevel), {"Filter": Name.JBIG2Decode}),
        "stencil": lambda: (bilevel, None, {"ImageMask": True, "ColorSpace": None}),
        "soft mask": lambda: (
            picture.resize((2, 2)).point(lambda v: 0),
            None,
            {"SMask": pdfs.image_object(pdf, ImageOps.invert(picture))},
        ),
    }
    image, data, entries = arguments[kind]()
    return pdfs.image_object(pdf, image, data, **entries)


def test_images_of_every_kind(read, picture):
    kinds = ["flate", "plain", "predictor", "inverted", "palette", "cmyk", "jpeg", "jpeg2000", "g4"]
    kinds += ["stencil", "g3", "jbig2", "soft mask"]
    with pikepdf.new() as pdf:
        for kind in kinds:
            pdfs.add_page(pdf, pdfs.place(picture), I=stored(pdf, picture, kind))
        pdf.save("a.pdf", compress_streams=False)
    # Only the last is rendered.
    os.symlink("/usr/bin/pdfimages", "pdfimages")
    env = {"PATH": os.getcwd(), "TMPDIR": os.getcwd()}
    pages = read("--pages", f"1-{len(kinds) - 1}", "a.pdf", env=env)
    pages += read("--pages", len(kinds), "a.pdf")
    assert [page["text"].strip() for page in pages] == [SCANNED] * len(kinds)
    assert sorted(os.listdir()) == ["a.pdf", "pdfimages"]
    for page in pages:
        assert page["lines"][0]["box"] == pytest.approx(pages[-1]["lines"][0]["box"], abs=12)


def test_an_image_is_turned_as_the_page_draws_it(read, picture):
    w, h = picture.width / 2, picture.height / 2
    matrices = {
        0: f"{-w} 0 0 {h} {w} 0", 1: f"{w} 0 0 {-h} 0 {h}", 2: f"0 {-h} {w} 0 0 {h}",
        3: f"{-w} 0 0 {-h} {w} {h}", 4: f"0 {h} {-w} 0 {w} 0", 5: f"0 {-h} {-w} 0 {w} {h}",
        6: f"0 {h} {w} 0 0 0",
    }  # fmt: skip
    with pikepdf.new() as pdf:
        for method, matrix in matrices.items():
            image = pdfs.image_object(pdf, picture.transpose(method))
            pdfs.add_page(pdf, f"{matrix} cm /I Do", I=image)
        pdf.save("a.pdf")
    assert {(p["text"].strip(), p["rotation"]) for p in read("a.pdf")} == {(SCANNED, 0)}


def test_a_scan_counts_its_own_pixels(read, picture):
    picture.save("a.pdf", resolution=2)
    (page,) = read("--max-pixels", picture.width * picture.height, "a.pdf")
    assert page["text"].strip() == SCANNED and page["width"] == 150 * picture.width


def test_a_box_over_a_scan_hides_its_words(read, picture):
    (page,) = read(scan("a.pdf", picture, after="40 100 300 35 re f"))
    assert page["text"].strip() == SCANNED.split("\n")[0]


def test_options_apply_to_both_sources(ocr, read, picture):
    scan("a.pdf", picture, text("Order 54212 costs $41.76") + text("far", x=340))
    assert (
        read("--region", "0,100,1200,300", "a.pdf")[0]["text"].strip() == "Order 54212 costs $41.76"
    )
    assert words(read("--region", "0,500,1600,1200", "a.pdf")[0]["text"]) == words(SCANNED)
    assert by_source(read("--allow", "0123456789.", "a.pdf")[0], "pdf") == ["41.76", "54212"]
    assert ocr("--line", "--region", "1380,140,1580,240", "a.pdf").stdout == "far\n"
    assert ocr("-f", "png", "a.pdf", text=False).stdout[16:24] == bytes.fromhex("00000683000004e2")


def test_a_long_file_takes_few_runs_of_pdftotext(read, tmp_path):
    typed(*(text(f"Page {n}") for n in range(1, 201)))
    shim = tmp_path / "pdftotext"
    shim.write_text('#!/bin/sh\necho >> runs\nexec /usr/bin/pdftotext "$@"\n')
    shim.chmod(0o755)
    pages = read("--threads", 1, "-", input=Path("a.pdf").read_bytes(), env={"PATH": str(tmp_path)})
    assert [page["text"].strip() for page in pages] == [f"Page {n}" for n in range(1, 201)]
    assert len(Path("runs").read_text()) <= 5
    assert [p["text"] for p in read("--threads", 4, "a.pdf")] == [p["text"] for p in pages]


@pytest.mark.parametrize("masked", [False, True], ids=["decoded", "rendered"])
@pytest.mark.parametrize("kind", ["flate", "predictor", "jpeg", "g4", "jbig2", "lost"])
def test_damaged_images_are_reported(read, picture, kind, masked):
    with pikepdf.new() as pdf:
        image = stored(pdf, picture, "flate" if kind == "lost" else kind)
        data, entries = image.read_raw_bytes(), dict(image.items())
        third = len(data) // 3
        data = (
            data[: 2 * third] if kind == "jpeg" else data[:third] + bytes(third) + data[2 * third :]
        )
        image = pdf.make_stream(data, Dictionary(entries))
        if masked:
            image.Mask = [0, 0]
        pdfs.add_page(pdf, pdfs.place(picture), **{"Other" if kind == "lost" else "I": image})
        pdfs.add_page(pdf, text(TYPED))
        pdf.save(
            "a.pdf", compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none
        )
    bad, good = read("a.pdf", status=1)
    assert bad["error"]["code"] == "corrupt" and good["text"].strip() == TYPED


@pytest.mark.parametrize("damage", ["cut", "lost", "font", "cmap"])
def test_damaged_text_is_reported(read, damage):
    with pikepdf.new() as pdf:
        page = pdfs.add_page(pdf, text(TYPED))
        if damage == "cut":
            page.Contents.write(
                zlib.compress(text(SENTENCE).encode())[:-20], filter=Name.FlateDecode
            )
        if damage == "font":
            del page.Resources.Font.F
        if damage == "cmap":
            system = Dictionary(Registry="Adobe", Ordering="Japan1", Supplement=2)
            glyphs = Dictionary(Subtype=Name.CIDFontType0, BaseFont=Name.X, CIDSystemInfo=system)
            page.Resources.Font.F = Dictionary(
                Subtype=Name.Type0, Encoding=Name("/No-Such-H"), DescendantFonts=[glyphs]
            )
        pdf.save(
            "a.pdf", compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none
        )
    if damage == "lost":
        Path("a.pdf").write_bytes(
            re.sub(rb"/Contents \d", b"/Contents 9", Path("a.pdf").read_bytes())
        )
    error = read("a.pdf", status=1)[0]["error"]
    assert error["code"] == ("unsupported" if damage == "cmap" else "corrupt")
    assert damage != "cmap" or "poppler-data" in error["message"]


def test_a_broken_table_of_objects_is_mended(read):
    Path("b.pdf").write_bytes(Path(typed(text(TYPED))).read_bytes().replace(b"\nxref", b"\n\n\n%"))
    assert read("b.pdf")[0]["text"].strip() == TYPED


def test_a_form_that_draws_itself(read):
    with pikepdf.new() as pdf:
        form = pdf.make_stream(b"/X Do /X Do", Subtype=Name.Form, BBox=[0, 0, 9, 9])
        pdfs.add_page(pdf, text(TYPED) + "/X Do", X=form)
        pdf.save("a.pdf")
    assert read("a.pdf")[0]["text"].strip() == TYPED


def stand_in(tmp_path, script):
    (tmp_path / "pdftotext").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "pdftotext").chmod(0o755)
    return {"PATH": str(tmp_path)}


def test_missing_poppler_and_memory_are_named(read, tmp_path):
    (page,) = read(typed(text(TYPED)), status=1, env={"PATH": str(tmp_path)})
    assert page["error"]["code"] == "unsupported" and "poppler-utils" in page["error"]["message"]
    (page,) = read("a.pdf", status=1, env=stand_in(tmp_path, "echo Out of memory >&2; exit 1"))
    assert page["error"]["code"] == "memory"


def test_missing_qpdf_is_named(read, tmp_path):
    for version in 29, 30:
        (tmp_path / f"libqpdf.so.{version}").touch()
    (page,) = read(typed(text(TYPED)), status=1, env={"LD_LIBRARY_PATH": str(tmp_path)})
    assert "install the package qpdf" in page["error"]["message"]


def bitmap_font(pdf, characters):
    """A Type 3 font as in old TeX output, whose codes and names say nothing of its letters."""
    face, procedures = ImageFont.truetype(FONT, 50), {}
    for code, char in enumerate(characters, 1):
        glyph, width = Image.new("1", (56, 64), 1), round(face.getlength(char))
        ImageDraw.Draw(glyph).text((0, 50), char, 0, face, anchor="ls")
        head = f"{width} 0 0 -14 56 50 d1 56 0 0 64 0 -14 cm BI /IM true /W 56 /H 64 /F /AHx ID "
        procedures[f"/g{code}x"] = pdf.make_stream(f"{head}{glyph.tobytes().hex()}> EI".encode())
    return Dictionary(
        Type=Name.Font,
        Subtype=Name.Type3,
        FontBBox=[0, -14, 56, 50],
        FontMatrix=[0.02, 0, 0, 0.02, 0, 0],
        CharProcs=procedures,
        Encoding=Dictionary(Differences=[1, *map(Name, procedures)]),
        FirstChar=1,
        LastChar=len(characters),
        Widths=[round(face.getlength(char)) for char in characters],
    )


def test_a_bitmap_font_with_no_mapping_is_read_from_its_pixels(read):
    characters = sorted(set(TYPED))
    codes = bytes(1 + characters.index(char) for char in TYPED).hex()
    with pikepdf.new() as pdf:
        page = pdfs.add_page(pdf, f"BT /T 12 Tf 40 250 Td <{codes}> Tj ET")
        page.Resources.Font.T = bitmap_font(pdf, characters)
        pdf.save("a.pdf")
    (page,) = read("a.pdf")
    assert by_source(page, "ocr") == words(TYPED) and page["text"].strip() == TYPED


def test_a_limit_on_file_size_does_not_matter(read):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512))

    (page,) = read("--pdf-text", "never", typed(text(TYPED)), preexec_fn=limit)
    assert page["text"].strip() == TYPED


def test_poppler_dies_with_us(ocr_path, tmp_path):
    os.mkfifo("alive")
    env = os.environ | stand_in(tmp_path, "exec /bin/sleep 60 > alive")
    with (
        subprocess.Popen([ocr_path, typed(text(TYPED))], env=env) as parent,
        open("alive") as alive,
    ):
        start = time.monotonic()
        parent.send_signal(signal.SIGTERM)
        assert alive.read() == "" and time.monotonic() - start < 50


@pytest.mark.parametrize(("angle", "size", "copies"), [(30, 16, 12), (-45, 14, 12), (0, 50, 1)])
def test_a_watermark_comes_whole_after_the_text(ocr, angle, size, copies):
    body = [f"Row {i} says that the buyer shall pay the seller on the first day" for i in range(15)]

    def draw(canvas):
        for i in range(copies):
            canvas.saveState()
            canvas.translate(30 + i % 3 * 123, 110 + i // 3 * 41)
            canvas.rotate(angle)
            canvas.setFont("Helvetica", size)
            canvas.setFillGray(0.8)
            canvas.drawString(0, 0, "Confidential")
            canvas.restoreState()
        for i, line in enumerate(body):
            canvas.drawString(20, 270 - 15 * i, line)

    text, *marks = ocr(drawn("marked.pdf", draw)).stdout.split("\n\n")
    assert text.splitlines() == body and " ".join(marks).split() == ["Confidential"] * copies


def test_a_stamp_across_a_line_leaves_both_whole(read):
    line, stamp = "The buyer shall pay the seller on the first day", "RECEIVED JAN 5"
    (page,) = read(typed(text(line) + "1 0 0 rg " + text(stamp, 100, 252, size=14)))
    assert line in page["text"] and stamp in page["text"]
