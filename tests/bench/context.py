"""What every row of the benchmark is given, and what it returns."""

from dataclasses import dataclass
from pathlib import Path

from measure import Command

IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".bmp", ".webp"}


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return f"### {self.title}\n\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


@dataclass(frozen=True)
class Context:
    build: Path
    corpus: Path
    chosen_sets: list[str]
    limit: int | None  # images of each set
    scratch: Path

    @property
    def ocr(self) -> Path:
        return self.build / "ocr"

    def sets(self, *preferred: str) -> dict[str, list[Path]]:
        """The images of each folder: the chosen ones, else the preferred ones there, else all."""
        found: dict[str, list[Path]] = {}
        for path in sorted(self.corpus.rglob("*")):
            if path.suffix.lower() in IMAGE_SUFFIXES:
                top = path.relative_to(self.corpus).parts[:-1] or (self.corpus.name,)
                found.setdefault(top[0], []).append(path)
        names = self.chosen_sets or [name for name in preferred if name in found] or list(found)
        if not names or not found.keys() >= set(names):
            raise SystemExit(
                f"{self.corpus} has these sets of images: {', '.join(found) or 'none'}"
            )
        return {name: found[name][: self.limit] for name in names}


def tesseract(image: Path) -> Command:
    """bench.py sets OMP_THREAD_LIMIT=1, with which Tesseract spends the least CPU time."""
    return ["tesseract", image, "-"]
