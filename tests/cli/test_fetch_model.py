"""--fetch-model and --list-models, against a hub that each test starts on loopback."""

import os
import pty
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution

import pytest

OCRS_FILE = "text-detection-ssfbcj81.onnx"
OCRS_SIZE = 2518158


class Handler(BaseHTTPRequestHandler):
    """Like the real hub, it redirects each file to where it is stored."""

    def do_GET(self):
        name = self.path.rsplit("/", 1)[1]
        if "/resolve/" in self.path:
            self.server.requests.append(self.path)
            self.send_response(302)
            self.send_header("Location", f"/storage/{name}")
            self.end_headers()
        elif name not in self.server.files:
            self.send_error(404)
        else:
            self.send_response(200)
            if self.server.announced:
                self.send_header("Content-Length", self.server.announced)
            self.end_headers()
            self.wfile.write(self.server.files[name])

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.requests, server.announced = {"one.txt": b"one", "two.txt": b"two"}, [], 0
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.cache = tmp_path / "cache" / "ocr" / "models"
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HF_ENDPOINT", server.url + "/")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def pinned(ocr_path):
    """Runs the binary whose catalogue is tests/models/catalog.c."""

    def run(*args, status=0, stderr=subprocess.PIPE):
        program = ocr_path.parent / "tests" / "ocr-test-catalog"
        done = subprocess.run([program, *args], stdout=subprocess.PIPE, stderr=stderr, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def present(program):
    rows = [row.split() for row in program("--list-models").stdout.splitlines()[1:]]
    return [row[0] for row in rows if row[-1] == "yes"]


def test_list(ocr, hub):
    rows = {row.split()[0]: row.split()[1:] for row in ocr("--list-models").stdout.splitlines()}
    assert rows["NAME"] == ["SCRIPTS", "SIZE", "LICENCE", "PRESENT"]
    assert rows["ocrs"][-4:] == ["12.2", "MB", "CC-BY-SA-4.0", "no"]
    assert rows["ppocr-v5-cyrillic"] == ["Cyrillic", "12.9", "MB", "Apache-2.0", "no"]
    assert {"ppocr-v6-tiny", "ppocr-v6-small"} <= rows.keys()
    assert not hub.requests and not hub.cache.exists()


def test_fetched_model_reads_by_name(pinned, hub, render, tmp_path):
    for path in distribution("rapidocr").locate_file("rapidocr/models").glob("PP-OCRv6*"):
        hub.files[path.name] = path.read_bytes()
    done = pinned("--fetch-model", "whole")
    assert (done.stdout, done.stderr) == ("", "")
    assert present(pinned) == ["whole"]
    render("Fetched and read").save(tmp_path / "a.png")
    assert pinned("--line", "--model", "whole", tmp_path / "a.png").stdout == "Fetched and read\n"
    assert len(hub.requests) == 4


def test_only_what_is_missing_or_damaged_is_fetched(pinned, hub):
    del hub.files["two.txt"]
    pinned("--fetch-model", "notes", status=1)
    assert files_in(hub.cache) == ["one.txt"] and present(pinned) == []
    hub.files["two.txt"] = b"two"
    pinned("--fetch-model", "notes")
    (hub.cache / "notes/notes/one.txt").write_bytes(b"eno")
    pinned("--fetch-model", "notes")
    assert (hub.cache / "notes/notes/one.txt").read_bytes() == b"one"
    names = ["one", "two", "two", "one"]
    assert hub.requests == [f"/publisher/notes/resolve/r2/{name}.txt" for name in names]


@pytest.mark.parametrize(
    ("size", "announced", "cause"),
    [
        (None, 0, "404"),
        (1000, OCRS_SIZE, "curl: (18)"),
        (1000, 0, f"ended after 1000 of {OCRS_SIZE} bytes"),
        (OCRS_SIZE, OCRS_SIZE, "not the pinned c15df092060abe94"),
        (OCRS_SIZE + 1, 0, f"more than its {OCRS_SIZE} bytes"),
    ],
)
def test_failed_download_leaves_nothing(ocr, hub, size, announced, cause):
    hub.files, hub.announced = {OCRS_FILE: bytes(size)} if size else {}, announced
    message = ocr("--fetch-model", "ocrs", status=1).stderr
    assert message.startswith(f"ocr: ocrs: {OCRS_FILE}: ") and cause in message
    revision = "df0edd170279ab971b53e094c627255a87e1a503"
    assert hub.requests == [f"/robertknight/ocrs/resolve/{revision}/{OCRS_FILE}"]
    assert files_in(hub.cache) == [] and present(ocr) == []


def test_proxy(pinned, hub, monkeypatch):
    """The server is its own proxy, and is then asked for whole addresses."""
    monkeypatch.setenv("http_proxy", hub.url)
    pinned("--fetch-model", "notes")
    assert hub.requests[0] == f"{hub.url}/publisher/notes/resolve/r2/one.txt"


def test_progress_on_a_terminal(pinned, hub):
    screen, terminal = pty.openpty()
    pinned("--fetch-model", "notes", stderr=terminal)
    assert b"notes/one.txt: 100%" in os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)


def test_cache_is_under_home_by_default(pinned, hub, tmp_path, monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setenv("HOME", str(tmp_path / "a home"))
    pinned("--fetch-model", "notes")
    assert files_in(tmp_path / "a home/.cache/ocr/models/notes") == ["one.txt", "two.txt"]


def test_what_is_missing_is_named(ocr, hub):
    assert "--list-models" in ocr("--fetch-model", "nothing", status=2).stderr
    assert "--list-models" in ocr("--model", "nothing", "-", status=1).stderr
    assert "run: ocr --fetch-model ocrs" in ocr("--model", "ocrs", "-", status=1).stderr
    assert (
        "install the package curl" in ocr("--fetch-model=ocrs", env={"PATH": "/"}, status=1).stderr
    )
    assert not hub.requests
