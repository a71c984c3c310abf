"""Rendered samples wait in rings on the training device, and the hard ones are drawn more often.
Two lines in three are read at once and teach almost nothing, and a GPU outruns the rendering."""

import random
from typing import NamedTuple

import torch
from feed import Inline, Workers
from samples import TILES, row_bytes
from torch import Tensor

HARD = 0.03, 0.8  # the loss for each character; above it a line is mostly unreadable
# What remains of a sample's chance to be drawn after each showing.
# A GPU shows each several times, so with as much favour the hard ones would crowd out the rest.
HARD_REMAINDERS, EASY_REMAINDER = {"cpu": 0.75, "cuda": 0.42}, 0.1
FRESH_SHARE = 0.65  # rows rendered for each one drawn, where the trainer renders them itself


class Ring:
    def __init__(self, kind: int, count: int, device: torch.device) -> None:
        self.rows = torch.empty((count, row_bytes(kind)), dtype=torch.uint8, device=device)
        self.weights = torch.zeros(count, device=device)
        self.added = self.next = self.filled = 0

    def add(self, rows: Tensor) -> None:
        rows = rows[: len(self.rows)]
        if self.next + len(rows) > len(self.rows):
            self.next = 0
        span = slice(self.next, self.next + len(rows))
        self.rows[span].copy_(rows)
        self.weights[span] = 1
        self.next, self.filled = span.stop, max(self.filled, span.stop)
        self.added += len(rows)

    def choose(self, count: int, evenly: bool) -> Tensor:
        if evenly:
            return torch.randint(self.filled, (count,), device=self.rows.device)
        weights = self.weights[: self.filled].clamp(min=1e-20)
        return torch.multinomial(weights, count, replacement=self.filled < count)


class Batch(NamedTuple):
    kind: int
    places: Tensor  # in the ring of its kind
    rows: Tensor


class Replay:
    """`size` is a batch's number of tiles, or of crops' columns. `ring_rows` is for each kind."""

    def __init__(
        self, feed: Inline | Workers, size: int, ring_rows: int, device: torch.device
    ) -> None:
        self.feed, self.size, self.ring_rows, self.device = feed, size, ring_rows, device
        self.rings: dict[int, Ring] = {}

    def batch_rows(self, kind: int) -> int:
        # Narrow crops have few characters for their columns, so they come in smaller batches.
        return self.size if kind == TILES else max(2, self.size // max(kind, 160))

    @property
    def rendered(self) -> int:
        return sum(ring.added for ring in self.rings.values())

    def take_in(self, wanted: int) -> None:
        for kind, rows in self.feed.chunks(wanted):
            if kind not in self.rings:
                self.rings[kind] = Ring(kind, self.ring_rows, self.device)
            self.rings[kind].add(rows)

    def draw(self, evenly: bool = False) -> Batch:
        """Samples of one kind, which is chosen as often as it was rendered. An even draw does not
        prefer the hard ones."""
        shares = [ring.added / self.batch_rows(kind) for kind, ring in self.rings.items()]
        (kind,) = random.choices(list(self.rings), shares)
        count, ring = self.batch_rows(kind), self.rings[kind]
        self.take_in(round(count * FRESH_SHARE + random.uniform(-0.5, 0.5)))
        places = ring.choose(count, evenly)
        return Batch(kind, places, ring.rows[places])

    def shown(self, batch: Batch, losses: Tensor | None = None) -> None:
        """`losses` are for each character of each line."""
        remainder: Tensor | float = EASY_REMAINDER
        if losses is not None:
            hard = (losses > HARD[0]) & (losses < HARD[1])
            remainder = torch.where(hard, HARD_REMAINDERS[self.device.type], EASY_REMAINDER)
        self.rings[batch.kind].weights[batch.places] *= remainder
