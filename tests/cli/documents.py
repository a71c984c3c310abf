"""Made-up pages, and readers for the documents that ocr writes."""

import math
import re
import subprocess
import xml.etree.ElementTree as ET

XHTML = "{http://www.w3.org/1999/xhtml}"
ALTO = "{http://www.loc.gov/standards/alto/ns-v4#}"


def bounds(quad):
    xs, ys = zip(*quad, strict=True)
    return [round(min(xs)), round(min(ys)), round(max(xs)), round(max(ys))]


def make_page(cells, rotation=0, skew=0.0, leftward=False, **fields):
    """A record for write_pages. A cell is (x, y, text), with characters of 16 by 32 pixels."""
    angle = math.radians(skew - rotation)
    cos, sin = math.cos(angle), math.sin(angle)

    def quad(left, top, length):
        left = 1200 - left - length if leftward else left
        corners = (left, top), (left + length, top), (left + length, top + 32), (left, top + 32)
        centred = [(x - 600, y - 600) for x, y in corners]
        return [[600 + x * cos - y * sin, 600 + x * sin + y * cos] for x, y in centred]

    lines = []
    for x, y, text in cells:
        words, at = [], x
        for word in text.split(" "):
            words.append({"text": word, "confidence": 0.875, "quad": quad(at, y, 16 * len(word))})
            at += 16 * (len(word) + 1)
        whole = quad(x, y, 16 * len(text))
        lines.append({"text": text, "confidence": 0.875, "quad": whole, "words": words})
    page = {"file": "page.png", "page": 1, "width": 1200, "height": 1200, "lines": lines}
    return page | {"rotation": rotation, "skew": math.radians(skew)} | fields


def page_words(page):
    """(text, box) of each word in a record."""
    return [(w["text"], bounds(w["quad"])) for line in page["lines"] for w in line["words"]]


def tsv_words(document):
    words = []
    for row in (line.split("\t") for line in document.decode().splitlines()[1:]):
        left, top, width, height = map(int, row[6:10])
        if row[0] == "5":
            words.append((row[11], [left, top, left + width, top + height]))
    return words


def hocr_elements(document, kind):
    """(element, its properties) for each of one class."""
    return [
        (element, dict(part.strip().split(" ", 1) for part in element.get("title").split(";")))
        for element in ET.fromstring(document).iterfind(f".//*[@class='{kind}']")
    ]


def hocr_words(document):
    words = hocr_elements(document, "ocrx_word")
    return [(word.text, [int(n) for n in title["bbox"].split()]) for word, title in words]


def alto_words(document):
    words = []
    for word in ET.fromstring(document).iter(ALTO + "String"):
        left, top, width, height = (int(word.get(k)) for k in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
        words.append((word.get("CONTENT"), [left, top, left + width, top + height]))
    return words


def tool(*args):
    """The output of a program that must succeed without a complaint."""
    done = subprocess.run([str(a) for a in args], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout


def pdf_words(path, dpi=300):
    """(text, box in pixels) of each word, as poppler sees them."""
    edges = "xMin", "yMin", "xMax", "yMax"
    document = ET.fromstring(tool("pdftotext", "-bbox", path, "-"))
    return [
        (word.text, [float(word.get(edge)) * dpi / 72 for edge in edges])
        for word in document.iter(XHTML + "word")
    ]


def pdf_sizes(path):
    """Each page's width and height in points."""
    sizes = re.findall(r"Page +\d+ size: +([\d.]+) x ([\d.]+)", tool("pdfinfo", "-l", 999, path))
    return [(float(width), float(height)) for width, height in sizes]
