"""The Python package, from a wheel that is built here and installed outside the checkout."""

import importlib
import io
import json
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, examples
from documents import pdf_words
from PIL import Image

pytestmark = [
    pytest.mark.skipif(bool(os.environ.get("SANITIZE")), reason="packs the plain build"),
    pytest.mark.usefixtures("in_tmp"),
]
TEXT = "Sample text"


@pytest.fixture(scope="module")
def site(ocr_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    env = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    env["BUILD"] = os.path.relpath(ocr_path.parent, ROOT)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, env=env, check=True)
    (wheel,) = folder.glob("ocr-*-py3-none-linux_*.whl")
    subprocess.run([*pip, "install", "--no-index", "--target", folder / "site", wheel], check=True)
    return folder / "site"


@pytest.fixture(scope="module")
def package(site):
    sys.path.insert(0, str(site))
    yield importlib.import_module("ocr")
    sys.path.remove(str(site))


@pytest.fixture
def three(put):
    return put("three.tif", "First page", "Second page", "Third page", format="TIFF")


def test_the_wheel_stands_alone(site):
    assert (site / "ocr/py.typed").exists()
    assert "Requires-Dist" not in next(site.glob("ocr-*/METADATA")).read_text()
    script = "import ocr; print(open('/proc/self/maps').read())"
    env = {"PYTHONPATH": str(site)}
    maps = subprocess.check_output([sys.executable, "-S", "-c", script], env=env, text=True)
    assert "libs/ocrpng16" in maps and "libpng" not in maps and "libjpeg" not in maps


@pytest.mark.parametrize(
    "example", examples("python.md", "python"), ids=lambda text: str(len(text))
)
def test_the_examples_run(package, put, capsys, example):
    put("scan.pdf", TEXT, format="PDF", resolution=300)
    exec(example, {})
    printed = capsys.readouterr().out
    assert TEXT in printed or printed.startswith("unsupported ")


def test_a_page_is_the_commands_json(package, ocr):
    path = ROOT / "test-images/cases/ruled-table.png"
    record, (page,) = json.loads(ocr("--json", path).stdout), package.read(path).pages
    assert (page.text, page.width, page.height) == (
        record["text"],
        record["width"],
        record["height"],
    )
    words = [(word.text, list(word.box)) for line in page.lines for word in line.words]
    assert words == [(w["text"], w["box"]) for line in record["lines"] for w in line["words"]]
    assert [block.kind for block in page.blocks] == [block["kind"] for block in record["blocks"]]
    truth = path.with_suffix(".gt.txt").read_text().splitlines()
    assert [" ".join(row) for row in page.tables[0].rows] == truth
    assert page.markdown == ocr("-f", "markdown", path).stdout


def test_every_kind_of_source(package, render, put):
    grey, data = render(TEXT), put("é.png", TEXT).read_bytes()
    array = np.asarray(grey)
    clear = Image.new("RGBA", grey.size)
    clear.putalpha(Image.fromarray(255 - array))
    sources = [
        *("é.png", Path("é.png"), data, bytearray(data), io.BytesIO(data), clear),
        *(grey.convert(mode) for mode in ("1", "P", "RGB", "CMYK", "F")),
        *(array, array > 128, array / 255, array.astype(np.uint16) * 257, np.asarray(clear)),
        Image.fromarray(array.astype(np.uint16) * 200 + 1000),
        np.asarray(grey.convert("RGB"))[:, :, ::-1],
        np.flipud(np.flipud(array).copy()),
        np.pad(array, 9)[9:-9, 9:-9],
        np.asfortranarray(array),
    ]
    assert [package.read(source).text for source in sources] == [TEXT] * len(sources)


def test_pages_come_in_order_on_any_threads(package, ocr, three):
    for engine in package.Engine(threads=1), package.Engine(threads=2):
        document = engine.read(three)
        assert document.text + "\n" == ocr(three).stdout
        assert document.to_bytes("hocr") == ocr("-f", "hocr", three, text=False).stdout
        pages = engine.read_pages(three, pages=[3, 1])
        assert [(page.number, page.text) for page in pages] == [
            (3, "Third page"),
            (1, "First page"),
        ]


