"""Draws a sheet of training samples, to look at."""

import argparse
import random
import time

import cv2
import numpy as np
from synth import lines, tiles


def line_sheet() -> np.ndarray:
    sheet = np.full((20 * 68, 1900), 128, np.uint8)
    x = y = 0
    for crop, text, _ in lines.samples():
        if x + crop.shape[1] > sheet.shape[1]:
            x, y = 0, y + 68
            print()
        if y >= len(sheet):
            break
        sheet[y : y + len(crop), x : x + crop.shape[1]] = crop
        x += crop.shape[1] + 6
        print(text, end=" ¦ ")
    return sheet


def tile_sheet() -> np.ndarray:
    pictures = []
    for image, target in (tiles.sample() for _ in range(24)):
        band = cv2.resize(target[..., 0], image.shape[:2])[..., None] / 700
        pictures.append((image * (1 - band) + band * (255, 0, 0))[..., ::-1].astype(np.uint8))
    return np.vstack([np.hstack(pictures[row::4]) for row in range(4)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["lines", "tiles"])
    parser.add_argument("out", help="a PNG file")
    parser.add_argument("--seed", type=int, default=int(time.time()))
    args = parser.parse_args()
    random.seed(args.seed)
    cv2.imwrite(args.out, line_sheet() if args.kind == "lines" else tile_sheet())


if __name__ == "__main__":
    main()
