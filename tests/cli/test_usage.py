"""Options, exit statuses, and what is printed on a terminal."""

import json
import os
import pty
import re
import resource
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.usefixtures("in_tmp")


def on_terminal(command, streams):
    """Runs a command with some of its streams on a terminal; gives its status and the screen."""
    screen, terminal = pty.openpty()
    others = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    child = subprocess.Popen(command, **others | dict.fromkeys(streams, terminal))
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    return child.wait(), shown.decode()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--colour", "unknown or ambiguous option '--colour'"),
        ("-x", "unknown option '-x'"),
        ("-l eng", "no language option"),
        ("--format", "--format needs a value"),
        ("--line=1", "--line takes no value"),
        ("-f doc", "unknown format 'doc'"),
        ("--pdf-text yes", "auto, always or never"),
        ("-t 0", "--threads"),
        ("-t 2x", "--threads"),
        ("--shard 0/2", "--shard"),
        ("--shard 3/2", "--shard"),
        ("--pages 3-1", "--pages"),
        ("--region 5,5,5,9", "--region"),
        ("--region 1,2,3", "--region"),
        ("--min-confidence 80", "--min-confidence"),
        ("--min-confidence nan", "--min-confidence"),
        ("--max-pixels -1", "--max-pixels"),
        ("-o a -O b x.png", "exclude each other"),
        ("-o a -o b", "given twice"),
        ("--skip-existing x.png", "needs --out-dir"),
        ("-0", "needs --files-from"),
        ("-O out -", "standard input has no name"),
        ("-O out", "standard input has no name"),
        ("- --files-from -", "only once"),
        ("-f png a.png b.png", "png takes one page"),
    ],
)
def test_bad_usage(ocr, arguments, message):
    done = ocr(*arguments.split(), status=2)
    assert message in done.stderr and done.stderr.startswith("ocr: ")
    assert (done.stdout, os.listdir()) == ("", [])


def test_an_unknown_instruction_set_is_bad_usage(ocr):
    assert "OCR_ISA" in ocr("--version", env={"OCR_ISA": "mmx"}, status=2).stderr


def test_version_names_the_models_and_instruction_set(ocr):
    text = ocr("--version", env={"OCR_ISA": "portable"}).stdout
    assert re.fullmatch(r"ocr \d+\.\d+\.\d+\nmodels: .+\ninstruction set: portable\n", text)


@pytest.mark.parametrize(
    "file", ["man/ocr.1", *(f"packaging/completions/{n}" for n in ("ocr.bash", "_ocr", "ocr.fish"))]
)
def test_every_option_is_documented(ocr, file):
    options = set(re.findall(r'\{"([a-z-]+)", \w+_argument', (ROOT / "cli/options.c").read_text()))
    assert set(re.findall(r"--([a-z-]+)", ocr("--help").stdout)) == options
    text = (ROOT / file).read_text().replace("\\-", "-").replace(" -l ", " --")
    assert options <= set(re.findall(r"--([a-z-]+)", text))


def test_standard_input(ocr, put):
    path = put("a.png", "Hello world")
    assert ocr(input=path.read_bytes()).stdout == "Hello world\n"
    with path.open("rb") as file:
        assert json.loads(ocr("--json", "-", stdin=file).stdout)["file"] == "-"
    assert ocr(status=1).stderr == "ocr: -: the file is empty\n"


def test_a_name_may_look_like_an_option(ocr, put):
    put("-t.png", "Hello world")
    assert ocr("--", "-t.png").stdout == "Hello world\n"


def test_region_keeps_the_coordinates_of_the_whole_image(ocr, render):
    page = Image.new("L", (700, 400), 255)
    page.paste(render("First part"), (0, 0))
    page.paste(render("Second part"), (300, 250))
    page.save("a.png")
    record = json.loads(ocr("--json", "--region", "280,200,700,400", "a.png").stdout)
    left, top, _, _ = record["lines"][0]["box"]
    assert (record["text"], record["width"]) == ("Second part", 700)
    assert abs(left - 330) < 12 and abs(top - 280) < 12


def test_a_suffix_that_is_no_format_gives_text_and_a_warning(ocr, put):
    put("a.png")
    assert "writing plain text, since .docx" in ocr("a.png", "-o", "out.docx").stderr
    assert Path("out.docx").read_text() == "Sample text\n"
    assert ocr("a.png", "-o", "out.log").stderr == ""
    assert ocr("a.png", "-f", "text", "-o", "out.docx").stderr == ""


def test_names_cannot_drive_the_terminal(ocr):
    message = ocr("é\x1b\x9b".encode() + b"\x9b.png", status=1).stderr
    assert message == "ocr: é\\x1b\\xc2\\x9b\\x9b.png: No such file or directory\n"


def test_the_pixel_limit_names_its_option(ocr, put):
    assert "100 pixels (see --max-pixels)\n" in ocr("--max-pixels=100", put("a"), status=1).stderr


@pytest.mark.skipif(bool(os.environ.get("SANITIZE")), reason="sanitizers reserve terabytes")
def test_sixteen_threads_fit_in_a_gigabyte_of_address_space(ocr):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1_024_000_000,) * 2)

    pages = [ROOT / "test-images/cases/two-columns.png"] * 16
    assert ocr("-t", 16, "--no-headers", *pages, preexec_fn=limit).stdout.count("\f") == 15


def test_unread_text_gets_one_line_for_each_file(ocr, foreign):
    model, path = foreign
    done = ocr("--model", model, path, path)
    assert "Read this" in done.stdout and "£" not in done.stdout
    assert done.stderr == 2 * (
        f"ocr: {path}: text in Korean (Hang) was not read in 2 places; run: ocr --fetch-model "
        "ppocr-v5-korean; text in Hebrew (Hebr) was not read in 1 place, and no model in "
        "--list-models reads that script\n"
    )


def test_timings_go_to_stderr(ocr, put):
    done = ocr("--timings", put("a.png"))
    stages = re.findall(r"^(\w+) +\d+\.\d ms$", done.stderr, re.M)
    assert stages == ["load", "decode", "detect", "recognize", "layout", "write", "total"]
    assert done.stdout == "Sample text\n"


def test_no_input_on_a_terminal_prints_the_usage(ocr_path):
    status, shown = on_terminal([ocr_path], ["stdin", "stderr"])
    assert status == 2 and shown.startswith("Usage: ocr")


def test_binary_formats_stay_off_the_terminal(ocr_path, put):
    status, shown = on_terminal([ocr_path, "-f", "pdf", put("a.png")], ["stdout", "stderr"])
    assert status == 2 and "not written to a terminal" in shown and "%PDF" not in shown


def test_progress(ocr_path, put):
    for i in range(3):
        put(f"in/{i}.png")
    status, shown = on_terminal([ocr_path, "in"], ["stderr"])
    assert status == 0 and re.match(r"1/3 files, [\d.]+ pages/s, 0:00:\d\d left", shown)
    assert shown.endswith("\r\033[K")
    assert on_terminal([ocr_path, "-q", "in"], ["stderr"]) == (0, "")
    assert on_terminal([ocr_path, "in/0.png"], ["stderr"]) == (0, "")
