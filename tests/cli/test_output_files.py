"""--output and --out-dir lose nothing and replace no input."""

import json
import os
import resource
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image

pytestmark = pytest.mark.usefixtures("in_tmp")


def tree(folder):
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    ("name", "start"),
    [("o.jsonl", b'{"file"'), ("o.xml", b"<?xml"), ("o.PDF", b"%PDF"), ("o.md", b"Sample text\n")],
)
def test_the_suffix_picks_the_format(ocr, put, name, start):
    assert ocr(put("a.png"), "-o", name).stdout == ""
    assert Path(name).read_bytes().startswith(start)


def test_output_replaces_text_but_only_with_a_result(ocr, put):
    Path("o.txt").write_text("an older and longer text\n")
    ocr("gone.png", "-o", "o.txt", status=1)
    ocr("gone.png", "-o", "new.pdf", status=1)
    assert tree(".") == {"o.txt": b"an older and longer text\n"}
    ocr(put("a.png"), "-o", "o.txt")
    assert Path("o.txt").read_text() == "Sample text\n"


def test_a_pdf_is_whole_or_left_as_it_was(ocr, put):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    put("a.png")
    Path("old.pdf").write_text("older")
    Path("old.pdf").chmod(0o600)
    before = tree(".")
    for name in "old.pdf", "new.pdf":
        assert "too large" in ocr("a.png", "--force", "-o", name, status=1, preexec_fn=limit).stderr
    assert tree(".") == before
    ocr("a.png", "--force", "-o", "old.pdf")
    assert Path("old.pdf").read_bytes().startswith(b"%PDF") and tree(".").keys() == before.keys()
    assert Path("old.pdf").stat().st_mode & 0o777 == 0o600


def test_output_is_never_an_input(ocr, put):
    put("in/a.png")
    os.link("in/a.png", "hard.txt")
    os.symlink("in/a.png", "soft.txt")
    Path("list").write_text("in/a.png\n")
    before = tree(".")
    for words in ("in/a.png -o in/a.png", "in -o hard.txt", "in -o soft.txt"):
        assert "also an input" in ocr(*words.split(), "--force", status=2).stderr
    ocr("--files-from", "list", "-o", "list", status=2)
    ocr("--files-from", "-", "-o", "hard.txt", "--force", input="in/a.png\n", status=2)
    with open("in/a.png", "rb") as image:
        ocr("-o", "in/a.png", "--force", stdin=image, status=2)
    assert tree(".") == before


def test_an_image_is_replaced_only_by_force(ocr, put):
    put("b.png")
    before = put("a.png", "Precious").read_bytes()
    assert "--force" in ocr("-o", "a.png", "b.png", status=2).stderr
    assert Path("a.png").read_bytes() == before
    ocr("-o", "a.png", "b.png", "--force")
    assert Path("a.png").read_bytes() != before


def test_redirected_output_is_not_taken_for_an_input(ocr, put):
    put("a.png")
    with open("all.pdf", "wb") as output:
        assert ocr(".", "-f", "pdf", stdout=output).stderr == ""


def test_a_full_or_closed_output_fails(ocr, put):
    put("a.png")
    assert "No space left" in ocr("a.png", "-o", "/dev/full", status=1).stderr
    with open("/dev/full", "wb") as full:
        for argument in "a.png", "--help":
            assert "No space left" in ocr(argument, stdout=full, status=1).stderr
    assert "closed" in ocr("a.png", preexec_fn=lambda: os.close(1), status=1).stderr


def test_out_dir_names(ocr, put, in_tmp):
    for name in "work/scans/a/b.png", "work/scans/a/b.jpg", "up.png", "far.png":
        put(name)
    inputs = ["./scans//", "../up.png", in_tmp / "far.png", "scans/a/b.png"]
    done = ocr("-O", "out/text", *inputs, cwd="work")
    names = ["scans/a/b.jpg", "scans/a/b.png", "up.png", str(in_tmp / "far.png")[1:]]
    assert tree("work/out/text") == {f"{name}.txt": b"Sample text\n" for name in names}
    assert done.stdout + done.stderr == ""


def test_a_collision_is_refused(ocr, put):
    put("work/a.png", "Inner")
    put("a.png", "Outer")
    done = ocr("-O", "out", "a.png", "../a.png", cwd="work", status=1)
    assert done.stderr == "ocr: ../a.png: its result would have the same name as that of a.png\n"
    assert tree("work/out") == {"a.png.txt": b"Inner\n"}


