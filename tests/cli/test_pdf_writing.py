"""Searchable PDFs made from PDFs, which must stay what they were."""

import re
from pathlib import Path

import pdfs
import pikepdf
import pytest
from documents import pdf_sizes
from pdfs import SCANNED, TYPED, found, looks, run, scan, text, words
from pikepdf import Dictionary, Name
from PIL import Image

pytestmark = pytest.mark.usefixtures("in_tmp")


@pytest.fixture(scope="module")
def picture(render):
    return render(SCANNED)


@pytest.fixture
def convert(ocr):
    def call(*args, to="out.pdf", **options):
        done = ocr(*args, "-o", to, **options)
        run("qpdf", "--check", to)
        return done

    return call


@pytest.fixture
def rich(picture):
    """A typed page and a scan, with all that a document has beside its pages."""

    def first(canvas):
        canvas.setTitle("A title")
        canvas.drawString(40, 250, TYPED)
        canvas.linkURL("https://example.org/", (40, 245, 100, 262))
        canvas.acroForm.textfield(name="field", x=40, y=100)

    with pikepdf.open(pdfs.drawn("typed.pdf", first)) as pdf:
        second = pdfs.add_page(pdf, pdfs.place(picture), I=pdfs.image_object(pdf, picture))
        pdf.attachments["note.txt"] = b"attached"
        pdf.Root.Names.Dests = Dictionary(Names=["scan", [second.obj, Name.Fit]])
        pdf.Root.StructTreeRoot = pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot))
        with pdf.open_outline() as outline:
            outline.root.append(pikepdf.OutlineItem("The scan", pikepdf.String("scan")))
        with pdf.open_metadata(update_docinfo=False) as metadata:
            metadata["pdfaid:part"], metadata["pdfaid:conformance"] = "2", "B"
        pdf.save("rich.pdf")
    return "rich.pdf"


def streams(path):
    with pikepdf.open(path) as pdf:
        return {o.read_raw_bytes() for o in pdf.objects if isinstance(o, pikepdf.Stream)}


def test_the_original_stays(convert, rich):
    assert convert(rich).stderr == ""
    assert found("out.pdf") == words(TYPED, SCANNED) and looks("out.pdf") == looks(rich)
    assert streams(rich) <= streams("out.pdf")
    with pikepdf.open("out.pdf") as pdf, pikepdf.open(rich) as original:
        assert set(pdf.Root.keys()) == set(original.Root.keys()) and pdf.docinfo.Title == "A title"
        assert len(pdf.pages[0].Annots) == 2 and "note.txt" in pdf.attachments
        assert pdf.open_metadata().pdfa_status == "2B" and pdf.pdf_version == original.pdf_version
        assert b"/Artifact BMC" in pdf.pages[1].Contents[0].read_bytes()


def test_a_second_run_changes_nothing(convert, rich):
    convert(rich, to="once.pdf"), convert("--threads", 3, rich, to="again.pdf")
    assert Path("once.pdf").read_bytes() == Path("again.pdf").read_bytes()
    convert("once.pdf")
    assert streams("out.pdf") == streams("once.pdf")


def test_a_typed_file_is_copied(convert):
    pdfs.drawn("a.pdf", lambda c: c.drawString(40, 250, TYPED))
    for mode in "auto", "never":
        convert("--pdf-text", mode, "a.pdf", to=f"{mode}.pdf")
        assert Path(f"{mode}.pdf").read_bytes() == Path("a.pdf").read_bytes()


@pytest.mark.parametrize("kind", ["invisible", "under the image", "in a form", "mid-line"])
def test_an_earlier_layer_is_replaced(convert, picture, kind):
    stale, stamp = text("stale", 60, 130, 0 if kind == "under the image" else 3), text(TYPED)
    if kind == "mid-line":
        stale, stamp = "", f"BT /F 12 Tf 20 TL 40 270 Td 3 Tr (stale)' 0 Tr ({TYPED})Tj ET "
    with pikepdf.new() as pdf:
        form = pdf.make_stream(stale.encode(), Subtype=Name.Form, BBox=[0, 0, 400, 300])
        content = ("/X Do " if kind == "in a form" else stale) + pdfs.place(picture) + stamp
        pdfs.add_page(pdf, content, I=pdfs.image_object(pdf, picture), X=form)
        pdf.save("a.pdf")
    convert("a.pdf")
    assert found("out.pdf") == words(TYPED, SCANNED) and looks("out.pdf") == looks("a.pdf")


def test_a_layer_outside_the_region_stays(convert, picture):
    scan("a.pdf", picture, after=text("stale", 60, 130, 3) + text("kept", mode=3))
    convert("--region", "0,500,1600,1200", "a.pdf")
    assert found("out.pdf") == words("kept", SCANNED)


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_a_scan_is_set_upright_with_its_text_in_place(ocr, convert, picture, rotate):
    scan("a.pdf", picture, Rotate=rotate, CropBox=[20, 60, 380, 280], UserUnit=1.5)
    convert("a.pdf")
    with pikepdf.open("out.pdf") as pdf:
        assert pdf.pages[0].get("/Rotate", 0) == 0
    seen, layer = (
        pdfs.pages_of(ocr("--json", "--pdf-text", mode, "out.pdf"))[0]["lines"]
        for mode in ("auto", "always")
    )
    assert [line["text"] for line in layer] == SCANNED.split("\n")
    for ours, theirs in zip(seen, layer, strict=True):
        assert theirs["source"] == "pdf" and theirs["box"] == pytest.approx(ours["box"], abs=20)


