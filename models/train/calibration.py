"""What a network holds besides its weights, measured on batches of its input."""

import torch
from nets import RangeObserver
from torch import Tensor, nn


def norms_of(net: nn.Module) -> list[nn.BatchNorm2d]:
    return [module for module in net.modules() if isinstance(module, nn.BatchNorm2d)]


@torch.no_grad()
def measure_statistics(net: nn.Module, batches: list[Tensor]) -> None:
    """Of BatchNorm. The network is left in training mode."""
    net.train()
    norms, seen = norms_of(net), 0
    for x in batches:
        seen += x.numel()
        for norm in norms:
            norm.momentum = x.numel() / seen
        net(x)


@torch.no_grad()
def measure_ranges(net: nn.Module, batches: list[Tensor]) -> None:
    """Of the activations that become int8. The network is left in evaluation mode."""
    net.eval()
    taps = [module for module in net.modules() if isinstance(module, RangeObserver)]
    for tap in taps:
        tap.samples = []
    for x in batches:
        net(x)
    for tap in taps:
        tap.limit.copy_(torch.stack(tap.samples or []).mean())
        tap.samples = None