def test_out_dir_is_not_searched(ocr, put):
    put("a.png")
    for _ in range(2):
        ocr("-O", "out", "-f", "png", ".")
    assert list(tree("out")) == ["a.png.png"]
    assert "never searched" in ocr("-O", "out", "out", status=1).stderr


def test_results_among_the_inputs_replace_none(ocr, put):
    put("in/a.png")
    ocr("-O", ".", "-f", "png", "in")
    first = tree(".")
    ocr("-O", ".", "-f", "png", "--skip-existing", "in")
    assert tree(".") == first and len(first) == 2
    mine = put("in/a.png.png", "Precious").read_bytes()
    assert "would replace the input" in ocr("-O", ".", "-f", "png", "in", status=1).stderr
    assert Path("in/a.png.png").read_bytes() == mine


def test_links_in_out_dir_lead_nowhere(ocr, put):
    put("in/a.png")
    put("b.png")
    os.makedirs("out")
    os.makedirs("outside")
    Path("outside/keep").write_text("kept")
    os.symlink("../outside", "out/in")
    os.symlink("../outside/keep", "out/b.png.txt")
    assert "symbolic link" in ocr("-O", "out", "in", "b.png", status=1).stderr
    assert tree("outside") == {"keep": b"kept"}
    assert Path("out/b.png.txt").read_text() == "Sample text\n"


def test_a_failed_input_is_tried_again(ocr, put):
    whole = put("in/a.tif", "First page", "Second page", format="TIFF").read_bytes()
    Path("in/a.tif").write_bytes(whole[:-2000])
    Path("in/b.png").touch()
    done = ocr("--json", "-O", "out", "in", status=1)
    failed = [(r["file"], r["page"]) for r in map(json.loads, done.stdout.splitlines())]
    assert failed == [("in/a.tif", 2), ("in/b.png", 1)]
    assert list(tree("out")) == ["in/a.tif.json.partial"]
    assert b"First page" in tree("out")["in/a.tif.json.partial"]
    Path("in/a.tif").write_bytes(whole)
    put("in/b.png")
    ocr("--json", "-O", "out", "--skip-existing", "in")
    assert list(tree("out")) == ["in/a.tif.json", "in/b.png.json"]


def test_a_picture_for_each_page(ocr, put, render):
    put("a.tif", "One", "The second", format="TIFF")
    assert "png takes one page" in ocr("a.tif", "-o", "o.png", status=2).stderr
    assert not Path("o.png").exists()
    put("a.tif.page2")
    assert "same name" in ocr("a.tif", "a.tif.page2", "-f", "png", "-O", "out", status=1).stderr
    assert list(tree("out")) == ["a.tif.page2.png", "a.tif.png"]
    assert Image.open("out/a.tif.page2.png").size == render("The second").size


def test_a_result_that_cannot_be_written_leaves_nothing(ocr, put):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = ocr("--json", "-O", "out", put("a.png"), preexec_fn=limit, status=1)
    assert (done.stderr, tree("out")) == ("ocr: out/a.png.json: File too large\n", {})


def test_a_killed_run_is_finished_with_the_same_files(ocr, ocr_path, put):
    put("in/a.png")
    put("in/b.tif", *[f"Page {i}" for i in range(60)], format="TIFF")
    put("in/c.png")
    ocr("-O", "whole", "in")
    with subprocess.Popen([ocr_path, "-t", "1", "-O", "out", "in"]) as child:
        while child.poll() is None and len(list(Path("out").glob("in/*"))) < 2:
            time.sleep(0.001)
        child.kill()
    done_before = Path("out/in/a.png.txt").stat().st_ino
    assert all(tree("whole")[n] == data for n, data in tree("out").items() if n.endswith(".txt"))
    ocr("-O", "out", "--skip-existing", "in")
    assert tree("out") == tree("whole")
    assert Path("out/in/a.png.txt").stat().st_ino == done_before


def test_two_runs_on_the_same_inputs_do_not_mix(ocr, ocr_path, put):
    put("in/a.tif", *[f"Page {i}" for i in range(12)], format="TIFF")
    ocr("-O", "whole", "in")
    children = [subprocess.Popen([ocr_path, "-O", "out", "in"]) for _ in range(3)]
    assert [child.wait() for child in children] == [0, 0, 0]
    assert tree("out") == tree("whole")
