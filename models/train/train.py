"""Trains the networks for a given time, going on from the committed weights."""

import argparse
import os
import random
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import augment
import losses
import torch
import weights
from alphabet import ALPHABET, REFERENCE_ALPHABET, plain
from feed import Feed, line_batches, lines_per_batch, tile_batches
from learner import Learner
from nets import NETS
from revision import Revision
from synth.lines import WIDTHS
from synth.tiles import SIDE
from torch import Tensor

WARM_UP_STEPS = 150
SNAPSHOT_SECONDS = 480  # a run that is killed loses no more than this
DECAY_SHARE = 0.7  # the rate falls to nothing over this last part of the time
REFERENCE_CLASSES = torch.tensor(
    [0]
    + [REFERENCE_ALPHABET.index(c if c in REFERENCE_ALPHABET else plain(c)) + 1 for c in ALPHABET]
)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--out", type=Path, required=True, help="the folder for the new weights")
    parser.add_argument(
        "--resume", type=Path, default=weights.COMMITTED, help="weights to start from"
    )
    parser.add_argument("--nets", nargs="+", choices=NETS, default=["detector", "recognizer"])
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--rate", type=float, default=1e-3, help="the peak learning rate")
    parser.add_argument("--threads", type=int, default=1, help="for the networks, on a CPU")
    parser.add_argument("--steps", type=int, help="stop after this many, if there is time")
    parser.add_argument("--seed", type=int, default=int(time.time()))
    parser.add_argument("--no-graphs", action="store_true", help="do not capture CUDA graphs")
    return parser.parse_args()


class Run:
    def __init__(self, args: argparse.Namespace) -> None:
        device = torch.device(args.device)
        self.cuda = device.type == "cuda"
        self.columns, self.tiles = (72_000, 32) if self.cuda else (8000, 4)
        # The careful recogniser goes first, since the small one learns from its output.
        self.readers = [n for n in ("careful", "recognizer", "reference") if n in args.nets]
        self.feeds: dict[str, Feed] = {}
        cores = max(2, len(os.sched_getaffinity(0)) - 1) * self.cuda
        for_tiles = (
            0 if "detector" not in args.nets else round(cores / 3) if self.readers else cores
        )
        if self.readers:
            new = not (args.resume / f"{self.readers[0]}.npz").exists()
            batches = partial(line_batches, self.columns, easy=8000 * new)
            self.feeds["lines"] = Feed(batches, cores - for_tiles, device, 3000 * self.cuda)
        if "detector" in args.nets:
            self.feeds["tiles"] = Feed(
                partial(tile_batches, self.tiles), for_tiles, device, 1500 * self.cuda
            )
        self.learners = {
            name: Learner(weights.load(name, args.resume), device) for name in args.nets
        }
        self.revision = Revision(self.columns)
        # A GPU outruns the rendering, so its feed repeats whole batches anyway.
        self.revises = not self.cuda and len(self.readers) == 1
        self.losses: dict[str, list[Tensor]] = defaultdict(list)

    def capture(self) -> None:
        for name, learner in self.learners.items():
            if name == "detector":
                learner.capture((self.tiles, 3, SIDE, SIDE))
            for width in WIDTHS if name in self.readers else ():
                learner.capture((lines_per_batch(width, self.columns), 1, 64, width))

    def learn(self, name: str, x: Tensor, loss: Callable[[Tensor], Tensor], rate: float) -> Tensor:
        value, output = self.learners[name].step(x, loss, rate)
        self.losses[name].append(value)
        return output

    def read(self, rate: float) -> None:
        revised = self.revision.due()
        crops, labels, lengths = batch = revised or self.feeds["lines"].next()
        x, teacher = augment.crops(crops), None

        def reading(scores: Tensor) -> Tensor:
            surprises = losses.surprise(scores, labels, lengths)
            if self.revises:
                self.revision.note(batch, surprises, revised is not None)
            return losses.reading(surprises, lengths)

        def imitating(scores: Tensor) -> Tensor:
            return reading(scores) + (
                0 if teacher is None else losses.imitation(scores, teacher, lengths)
            )

        if "careful" in self.readers:
            teacher = self.learn("careful", x, reading, rate)
        if "recognizer" in self.readers:
            self.learn("recognizer", x, imitating, rate)
        if "reference" in self.readers:
            labels = REFERENCE_CLASSES.to(labels.device)[labels]
            self.learn("reference", x, reading, rate)

    def find(self, rate: float) -> None:
        images, target = self.feeds["tiles"].next()
        self.learn(
            "detector", augment.tiles(images), lambda maps: losses.finding(maps, target), rate
        )

    def report(self, seconds: float, step: int) -> None:
        means = (f"{name} {torch.stack(values).mean():.4f}" for name, values in self.losses.items())
        counts = (f"{feed.rendered} {name}" for name, feed in self.feeds.items())
        print(f"{seconds:5.0f} s, step {step}:", *means, "from", *counts, flush=True)
        if not all(values[-1].isfinite() for values in self.losses.values()):
            raise SystemExit("the loss is no longer a number: try a lower --rate")
        self.losses.clear()
        if any(not worker.is_alive() for feed in self.feeds.values() for worker in feed.workers):
            print("a rendering process has died", flush=True)

    def save(self, folder: Path, count: int) -> None:
        for name, learner in self.learners.items():
            kind, prepare = (
                ("tiles", augment.tiles) if name == "detector" else ("lines", augment.crops)
            )
            batches = [prepare(self.feeds[kind].next()[0]) for _ in range(count)]
            weights.save(learner.finish(batches), name, folder)


def main() -> None:
    began, args = time.monotonic(), arguments()
    random.seed(args.seed)
    torch.manual_seed(args.seed)
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high" if args.device != "cpu" else "highest")
    run = Run(args)
    if run.cuda and not args.no_graphs:
        run.capture()
    for feed in run.feeds.values():
        feed.start()
    step, progress, reported, saved = 0, 0.0, -1.0, 0.0
    while progress < 1:
        step += 1
        rate = args.rate * min(1, step / WARM_UP_STEPS, (1 - progress) / DECAY_SHARE + 0.01)
        if "lines" in run.feeds:
            run.read(rate)
        if "tiles" in run.feeds:
            run.find(rate)
        seconds = time.monotonic() - began
        progress = max(seconds / 60 / args.minutes, step / args.steps if args.steps else 0)
        if progress - reported > 0.04:
            run.report(seconds, step)
            reported = progress
        if seconds - saved > SNAPSHOT_SECONDS and progress < 0.95:
            run.save(args.out, 20)
            saved = seconds
    run.save(args.out, min(step, 60 if run.cuda else 80))


if __name__ == "__main__":
    main()
