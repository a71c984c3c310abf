"""make install, make uninstall and make deb, with the binary that is under test."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(bool(os.environ.get("SANITIZE")), reason="packs the plain build")


def run(*command, **options):
    return subprocess.check_output([str(word) for word in command], text=True, **options)


@pytest.fixture
def make(ocr_path, tmp_path):
    """Runs make on a build folder that holds only the binary, which it must not remake."""
    build = tmp_path / "build"
    build.mkdir()
    (build / "ocr").symlink_to(ocr_path)
    clean = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    return lambda *words: run(
        "make", "-o", build / "ocr", f"BUILD={build}", *words, cwd=ROOT, env=clean
    )


def test_install_and_uninstall(make, put, tmp_path):
    where = f"DESTDIR={tmp_path}/a root", "PREFIX=/opt"
    make("install", *where)
    prefix = tmp_path / "a root/opt"
    assert run(prefix / "bin/ocr", put(tmp_path / "a.png"), cwd="/") == "Sample text\n"
    for name in (
        "man/man1/ocr.1",
        "bash-completion/completions/ocr",
        "zsh/site-functions/_ocr",
        "fish/vendor_completions.d/ocr.fish",
    ):
        assert (prefix / "share" / name).is_file()
    make("uninstall", *where)
    assert [path for path in prefix.rglob("*") if not path.is_dir()] == []


def test_deb(make, put, tmp_path):
    make("deb")
    (package,) = tmp_path.glob("build/ocr_*.deb")
    assert "libpng" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    assert run(tmp_path / "root/usr/bin/ocr", put(tmp_path / "a.png"), cwd="/") == "Sample text\n"
    assert (tmp_path / "root/usr/share/man/man1/ocr.1.gz").is_file()


def test_the_man_page_has_no_warnings():
    assert run("groff", "-man", "-ww", "-z", ROOT / "man/ocr.1", stderr=subprocess.STDOUT) == ""


def test_completions(ocr_path):
    path = {"env": os.environ | {"PATH": f"{ocr_path.parent}:{os.environ['PATH']}"}, "cwd": ROOT}
    bash = ". completions/ocr.bash; COMP_WORDS=(ocr $@); COMP_CWORD=$#; _ocr; echo ${COMPREPLY[*]}"
    assert run("bash", "-c", bash, "-", "--sk", **path) == "--skip-existing\n"
    assert run("bash", "-c", bash, "-", "--format", "=", "h", **path) == "hocr\n"
    assert run("bash", "-c", bash, "-", "--fetch-model", "oc", **path) == "ocrs\n"
    fish = (
        "source completions/ocr.fish; complete -C 'ocr -f ho'; complete -C 'ocr --fetch-model oc'"
    )
    offered = run("fish", "--no-config", "-c", fish, **path).splitlines()
    assert [line.split("\t")[0] for line in offered[:2]] == ["hocr", "ocrs"]
    zsh = (
        "_arguments() { :; }; _wanted() { print -l $names; }; source completions/_ocr; _ocr_models"
    )
    assert "ocrs" in run("zsh", "-fc", zsh, **path).split()
