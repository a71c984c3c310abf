"""Finding inputs, and many pages on one stream."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from PIL import Image

pytestmark = pytest.mark.usefixtures("in_tmp")


def records(done):
    return [json.loads(line) for line in done.stdout.split("\n")[:-1]]


def files(done):
    return [record["file"] for record in records(done)]


def test_a_directory_is_searched_in_order(ocr, put):
    names = ["in/B.PNG", "in/a.png", "in/a/deep/x.png", "in/a/y.jpg", "in/no-suffix"]
    for name in reversed(names):
        put(name)
    Path("in/notes.txt").write_text("P1 is the first item\n")
    Path("in/._a.png").write_bytes(b"\0\5\x16\7 what macOS leaves behind")
    os.mkfifo("in/pipe.png")
    done = ocr("--json", "in/")
    assert (files(done), done.stderr) == (names, "")


def test_links_are_followed_and_loops_survived(ocr, put):
    put("in/real/a.png")
    put("elsewhere/b.png")
    links = {"alias": "real", "real/up": "..", "far": "../elsewhere", "self": "self"}
    for name, target in (links | {"c.png": "real/a.png"}).items():
        os.symlink(target, f"in/{name}")
    assert files(ocr("--json", "in")) == ["in/c.png", "in/far/b.png", "in/real/a.png"]


def test_bad_files_fail_in_their_turn(ocr, put):
    put("in/a.png", "First page")
    Path("in/b.jpg").write_text("no image")
    os.symlink("nowhere", "in/c.png")
    put("in/d.png", "Last page")
    Path("empty").mkdir()
    done = ocr("--json", "in", "empty", status=1)
    outcomes = [r.get("error", {}).get("code") or r["text"] for r in records(done)]
    assert outcomes == ["First page", "unsupported", "io", "Last page", "io"]
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == [
        "in/b.jpg",
        "in/c.png",
        "empty",
    ]


def test_headers(ocr, put):
    put("in/a.png", "One")
    put("b.png", "Two")

    def headers(*arguments, **options):
        return [s[4:-4] for s in ocr(*arguments, **options).stdout.split("\n") if s[:4] == "==> "]

    assert headers("b.png") == []
    assert headers("b.png", "--headers") == ["b.png"]
    assert headers("in") == ["in/a.png"]
    assert headers("in", "b.png") == ["in/a.png", "b.png"]
    assert headers("in", "b.png", "--no-headers") == []
    assert headers("--files-from", "-", input="b.png") == ["b.png"]


def test_any_name_gives_valid_json(ocr, put):
    names = [b"back\\slash", b"line\nbreak\r", b"not\xffutf8", b'quote"\x01', "写真".encode()]
    for name in names:
        put(b"in/" + name)
    want = ["in/" + name.decode(errors="replace") for name in names]
    assert files(ocr("--json", "in")) == want
    listing = b"".join(b"in/" + name + b"\0" for name in names)
    assert files(ocr("--json", "-0", "--files-from", "-", input=listing)) == want


@pytest.mark.parametrize(
    "listing",
    ["b c.png\nin\n", "b c.png\nin", "\ufeffb c.png\r\nin\r\n", "\nb c.png\n \n\nin\n\n"],
)
def test_files_from(ocr, put, listing):
    put("b c.png")
    put("in/a.png")
    Path("list").write_bytes(listing.encode())
    assert files(ocr("--json", "--files-from", "list")) == ["b c.png", "in/a.png"]


def test_lists_that_cannot_be_used(ocr):
    assert "use -0" in ocr("--files-from", "-", input="a.png\0b.png\0", status=2).stderr
    assert "UTF-16" in ocr("--files-from", "-", input="a.png\n".encode("utf-16"), status=2).stderr
    assert "No such file" in ocr("--files-from", "gone", status=1).stderr
    assert ocr("--files-from", "-", input="").stdout == ""


@pytest.mark.parametrize("threads", ["1", "3"])
def test_results_come_while_the_list_is_open_and_a_closed_pipe_ends_it(ocr_path, put, threads):
    put("a.png")
    command = ["timeout", "120", ocr_path, "-t", threads, "--json", "--files-from", "-"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as child:
        child.stdin.write(b"a.png\n")
        assert json.loads(child.stdout.readline())["file"] == "a.png"
        child.stdout.close()
        child.stdin.write(b"a.png\n")
        assert (child.wait(), child.stderr.read()) == (1, b"")


def test_shards_split_the_inputs_whatever_their_order(ocr):
    names = [f"{i:02}.png" for i in range(30)]
    for name in names:
        Image.new("L", (1, 1)).save(name)
    shares = [files(ocr("--json", "--shard", f"{i}/3", *names)) for i in (1, 2, 3)]
    assert sorted(sum(shares, [])) == names
    # Fixed for ever: the hosts of one job may run different versions.
    assert [[int(name[:2]) for name in share[:4]] for share in shares] == [
        [1, 2, 4, 5],
        [3, 14, 15, 17],
        [0, 6, 11, 12],
    ]
    assert files(ocr("--json", "--shard", "2/3", *reversed(names))) == shares[1][::-1]
    assert files(ocr("--json", "--shard", "2/3", ".")) == [f"./{name}" for name in shares[1]]


def test_every_shard_reports_a_missing_directory(ocr):
    for shard in "1/2", "2/2":
        assert "No such file" in ocr("--shard", shard, "unmounted", status=1).stderr


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_pages(ocr, put, kind):
    words = ["Apple", "Banana", "Cherry", "Damson"]
    path = put("-doc", *words, format=kind, resolution=200)

    def pages(*arguments, **options):
        return [(r["page"], r["text"]) for r in records(ocr("--json", *arguments, **options))]

    assert pages("--", path) == list(enumerate(words, 1))
    assert pages("--pages", "4-9,1", input=path.read_bytes()) == [(1, "Apple"), (4, "Damson")]
    assert "it has 4 pages" in ocr("--pages", "5", "--", path, status=1).stderr


def test_a_pdf_is_read_at_300_dpi_whatever_its_title(ocr, put):
    put("a.pdf", format="PDF", resolution=150, title="x\nPages: 7\nPage    1 size: 1e9 x 1e9 pts")
    (record,) = records(ocr("--json", "a.pdf"))
    assert (record["dpi"], record["text"]) == ([300, 300], "Sample text")


def test_a_picture_keeps_the_tint_that_reading_drops(ocr):
    Image.new("RGB", (64, 64), (252, 248, 238)).save("a.png")
    ocr("a.png", "-o", "a.pdf")
    subprocess.check_call(["pdfimages", "a.pdf", "out"])
    assert Image.open("out-000.ppm").getpixel((9, 9)) == (252, 248, 238)
