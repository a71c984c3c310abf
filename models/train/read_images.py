"""Runs the program of a fit, which is built with read_images.c."""

import argparse
import random
import struct
import subprocess
from pathlib import Path

import numpy as np


class Reader(subprocess.Popen[bytes]):
    def __init__(self, program: Path, model: Path | None) -> None:
        command = [program, model] if model else [program]
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def read(self, image: np.ndarray, best: bool = False) -> list[str]:
        """The lines that it prints for an image of grey or RGB bytes."""
        assert self.stdin and self.stdout
        rows, columns, channels = np.atleast_3d(image).shape
        self.stdin.write(struct.pack("4i", columns, rows, channels, best) + image.tobytes())
        self.stdin.flush()
        printed = []
        while (row := self.stdout.readline()) != b"\n":
            if not row:
                raise RuntimeError(f"{self.args!r} failed")
            printed.append(row[:-1].decode())
        return printed


def fit_arguments(name: str, description: str | None, pages: int) -> argparse.Namespace:
    """Those of a fit, whose pages they also seed."""
    parser = argparse.ArgumentParser(prog=name, description=description)
    parser.add_argument("program", type=Path, help="its C part, built")
    parser.add_argument("header", type=Path, help="where to write the weights")
    parser.add_argument("--model", type=Path, help="a model folder, in place of the built-in one")
    parser.add_argument("--pages", type=int, default=pages)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    random.seed(args.seed)
    return args