def test_pdfs_are_written(package, three):
    package.convert(three, "all.pdf")
    assert [text for text, _ in pdf_words("all.pdf")][::2] == ["First", "Second", "Third"]
    package.read(three, keep_images=True).save("kept.pdf")
    assert Path("kept.pdf").read_bytes() == Path("all.pdf").read_bytes()
    package.read("all.pdf", pages=[2], keep_images=True).save("part.pdf")
    assert [text for text, _ in pdf_words("part.pdf")] == ["Second", "page"]
    with pytest.raises(package.ArgumentError, match="keep_images"):
        package.read(three, pages=[1]).save("bare.pdf")
    with pytest.raises(package.ArgumentError, match="also the input"):
        package.convert("all.pdf", "all.pdf")
    with pytest.raises(package.ArgumentError, match="docx"):
        package.convert(three, "all.docx")
    with pytest.raises(package.ArgumentError, match="no page to write"):
        package.convert(three, "none.pdf", pages=[])
    with pytest.raises(FileNotFoundError, match="gone/all.txt"):
        package.convert(three, "gone/all.txt")
    with pytest.raises(package.CancelledError):
        package.convert(three, "all.pdf", cancel=lambda: True)
    assert Path("kept.pdf").read_bytes() == Path("all.pdf").read_bytes()
    assert sorted(os.listdir()) == ["all.pdf", "kept.pdf", "part.pdf", "three.tif"]


def test_errors(package, put):
    path = put("a.png")
    for kind, message, source, options in [
        (OSError, "gone.png: No such file", "gone.png", {}),
        (package.CorruptError, None, path.read_bytes()[:300], {}),
        (ValueError, "NUL", "a.png\0b", {}),
        (ValueError, "no page 2", path, {"pages": [2]}),
        (ValueError, "region", path, {"region": (9, 9, 2, 2)}),
        (ValueError, "pdf_text", path, {"pdf_text": "yes"}),
        (ValueError, r"not \(3, 9, 9\)", np.zeros((3, 9, 9)), {}),
        (ValueError, "from 0 up", np.full((9, 9), np.nan), {}),
        (TypeError, "no option 'lang'", path, {"lang": "eng"}),
        (TypeError, "not int", 7, {}),
        (ZeroDivisionError, None, path, {"cancel": lambda: 1 / 0}),
    ]:
        with pytest.raises(kind, match=message):
            package.read(source, **options)
    with pytest.raises(package.FileError, match="nothing: no such folder or model"):
        package.Engine("nothing")


def test_a_bad_page_need_not_cost_the_others(package, put):
    path = put("a.tif", "Short", "A line that makes this page too large", "Brief", format="TIFF")
    engine, errors = package.Engine(max_pixels=30_000), []
    with pytest.raises(package.LimitError, match="a.tif: page 2: the image is"):
        engine.read(path)
    assert engine.read(path, on_error=errors.append).text == "Short\n\f\nBrief"
    copy = pickle.loads(pickle.dumps(errors[0]))
    assert (copy.page, copy.code, str(copy)) == (2, "limit", str(errors[0]))


def test_reads_overlap_in_threads(package, put):
    """Each read waits, inside the library, for the others to be there too."""
    path, barrier, waited = put("a.png"), threading.Barrier(3, timeout=60), threading.local()
    engine = package.Engine(threads=1)

    def meet():
        if not hasattr(waited, "once"):
            waited.once = barrier.wait()

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: engine.read(path, cancel=meet).text, range(3))) == [TEXT] * 3


def test_multiprocessing(package, three):
    own = package.read(three)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        document = pool.apply_async(package.read, [three]).get(120)
    assert (document.text, document.markdown) == (own.text, own.markdown)
    assert document.pages[2].lines == own.pages[2].lines and document.pages[2].unread == []


def test_unread_text_is_listed_and_warned_of(package, foreign):
    model, path = foreign
    with pytest.warns(package.UnreadTextWarning) as caught:
        document = package.Engine(model).read(path)
    assert len(caught) == 1 and "ocr.fetch_model('ppocr-v5-korean')" in str(caught[0].message)
    assert caught[0].filename == __file__
    unread = sorted(document.pages[1].unread, key=lambda text: text.box.top)
    assert [(u.script, u.model) for u in unread] == [("Hang", "ppocr-v5-korean"), ("Hebr", None)]


def test_models(package, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert package.list_models()[0] == package.Model(
        "ocrs", "Latin (ASCII)", "CC-BY-SA-4.0", 12231945, False
    )
    with pytest.raises(package.FileError, match=r"call ocr.fetch_model\('ocrs'\)"):
        package.Engine("ocrs")
    with pytest.raises(package.ArgumentError, match="no such model"):
        package.fetch_model("nothing")
