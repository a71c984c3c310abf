"""Starts a recogniser from one of another size. The small one's channels are the first of each
layer of the large one."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from nets import Block, Recognizer
from torch import Tensor, nn


class Part(NamedTuple):
    """A small tensor, and the rows and columns at which it lies in a large one."""

    large: Tensor
    small: Tensor
    outputs: Tensor
    inputs: Tensor | None = None

    @property
    def place(self) -> tuple[Tensor, ...]:
        return (self.outputs,) if self.inputs is None else (self.outputs[:, None], self.inputs)


def _starts(count: int, small: int, large: int) -> Tensor:
    """Where `count` pieces of a small vector lie in a large one: at the start of each piece."""
    return (torch.arange(count)[:, None] * large + torch.arange(small)).flatten()


def _block_pairs(large: Recognizer, small: Recognizer) -> Iterator[tuple[Block, Block | None]]:
    """None for a residual block that only the large one has."""
    own = [block for block in small.blocks if isinstance(block, Block)]
    for block in large.blocks:
        assert isinstance(block, Block)
        yield block, None if block.residual and not own[0].residual else own.pop(0)


def _parts(large: Recognizer, small: Recognizer) -> Iterator[Part]:
    state, features, gates = (_starts(n, small.hidden, large.hidden) for n in (1, 2, 3))
    for block, own in _block_pairs(large, small):
        if own:
            last = own is small.blocks[-1]
            outputs = features if last else torch.arange(own.conv.out_channels)
            inputs = torch.arange(own.conv.in_channels)
            yield Part(block.conv.weight, own.conv.weight, outputs, inputs)
            for name in "weight", "bias", "running_mean", "running_var":
                yield Part(getattr(block.norm, name), getattr(own.norm, name), outputs)
    for gru, own_gru in zip(large.grus, small.grus, strict=True):
        assert isinstance(own_gru, nn.GRU)
        for name, value in own_gru.named_parameters():
            columns = {"weight_ih": features, "weight_hh": state}.get(name[:9])
            yield Part(getattr(gru, name), value, gates, columns)
    classes = torch.arange(len(small.head.bias))
    yield Part(large.head.weight, small.head.weight, classes, features)
    yield Part(large.head.bias, small.head.bias, classes)


@torch.no_grad()
def widen(large: Recognizer, small: Recognizer) -> None:
    """Makes a new `large` compute the same as `small`, whose alphabet it has. Its further channels
    begin at random, and nothing that was there before listens to them yet."""
    for part in _parts(large, small):
        part.large[part.outputs] = 0
        part.large[part.place] = part.small
    for block, own in _block_pairs(large, small):
        if own:
            limit = own.tap.limit
        else:  # a new layer, which passes its input on
            block.norm.weight.zero_()
        block.tap.limit.copy_(limit)
    large.taps.load_state_dict(small.taps.state_dict())


@torch.no_grad()
def prune(small: Recognizer, large: Recognizer) -> None:
    """Gives a new `small` what fits of `large`, whose alphabet it has. It then needs training."""
    for part in _parts(large, small):
        part.small.copy_(part.large[part.place])
