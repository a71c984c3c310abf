"""Writes the mean of a run's weights and those that it started from. A short run gains on its new
data and forgets some of the rest, and the mean keeps most of both."""

import argparse
from pathlib import Path

import torch
import weights
from nets import NETS, Recognizer
from torch import nn


def mean(name: str, start: Path, run: Path, share: float) -> nn.Module:
    """`share` is the run's. Characters that only the run knows keep its weights."""
    net = weights.load(name, run)
    alphabet = net.alphabet if isinstance(net, Recognizer) else None
    before = weights.load(name, start, alphabet).state_dict()
    after = net.state_dict()
    if alphabet:
        known = weights.alphabet_of(name, start)
        added = torch.tensor([False] + [char not in known for char in alphabet]).repeat(2)
        for key in "head.weight", "head.bias":
            before[key][added] = after[key][added]
    for key, value in after.items():
        if value.is_floating_point():
            value.lerp_(before[key], 1 - share)
    return net


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the folder of the run's weights")
    parser.add_argument("out", type=Path, help="the folder to write")
    parser.add_argument("--start", type=Path, default=weights.COMMITTED, help="what it resumed")
    parser.add_argument("--share", type=float, default=0.5, help="of the run, from 0 to 1")
    args = parser.parse_args()
    if not (names := [name for name in NETS if (args.run / f"{name}.npz").exists()]):
        parser.error(f"{args.run} holds no weights")
    for name in names:
        start = weights.find(name, args.start) or args.run  # a new network stays as it is
        weights.save(mean(name, start, args.run, args.share), name, args.out)


if __name__ == "__main__":
    main()
