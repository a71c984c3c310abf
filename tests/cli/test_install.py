"""make install, make uninstall and make deb, with the build that is under test."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import ROOT, examples
from documents import pdf_words

pytestmark = pytest.mark.skipif(bool(os.environ.get("SANITIZE")), reason="packs the plain build")
BUILT = "ocr", "libocr.so", "libocr.so.1", "libocr.a"
STRICT = "-Wall", "-Wextra", "-Wpedantic", "-Werror"
ABI = [line.split() for line in (ROOT / "tests/library/abi.txt").open() if line[0] not in "#\n"]


def run(*command, **options):
    return subprocess.check_output([str(word) for word in command], text=True, **options)


def maker(ocr_path, folder):
    """Runs make on a build folder that holds only the finished files, which it must not remake."""
    build = folder / "build"
    build.mkdir()
    for name in BUILT:
        (build / name).symlink_to(ocr_path.parent / name)
    clean = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    old = [f"--old-file={build / name}" for name in BUILT]
    return lambda *words: run("make", *old, f"BUILD={build}", *words, cwd=ROOT, env=clean)


@pytest.fixture
def make(ocr_path, tmp_path):
    return maker(ocr_path, tmp_path)


@pytest.fixture(scope="module")
def prefix(ocr_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    targets = "install-library", "install-headers"
    maker(ocr_path, folder)(*targets, f"PREFIX={folder}/prefix")
    return folder / "prefix"


def flags(prefix, *options):
    env = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    found = run("pkg-config", "--cflags", "--libs", *options, "ocr", env=env).split()
    return [*found, f"-Wl,-rpath,{prefix}/lib"]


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
        "../include/ocr.h",
        "../lib/libocr.so",
        "../lib/libocr.a",
        "../lib/pkgconfig/ocr.pc",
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
    for name, file in ("libocr1", "libocr.so.1\n"), ("libocr-dev", "/usr/include/ocr.h\n"):
        assert file in run("dpkg-deb", "--contents", *tmp_path.glob(f"build/{name}_*.deb"))
    make("install-headers", f"DESTDIR={tmp_path}/afterwards")


def test_the_command_builds_on_the_installed_header_alone(prefix, put, in_tmp):
    shutil.copytree(ROOT / "cli", "cli")
    run("cc", "-D_GNU_SOURCE", "-I.", *in_tmp.rglob("*.c"), *flags(prefix), "-o", "ocr")
    assert run("./ocr", put("a.png")) == "Sample text\n"


@pytest.mark.parametrize("compiler", ["cc -std=c99 -xc", "c++ -std=c++11 -xc++"])
def test_the_examples_run(prefix, put, in_tmp, compiler):
    put("a.png")
    for i, example in enumerate(examples("c.md", "c")):
        run(*compiler.split(), *STRICT, "-", *flags(prefix), "-o", i, input=example)
    assert run("./0", "a.png") == "Sample text\n"
    assert re.fullmatch(r"Sample at \d+,\d+\ntext at \d+,\d+\n", run("./1", "a.png"))
    run("sh", "-c", "./2 a.png a.png >out.pdf")
    assert [text for text, _ in pdf_words("out.pdf")] == ["Sample", "text"] * 2


def test_the_static_library_links(prefix, put, in_tmp):
    libraries = ["-l:libocr.a" if word == "-locr" else word for word in flags(prefix, "--static")]
    run("cc", "-xc", "-", *libraries, input=examples("c.md", "c")[0])
    assert run("./a.out", put("a.png")) == "Sample text\n" and "libocr" not in run("ldd", "a.out")


def test_only_the_public_names_are_exported(prefix):
    listed = {words[0] for words in ABI if len(words) == 1}
    header = re.sub(r"/\*.*?\*/", "", (prefix / "include/ocr.h").read_text(), flags=re.S)
    assert set(re.findall(r"\b(ocr_\w+)\(", header)) == listed
    for option, library in ("--dynamic", "libocr.so.1"), ("--extern-only", "libocr.a"):
        symbols = run("nm", option, "--defined-only", prefix / "lib" / library)
        assert set(re.findall(r"^\w+ \w (.+)", symbols, re.M)) == listed


def test_structs_and_enums_keep_their_layout(prefix):
    checks = ["#include <ocr.h>"]
    for name, value in (words for words in ABI if len(words) == 2):
        measure = f"offsetof({name.replace('.', ', ')})" if "." in name else name
        checks.append(f'_Static_assert(sizeof(void *) != 8 || {measure} == {value}, "{name}");')
    assert len(checks) > 100
    run("cc", "-fsyntax-only", f"-I{prefix}/include", "-xc", "-", input="\n".join(checks))


def test_the_man_page_has_no_warnings():
    assert run("groff", "-man", "-ww", "-z", ROOT / "man/ocr.1", stderr=subprocess.STDOUT) == ""


def test_completions(ocr_path):
    path = {
        "env": os.environ | {"PATH": f"{ocr_path.parent}:{os.environ['PATH']}"},
        "cwd": ROOT / "packaging",
    }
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
