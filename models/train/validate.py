"""Character error rates of recognisers, on real lines that training never sees and on seeded
synthetic ones. Checkpoints are chosen by these, so that test pages stay a fair check."""

import argparse
import random
from collections.abc import Callable, Iterable
from pathlib import Path

import augment
import cv2
import numpy as np
import pack
import torch
import weights
from alphabet import MARKERS, TWINS
from nets import Recognizer
from synth import lines, real
from synth.chance import pick
from synth.typeset import Line
from text_filter.pages import Page, lettering, walls

Sample = tuple[np.ndarray, str]


def edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for i, char in enumerate(a, 1):
        above, row = row, [i]
        for j, other in enumerate(b):
            row.append(min(above[j] + (char != other), above[j + 1] + 1, row[j] + 1))
    return row[-1]


@torch.no_grad()
def read(net: Recognizer, crop: np.ndarray) -> str:
    x = augment.standardize(torch.from_numpy(crop)[None, None].float().to(net.head.bias.device))
    path = net(x)[0].argmax(1).unique_consecutive().tolist()
    return "".join(net.alphabet[c - 1] for c in path if c).strip()


def error_rate(net: Recognizer, samples: Iterable[Sample]) -> float:
    """In percent. Twins count as the same letter."""
    pairs = [(read(net, crop), text.translate(str.maketrans(TWINS))) for crop, text in samples]
    return 100 * sum(edit_distance(*p) for p in pairs) / max(1, sum(len(p[1]) for p in pairs))


def validation_sets(count: int) -> dict[str, list[Line]]:
    random.seed(0)
    groups = real.GROUPS if pack.path(real.PACK).exists() else ()
    drawn = (pick(lines.SYNTHETIC)(random.randint(4, 36), random.random()) for _ in range(count))
    return {group: real.held_back(group)[:count] for group in groups} | {"synthetic": list(drawn)}


def write_sets(sets: dict[str, list[Line]], folder: Path) -> None:
    """As a corpus for `ocr --line`, on which to choose the pipeline's thresholds."""
    for name, each in sets.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for index, line in enumerate(each):
            if line.text and not set(line.text) & set(MARKERS):
                path = folder / name / f"{index:04}.png"
                cv2.imwrite(str(path), line.ink)
                path.with_suffix(".gt.txt").write_text(line.text + "\n", "utf-8")


def write_pictures(draw: Callable[[], Page], count: int, folder: Path) -> None:
    """Whole pictures, on which to choose a detector and the scales."""
    folder.mkdir(parents=True, exist_ok=True)
    for index in range(count):
        page = draw()
        if not set(text := "\n".join(page.texts or ())) & set(MARKERS):
            cv2.imwrite(str(folder / f"{index:04}.png"), page.image[..., ::-1])
            (folder / f"{index:04}.gt.txt").write_text(text + "\n", "utf-8")


def parser_for(description: str, count: int, counted: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("weights", type=Path, nargs="*", help="folders of weights")
    parser.add_argument(
        "--net", choices=("recognizer", "careful", "swift", "latin"), default="recognizer"
    )
    parser.add_argument("--lines", type=int, default=count, help=f"{counted}, at most")
    return parser


def parse(parser: argparse.ArgumentParser) -> argparse.Namespace:
    args = parser.parse_args()
    for folder in args.weights:
        if not (folder / f"{args.net}.npz").exists():
            parser.error(f"{folder} has no {args.net}.npz; --net names the network")
    return args


def main() -> None:
    parser = parser_for(__doc__, 400, "in each set")
    parser.add_argument("--write", type=Path, help="a folder for the pictures and their texts")
    args = parse(parser)
    torch.set_num_threads(1)
    chosen = validation_sets(args.lines)
    if args.write:
        write_sets(chosen, args.write)
        write_pictures(lettering, args.lines, args.write / "streets")
        write_pictures(lambda: walls(3, 2), args.lines // 2, args.write / "walls")
    sets = {name: [(lines.exact_crop(x), x.text) for x in each] for name, each in chosen.items()}
    for folder in args.weights:
        net = weights.load(args.net, folder).eval()
        assert isinstance(net, Recognizer)
        print(folder, *(f"{name} {error_rate(net, each):.2f}" for name, each in sets.items()))


if __name__ == "__main__":
    main()
