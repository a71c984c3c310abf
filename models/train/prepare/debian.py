"""Debian packages as folders of files. Nothing is installed, so this needs no root."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ocr-train"


def files(package: str, *patterns: str) -> Iterator[Path]:
    """The package's matching files; none, with a warning, if this release lacks it."""
    folder = CACHE / package
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            if subprocess.run(["apt-get", "-qq", "download", package], cwd=scratch).returncode:
                print(f"training without {package}", file=sys.stderr)
                return
            archive = next(Path(scratch).glob("*.deb"))
            subprocess.run(["dpkg", "-x", archive, "files"], cwd=scratch, check=True)
            (Path(scratch) / "files").rename(folder)
    for pattern in patterns:
        yield from (p for p in sorted(folder.rglob(pattern)) if p.is_file() and not p.is_symlink())
