"""Builds libocr and puts it into the Python wheel, with the image libraries that it links."""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SONAME = "libocr.so.1"
# Every Linux that runs Python has these.
SYSTEM_LIBRARY = re.compile(r"lib(c|m|z|dl|rt|pthread|gcc_s)[.]")


def linked_libraries(library: Path) -> dict[str, Path]:
    listing = subprocess.check_output(["ldd", library], text=True)
    found = re.findall(r"(lib\S+) => (/.+) \(", listing)
    return {name: Path(path) for name, path in found if not SYSTEM_LIBRARY.match(name)}


def private_name(name: str) -> str:
    """Another package in the process must not get our copy in place of the version that it needs.
    The name keeps its length, so it can be replaced where it stands."""
    return "ocr" + name.removeprefix("lib")


def copy_renamed(source: Path, target: Path, names: list[str]) -> None:
    data = source.read_bytes()
    for name in names:
        data = data.replace(f"{name}\0".encode(), f"{private_name(name)}\0".encode())
    target.write_bytes(data)


def notices(library: Path) -> list[Path]:
    """The library's copyright file, on Debian and Ubuntu."""
    if not shutil.which("dpkg-query"):
        return []
    command = ["dpkg-query", "--search", f"*/{library.resolve().name}"]
    packages = re.findall(r"^[^:]+", subprocess.run(command, capture_output=True, text=True).stdout)
    return [p for name in packages if (p := Path("/usr/share/doc", name, "copyright")).exists()]


class Hook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build = os.environ.get("BUILD", "build")
        jobs = f"-j{len(os.sched_getaffinity(0))}"
        subprocess.check_call(["make", jobs, f"BUILD={build}", f"{build}/{SONAME}"], cwd=self.root)
        library = Path(self.root, build, SONAME)
        if version == "editable":
            shutil.copy(library, Path(self.root, "python/ocr"))
            return

        staged = library.with_name("wheel")
        shutil.rmtree(staged, ignore_errors=True)
        (staged / "libs").mkdir(parents=True)
        linked = linked_libraries(library)
        copy_renamed(library, staged / SONAME, list(linked))
        for name, path in linked.items():
            copy_renamed(path, staged / "libs" / private_name(name), list(linked))
            for notice in notices(path):
                shutil.copy(notice, staged / "libs" / f"{name.split('.')[0]}.copyright")
        platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
        build_data["force_include"][str(staged)] = "ocr"
        build_data |= {"tag": f"py3-none-{platform}", "pure_python": False}
