"""Starts a large recogniser from a small one, so that it computes the same at first. Its new
channels begin at random, and nothing that was there before listens to them yet."""

import torch
from nets import Block, Recognizer
from torch import Tensor, nn


def _embed(large: Tensor, small: Tensor, outputs: Tensor, inputs: Tensor | None = None) -> None:
    """Gives the old outputs the small layer's weights from the old inputs, and none from others."""
    if inputs is None:
        large[outputs] = small
    else:
        large[outputs] = 0
        large[outputs[:, None], inputs] = small


def _embed_block(large: Block, small: Block, outputs: Tensor) -> None:
    _embed(large.conv.weight, small.conv.weight, outputs, torch.arange(small.conv.in_channels))
    for name in "weight", "bias", "running_mean", "running_var":
        _embed(getattr(large.norm, name), getattr(small.norm, name), outputs)


def _parts(count: int, small: int, large: int) -> Tensor:
    """Where `count` parts of a small vector lie in a large one: at the start of each of its own."""
    return (torch.arange(count)[:, None] * large + torch.arange(small)).flatten()


def _embed_gru(large: nn.GRU, small: nn.GRU) -> None:
    state, features, gates = (_parts(n, small.hidden_size, large.hidden_size) for n in (1, 2, 3))
    for name, value in small.named_parameters():
        inputs = {"weight_ih": features, "weight_hh": state}.get(name[:9])
        _embed(getattr(large, name), value, gates, inputs)


@torch.no_grad()
def widen(large: Recognizer, small: Recognizer) -> None:
    """`large` is new, and has the alphabet of `small`."""
    features = _parts(2, small.hidden, large.hidden)
    old = [block for block in small.blocks if isinstance(block, Block)]
    for block in large.blocks:
        assert isinstance(block, Block)
        if block.residual and not old[0].residual:  # a new layer, which passes its input on
            block.norm.weight.zero_()
        else:
            source = old.pop(0)
            _embed_block(block, source, torch.arange(source.conv.out_channels) if old else features)
        block.tap.limit.copy_(source.tap.limit)
    large.taps.load_state_dict(small.taps.state_dict())
    for new_gru, old_gru in zip(large.grus, small.grus, strict=True):
        assert isinstance(new_gru, nn.GRU) and isinstance(old_gru, nn.GRU)
        _embed_gru(new_gru, old_gru)
    _embed(large.head.weight, small.head.weight, torch.arange(len(small.head.weight)), features)
    large.head.bias.copy_(small.head.bias)