def test_encryption_stays(convert, picture):
    scan("plain.pdf", picture)
    run("qpdf", "--encrypt", "", "owner", 256, "--print=none", "--", "plain.pdf", "a.pdf")
    convert("a.pdf")
    assert found("out.pdf") == words(SCANNED)
    assert run("qpdf", "--show-encryption", "out.pdf") == run("qpdf", "--show-encryption", "a.pdf")


def test_a_trailer_that_counts_too_few_objects(convert, picture):
    """Pillow 13.1 leaves its last object, which holds the title, out of the count."""
    picture.save("a.pdf", resolution=150, title="A title")
    saved = Path("a.pdf").read_bytes()
    (info,) = re.findall(rb"/Info (\d+)", saved)
    miscounted, changes = re.subn(rb"/Size \d+", b"/Size " + info, saved)
    assert changes == 1
    Path("a.pdf").write_bytes(miscounted)
    convert("a.pdf")
    assert found("out.pdf") == words(SCANNED)
    with pikepdf.open("out.pdf") as pdf:
        assert pdf.docinfo.Title == "A title"


def test_a_signature_gets_a_warning(convert, picture):
    with pikepdf.open(scan("plain.pdf", picture)) as pdf:
        field = Dictionary(FT=Name.Sig, T="s", V=Dictionary(ByteRange=[0, 1, 2, 3]))
        pdf.Root.AcroForm = Dictionary(Fields=[pdf.make_indirect(field)])
        pdf.save("a.pdf")
    assert re.search("a.pdf.*signature", convert("a.pdf").stderr)


def test_other_pages_leave_the_file(convert, rich):
    convert("--pages", 1, rich)
    assert found("out.pdf") == words(TYPED)
    with pikepdf.open("out.pdf") as pdf:
        assert not any(isinstance(o, pikepdf.Stream) and "/Width" in o for o in pdf.objects)


def test_joining_warns_that_pdfa_is_lost(convert, put):
    with pikepdf.new() as pdf:
        pdfs.add_page(pdf, pdfs.text(TYPED))
        pdf.Root.OutputIntents = [pikepdf.Dictionary(S=pikepdf.Name.GTS_PDFA1)]
        pdf.Root.Metadata = pdf.make_stream(b"")
        pdf.save("archived.pdf")
    assert "PDF/A status" in convert(put("a.png", "Cover sheet"), "archived.pdf").stderr


def test_inputs_of_both_kinds_are_joined(convert, rich, put):
    done = convert(put("a.png", "Cover sheet"), rich, rich, put("b.png", "Last sheet"))
    assert "loses its attachments" in done.stderr
    pages = run("pdftotext", "out.pdf", "-").decode().split("\f")[:-1]
    wanted = ["Cover sheet", TYPED, SCANNED, TYPED, SCANNED, "Last sheet"]
    assert [words(page) for page in pages] == [words(page) for page in wanted]
    with pikepdf.open("out.pdf") as pdf, pdf.open_outline() as outline:
        assert [item.title for item in outline.root] == ["rich.pdf"] * 2
        targets = [item.children[0].destination[0] for item in outline.root]
        assert [pdf.pages.index(pikepdf.Page(target)) for target in targets] == [2, 4]
        assert len(pdf.Root.AcroForm.Fields) == 2 and len(pdf.pages[3].Annots) == 2


@pytest.mark.parametrize("bad", [0, 1])
def test_a_page_that_cannot_be_read_stays(ocr, picture, bad):
    with pikepdf.new() as pdf:
        for number in range(2):
            data = pdfs.encoded(picture, "JPEG")[: 2000 if number == bad else None]
            image = pdfs.image_object(pdf, picture, data, Filter=Name.DCTDecode)
            pdfs.add_page(pdf, pdfs.place(picture), I=image)
        pdf.save("a.pdf")
    assert "damaged PDF" in ocr("a.pdf", "-o", "out.pdf", status=1).stderr
    assert len(pdf_sizes("out.pdf")) == 2 and found("out.pdf") == words(SCANNED)
    assert streams("a.pdf") <= streams("out.pdf")


def test_black_and_white_goes_in_as_g4(convert, picture):
    bilevel = picture.point(lambda v: 255 * (v > 127), "1")
    bilevel.save("a.png")
    convert("a.png")
    assert b" ccitt " in run("pdfimages", "-list", "out.pdf")
    run("pdfimages", "-png", "out.pdf", "back")
    assert Image.open("back-000.png").convert("1").tobytes() == bilevel.tobytes()


def test_a_photo_gets_a_sensible_size(convert):
    Image.new("L", (2000, 1000), 200).save("a.jpg", dpi=(72, 72))
    convert("a.jpg")
    assert pdf_sizes("out.pdf") == [(842, 421)]
