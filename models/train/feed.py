"""Where rendered rows come from: this process when the trainer asks, or others all the time."""

import itertools
import mmap
import multiprocessing
import os
import random
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator

import cv2
import numpy as np
import torch
from samples import Rows, row_bytes
from torch import Tensor

Source = Callable[[], Rows]
Chunks = Iterator[tuple[int, Tensor]]  # a kind, and rows of it

SLOTS, SLOT_BYTES, SLOT_ROWS = 6, 3_400_000, 200  # of each worker's shared memory
MAX_FAILURES = 20  # in a row; a single one is a freak sample, which must not end a long run


def persistent(source: Source) -> Rows:
    failures = 0
    while True:
        try:
            for row in source():
                failures = 0
                yield row
        except Exception:
            if (failures := failures + 1) == MAX_FAILURES:
                raise
            traceback.print_exc(limit=-2)


class Inline:
    def __init__(self, source: Source) -> None:
        self.rows = persistent(source)

    def chunks(self, wanted: int) -> Chunks:
        for kind, row in itertools.islice(self.rows, wanted):
            yield kind, torch.frombuffer(bytearray(row), dtype=torch.uint8)[None]


class Workers:
    """Start them before CUDA, which does not survive a fork."""

    def __init__(self, source: Source, count: int) -> None:
        context = multiprocessing.get_context("fork")
        self.memory = mmap.mmap(-1, SLOT_BYTES * SLOTS * count)
        self.ready = context.SimpleQueue()
        self.free = [context.Semaphore(SLOTS) for _ in range(count)]
        self.processes = [
            context.Process(
                target=self.render, args=(i, source, random.getrandbits(64)), daemon=True
            )
            for i in range(count)
        ]
        for process in self.processes:
            process.start()

    def render(self, index: int, source: Source, seed: int) -> None:
        os.nice(5)
        cv2.setNumThreads(0)
        random.seed(seed)
        waiting: dict[int, list[bytes]] = defaultdict(list)
        slots = itertools.cycle(range(index * SLOTS, (index + 1) * SLOTS))
        for kind, row in persistent(source):
            waiting[kind].append(row)
            count = len(waiting[kind])
            if count == SLOT_ROWS or (count + 1) * len(row) > SLOT_BYTES:
                self.free[index].acquire()
                start = next(slots) * SLOT_BYTES
                self.memory[start : start + count * len(row)] = b"".join(waiting.pop(kind))
                self.ready.put((index, start, kind, count))

    def chunks(self, wanted: int) -> Chunks:
        """All that is ready, however much is wanted. Each is valid until the next is taken."""
        if not any(process.is_alive() for process in self.processes):
            raise SystemExit("all rendering processes have died")
        while not self.ready.empty():
            index, start, kind, count = self.ready.get()
            rows = np.frombuffer(self.memory, np.uint8, count * row_bytes(kind), start)
            yield kind, torch.from_numpy(rows).view(count, -1)
            self.free[index].release()
