"""Batches from rendering processes. The trainer never waits once the first has come: when it is
faster than they are, as on a GPU, it takes earlier batches again with fresh augmentation."""

import itertools
import os
import queue
import random
import threading
import traceback
from collections import defaultdict, deque
from collections.abc import Callable, Iterator

import cv2
import numpy as np
import torch
import torch.multiprocessing
from alphabet import CLASS_OF
from synth import fonts, lines, tiles
from torch import Tensor

Batch = tuple[Tensor, ...]


def lines_per_batch(width: int, columns: int) -> int:
    return max(2, columns // max(width, 160))


def line_batches(columns: int, easy: int) -> Iterator[Batch]:
    """Crops [N, 64, W], the classes of their texts [N, longest], and the texts' lengths."""
    waiting: dict[int, list[tuple[np.ndarray, str]]] = defaultdict(list)
    for crop, text in lines.samples(easy):
        bucket = waiting[crop.shape[1]]
        bucket.append((crop, text))
        if len(bucket) == lines_per_batch(crop.shape[1], columns):
            crops, texts = zip(*waiting.pop(crop.shape[1]), strict=True)
            labels = np.ones((len(texts), max(1, *map(len, texts))), np.int64)
            for row, label in zip(labels, texts, strict=True):
                row[: len(label)] = [CLASS_OF[c] for c in label]
            lengths = torch.tensor([len(label) for label in texts])
            yield torch.from_numpy(np.stack(crops)), torch.from_numpy(labels), lengths


def tile_batches(count: int) -> Iterator[Batch]:
    samples = tiles.samples()
    while True:
        parts = zip(*itertools.islice(samples, count), strict=True)
        yield tuple(torch.from_numpy(np.stack(part)) for part in parts)


def render(source: Callable[[], Iterator[Batch]], seed: int, out: "queue.Queue[Batch]") -> None:
    os.nice(5)
    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    random.seed(seed)
    while True:
        try:
            for batch in source():
                out.put(batch)
        except (cv2.error, ValueError, IndexError, OSError):
            traceback.print_exc()  # one freak sample in millions must not cost the run a core


class Feed:
    """With no workers, each batch is rendered when it is asked for."""

    def __init__(
        self, source: Callable[[], Iterator[Batch]], workers: int, device: torch.device, keep: int
    ) -> None:
        self.batches, self.device = source(), device
        self.fresh: queue.Queue[Batch] = queue.Queue(8)
        self.seen: deque[Batch] = deque(maxlen=keep)
        self.rendered = 0
        fonts.everything()  # read once, before the fork
        context = torch.multiprocessing.get_context("fork")
        self.shared = context.Queue(2 * workers)
        self.workers = [
            context.Process(
                target=render, args=(source, random.getrandbits(64), self.shared), daemon=True
            )
            for _ in range(workers)
        ]
        for worker in self.workers:
            worker.start()

    def start(self) -> None:
        """Call once CUDA graphs are captured, which other threads must not disturb."""

        def collect() -> None:
            while True:
                batch = self.shared.get()
                self.fresh.put(
                    tuple(t.pin_memory() if self.device.type == "cuda" else t for t in batch)
                )

        if self.workers:
            threading.Thread(target=collect, daemon=True).start()

    def next(self) -> Batch:
        """The first two tensors are on the device."""
        if not self.workers:
            batch = next(self.batches)
        elif self.fresh.empty() and len(self.seen) > 20:
            return random.choice(self.seen)
        else:
            batch = self.fresh.get(timeout=300)
        self.rendered += len(batch[0])
        batch = (
            *(t.to(self.device, non_blocking=True) for t in batch[:2]),
            *(t.clone() for t in batch[2:]),
        )
        self.seen.append(batch)
        return batch
