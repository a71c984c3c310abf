"""Shows the recogniser again the lines that it found hard. Two lines in three are read at once and
teach almost nothing, and a line that is kept need not be rendered."""

import random
from collections import defaultdict

from feed import Batch, lines_per_batch
from losses import SPARE_LENGTH
from torch import Tensor, stack, tensor
from torch.nn.utils.rnn import pad_sequence

HARD = 0.04, 0.9  # the loss for each character; above it a line is mostly unreadable
WAITING = 8  # batches of each width, so that a line is forgotten before it comes back
AGAIN = 0.6  # the chance that a line which is still hard comes back once more


class Revision:
    def __init__(self, columns: int) -> None:
        self.columns = columns
        self.kept: dict[int, list[tuple[Tensor, Tensor]]] = defaultdict(list)

    def note(self, batch: Batch, surprises: Tensor, revised: bool) -> None:
        for crop, label, length, loss in zip(
            batch[0], batch[1], batch[2].tolist(), surprises.tolist(), strict=True
        ):
            hard = HARD[0] < loss / (length + SPARE_LENGTH) < HARD[1]
            if hard and (not revised or random.random() < AGAIN):
                self.kept[crop.shape[1]].append((crop.clone(), label[:length].clone()))

    def due(self) -> Batch | None:
        """A batch of hard lines, if enough of one width have gathered."""
        for width, lines in self.kept.items():
            count = lines_per_batch(width, self.columns)
            if len(lines) >= WAITING * count:
                random.shuffle(lines)
                crops, labels = zip(*(lines.pop() for _ in range(count)), strict=True)
                lengths = tensor([len(label) for label in labels])
                return stack(crops), pad_sequence(list(labels), True, 1), lengths
        return None
