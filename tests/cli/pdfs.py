"""PDFs for the tests, and what other programs find in them."""

import io
import json
import subprocess
import zlib

import pikepdf
from pikepdf import Dictionary, Name
from PIL import Image
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

SCANNED = "Harbour meadow ticket\nEngine forest basket"
TYPED = "Typed words stay"
PAGE = (400, 300)

pdfmetrics.registerFont(ttfonts.TTFont("sans", "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"))


def run(*command):
    return subprocess.check_output([str(word) for word in command])


def found(path):
    """The words that a search finds, in no order."""
    return sorted(run("pdftotext", "-raw", path, "-").decode().split())


def words(*texts):
    return sorted(" ".join(texts).split())


def looks(path):
    return run("pdftoppm", "-r", 30, "-gray", "-cropbox", path)


def pages_of(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def by_source(record, source):
    return words(*(line["text"] for line in record["lines"] if line["source"] == source))


def drawn(path, *draw_pages):
    """A page for each function, which takes a reportlab canvas with the font "sans" set."""
    canvas = Canvas(str(path), PAGE, invariant=True)
    for draw in draw_pages:
        canvas.setFont("sans", 12)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return path


def add_page(pdf, content, **objects):
    """`content` may use /F, which is Helvetica, and the objects by their names."""
    page = pdf.add_blank_page(page_size=PAGE)
    font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica)
    page.Resources = Dictionary(Font=Dictionary(F=font), XObject=Dictionary(**objects))
    page.Contents = pdf.make_stream(content.encode("latin-1"))
    return page


def text(string, x=40, y=250, mode=0, size=12):
    return f"BT {mode} Tr /F {size} Tf {x} {y} Td ({string}) Tj ET "


def place(image, name="I", x=40, y=100):
    """Draws an image at 144 dpi."""
    return f"q {image.width / 2} 0 0 {image.height / 2} {x} {y} cm /{name} Do Q "


def image_object(pdf, image, data=None, **entries):
    """Flate-compressed, unless `data` and a Filter are given."""
    space = {"1": "Gray", "L": "Gray", "P": "Gray", "RGB": "RGB", "CMYK": "CMYK"}[image.mode]
    defaults = {
        "Subtype": Name.Image,
        "Width": image.width,
        "Height": image.height,
        "BitsPerComponent": 1 if image.mode == "1" else 8,
        "ColorSpace": Name(f"/Device{space}"),
        "Filter": Name.FlateDecode,
    }
    entries = {key: value for key, value in (defaults | entries).items() if value is not None}
    return pdf.make_stream(data or zlib.compress(image.tobytes()), **entries)


def encoded(image, format, **options):
    data = io.BytesIO()
    image.save(data, format, **options)
    return data.getvalue()


def g4(image, compression="group4"):
    """The code of a bilevel image, for BlackIs1."""
    data = encoded(image, "TIFF", compression=compression, tiffinfo={278: image.height})
    tags = Image.open(io.BytesIO(data)).tag_v2
    return data[tags[273][0] :][: tags[279][0]]


def scan(path, image, before="", after="", **entries):
    """One page with the image, between two pieces of content. `entries` go into the page."""
    with pikepdf.new() as pdf:
        page = add_page(pdf, before + place(image) + after, I=image_object(pdf, image))
        for key, value in entries.items():
            page[f"/{key}"] = value
        pdf.save(path)
    return path
