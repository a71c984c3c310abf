"""The library inside awkward hosts. tests/library/host.c plays them."""

import os
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT

pytestmark = pytest.mark.usefixtures("in_tmp")


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    # With LOCPATH set, glibc leaks a copy of it when one of qpdf's dependencies is loaded.
    return {"LOCPATH": str(folder), "ASAN_OPTIONS": "detect_leaks=0"}


@pytest.fixture
def files(put):
    put("a.png", "First file", dpi=(137, 137))
    put("b.pdf", "One page", "Another page", format="PDF", resolution=300)
    return ["a.png", "b.pdf"]


@pytest.mark.parametrize("format", ["pdf", "alto", "hocr", "json"])
def test_a_german_locale_changes_no_byte(host, ocr, files, german, format):
    assert host(format, *files, env=german) == ocr("-f", format, *files, text=False).stdout


@pytest.mark.skipif(bool(os.environ.get("SANITIZE")), reason="its allocator hangs after a fork")
def test_children_read_after_a_fork(host, ocr, files):
    assert host("fork", *files) == ocr("--json", *files, text=False).stdout * 40


def test_signals_interrupt_nothing(host, ocr, files):
    expected = ocr("--json", *files, text=False).stdout
    image = Path("a.png").read_bytes()
    os.unlink("a.png")
    os.mkfifo("a.png")
    writer = "sleep 0.2; exec >a.png; head -c 100 whole; sleep 0.2; tail -c +101 whole"
    Path("whole").write_bytes(image)
    with subprocess.Popen(["timeout", "60", "sh", "-c", writer]):
        assert host("signals", *files) == expected


def test_the_library_names_no_flag_of_the_command():
    for path in (ROOT / "src").rglob("*.c"):
        for line in path.read_text().splitlines():
            if '"' in line and not line.lstrip().startswith(("*", "/*")):
                flags = "--max-pixels", "--out-dir", "--pages", "-model", "--pdf-text", "--allow"
                assert not any(flag in line for flag in flags), f"{path}: {line}"
