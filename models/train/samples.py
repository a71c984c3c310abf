"""Samples as rows of bytes, which pass cheaply between processes and lie densely on a GPU. A row's
kind is the width of its crop, or TILES."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from alphabet import classes_of
from description import CROP_HEIGHT
from synth import lines, tiles, views
from synth.typeset import Line
from torch import Tensor

Rows = Iterator[tuple[int, bytes]]

TILES = 0
TILE_BYTES = views.SIDE**2 * 3
LESSON_SHARE = 0.4  # of the tiles
OWN_SHARE = 0.4  # of the lines; the rest keep the network from forgetting all else


def label_size(width: int) -> int:
    """A class for each CTC frame at most, then the line's origin and the label's length."""
    return width // 4 + 2


def row_bytes(kind: int) -> int:
    if kind == TILES:
        return TILE_BYTES + TILE_BYTES // 4 + 1
    return CROP_HEIGHT * kind + 2 * label_size(kind)


def line_rows(alphabet: str, own: list[Line], easy: int, diet: lines.Diet) -> Rows:
    class_of, drawn = classes_of(alphabet), lines.samples(easy, diet)
    while True:
        sample = (
            lines.own_sample(random.choice(own)) if own and random.random() < OWN_SHARE else None
        )
        crop, text, origin = sample or next(drawn)
        label = np.ones(label_size(crop.shape[1]), np.int16)
        label[: len(text)], label[-2:] = [class_of[c] for c in text], (origin, len(text))
        yield crop.shape[1], crop.tobytes() + label.tobytes()


def tile_rows(lessons: list[str]) -> Rows:
    """A row's last byte tells whether it shows a lesson, which the others then never do."""
    taught = {content for name in lessons for content in tiles.LESSONS[name].contents}
    rest = {content: share for content, share in tiles.CONTENTS.items() if content not in taught}
    while True:
        if new := bool(lessons) and random.random() < LESSON_SHARE:
            contents, fringed = tiles.LESSONS[random.choice(lessons)]
            image, target = tiles.sample(contents or tiles.CONTENTS, tiles.PAGE_KINDS, fringed)
        else:
            image, target = tiles.sample(rest, fringed=0) if lessons else tiles.sample()
        yield TILES, image.tobytes() + target.tobytes() + bytes([new])


class Lines(NamedTuple):
    crops: Tensor  # [N, 64, W]
    labels: Tensor  # [N, longest]
    lengths: Tensor
    origins: Tensor


def unpack_lines(rows: Tensor, width: int) -> Lines:
    labels = rows[:, CROP_HEIGHT * width :].contiguous().view(torch.int16).long()
    crops, lengths = rows[:, : CROP_HEIGHT * width].view(-1, CROP_HEIGHT, width), labels[:, -1]
    return Lines(crops, labels[:, : max(1, int(lengths.max()))], lengths, labels[:, -2])


class Tiles(NamedTuple):
    images: Tensor  # [N, side, side, 3]
    targets: Tensor  # [N, side / 2, side / 2, 3]
    new: Tensor  # whether each shows the lesson


def unpack_tiles(rows: Tensor) -> Tiles:
    side, half = views.SIDE, views.SIDE // 2
    images, targets = rows[:, :TILE_BYTES], rows[:, TILE_BYTES:-1]
    return Tiles(images.view(-1, side, side, 3), targets.view(-1, half, half, 3), rows[:, -1] > 0)
