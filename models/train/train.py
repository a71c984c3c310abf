"""Trains the networks for a given time, on a CPU or a GPU, going on from the committed weights."""

import argparse
import os
import random
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

import own_lines
import pack
import samples
import torch
import validate
import weights
from alphabet import ALPHABET, extended
from feed import Inline, Source, Workers
from nets import Recognizer
from replay import Replay
from run import FAMILY, READERS, Run
from synth import fonts, lines, tiles
from synth.typeset import Line

WARM_UP_STEPS = 150
SNAPSHOT_SECONDS = 480  # a run that is killed loses no more than this
SNAPSHOT_BATCHES, FINAL_BATCHES = 20, 200  # on which the BatchNorm statistics are measured
EASY_LINES = 8000  # start a new recogniser's CTC off


class Sizes(NamedTuple):
    columns: int  # of crops in a batch
    tiles: int  # in a batch
    kept_lines: int  # of each width
    kept_tiles: int
    rate: float


# The GPU's rings take about 30 GB.
SIZES = {"cpu": Sizes(8000, 4, 800, 200, 1e-3), "cuda": Sizes(160_000, 32, 90_000, 30_000, 1.5e-3)}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--minutes", type=float, required=True)
    add("--out", type=Path, required=True, help="the folder for the new weights")
    add("--resume", type=Path, default=weights.COMMITTED, help="weights to start from")
    add(
        "--nets",
        nargs="+",
        choices=("detector", *READERS),
        help="detector and recognizer; with --data, the second",
    )
    add("--teacher", choices=FAMILY[:3], help="a trained recogniser that the others learn from")
    add("--lesson", nargs="+", choices=tiles.LESSONS, help="teach the detector these and no more")
    add("--data", type=Path, help="a folder of line images beside their NAME.gt.txt, to mix in")
    add("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    add("--rate", type=float, help="the peak learning rate")
    add("--decay", type=float, default=0.7, help="the share of the time in which it falls to 0")
    add("--threads", type=int, default=1, help="for the networks, on a CPU")
    add("--workers", type=int, help="rendering processes; none on a CPU, else all cores but two")
    add("--batch", type=float, default=1, help="a factor on the size of a batch")
    add("--keep", type=float, default=1, help="a factor on the samples held in the device's memory")
    add("--steps", type=int, help="stop after this many, if there is time")
    add("--seed", type=int, default=int(time.time()))
    add("--no-graphs", action="store_true", help="do not capture CUDA graphs")
    args = parser.parse_args()
    if args.lesson:
        args.nets = list(dict.fromkeys(["detector", *(args.nets or ())]))
    if not args.nets:
        # Both sizes of a run's model must know the same characters.
        large = args.resume != weights.COMMITTED and (args.resume / "careful.npz").exists()
        args.nets = (
            ["careful"] * large + ["recognizer"] if args.data else ["detector", "recognizer"]
        )
    if "swift" in args.nets and not args.teacher and not set(args.nets) & set(FAMILY[:2]):
        args.teacher = "recognizer"
    if args.workers is None:
        args.workers = 0 if args.device == "cpu" else max(2, len(os.sched_getaffinity(0)) - 2)
    return args


def open_replays(
    args: argparse.Namespace, alphabet: str, own: list[Line], device: torch.device
) -> dict[str, Replay]:
    sizes, readers = SIZES[device.type], [name for name in args.nets if name != "detector"]
    pack.read_all()  # once, before any fork
    fonts.everything()

    def replay(source: Source, workers: int, size: int, kept: int) -> Replay:
        feed = Workers(source, max(1, workers)) if args.workers else Inline(source)
        return Replay(feed, max(1, int(size * args.batch)), int(kept * args.keep), device)

    replays, for_tiles = {}, 0
    if "detector" in args.nets:
        for_tiles = round(0.28 * args.workers) if readers else args.workers
        source = partial(samples.tile_rows, args.lesson or [])
        replays["tiles"] = replay(source, for_tiles, sizes.tiles, sizes.kept_tiles)
    if readers:
        derived = "careful", "swift", "latin"  # these start from the main one
        new = not any(name in derived or weights.find(name, args.resume) for name in readers)
        diet = lines.DIETS.get(readers[0], lines.BALANCED) if len(readers) == 1 else lines.BALANCED
        source = partial(samples.line_rows, alphabet, own, EASY_LINES * new, diet)
        replays["lines"] = replay(source, args.workers - for_tiles, sizes.columns, sizes.kept_lines)
    return replays


def report_held_back(when: str, folder: Path, names: list[str], held: list[Line]) -> None:
    crops = [(lines.exact_crop(line), line.text) for line in held]
    for name in names if held else ():
        if isinstance(net := weights.resume(name, folder).eval(), Recognizer):
            rate = validate.error_rate(net, crops)
            print(f"{name} {when}: {rate:.2f}% character errors on {len(held)} held-back lines")


def train(run: Run, args: argparse.Namespace, peak: float, began: float) -> None:
    step, progress, reported, saved = 0, 0.0, -1.0, 0.0
    while progress < 1:
        step += 1
        run.step(peak * min(1, step / WARM_UP_STEPS, (1 - progress) / args.decay + 0.01))
        seconds = time.monotonic() - began
        progress = max(seconds / 60 / args.minutes, step / args.steps if args.steps else 0)
        if progress - reported > 0.04:
            run.report(seconds, step)
            reported = progress
        if seconds - saved > SNAPSHOT_SECONDS and progress < 0.95:
            run.save(args.out, SNAPSHOT_BATCHES)
            saved = seconds
    run.save(args.out, min(step, FINAL_BATCHES))


def main() -> None:
    began, args = time.monotonic(), arguments()
    device = torch.device(args.device)
    random.seed(args.seed)
    torch.manual_seed(args.seed)
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("highest" if device.type == "cpu" else "high")
    own, held = own_lines.load(args.data) if args.data else ([], [])
    known = extended(ALPHABET, "".join(weights.alphabet_of(n, args.resume) for n in FAMILY[:2]))
    alphabet = extended(known, "".join(line.text for line in own + held))
    if alphabet != known:
        print("new characters:", alphabet[len(known) :])
    replays = open_replays(args, alphabet, own, device)
    report_held_back("before", args.resume, args.nets, held)
    nets = {name: weights.resume(name, args.resume, alphabet) for name in args.nets}
    teacher = weights.resume(args.teacher, args.resume, alphabet) if args.teacher else None
    run = Run(nets, teacher, alphabet, replays, device, bool(args.lesson))
    if run.cuda and not args.no_graphs:
        run.capture(args.nets)
    ahead = min(args.steps or 100, 100)  # batches, so that the first are not the same few samples
    run.fill(lines=20 * ahead, tiles=4 + ahead)
    train(run, args, args.rate or SIZES[device.type].rate, began)
    report_held_back("after", args.out, args.nets, held)


if __name__ == "__main__":
    main()
