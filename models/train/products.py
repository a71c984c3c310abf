"""Matrix products for training on a CPU. PyTorch sends them to MKL, which runs at half speed on
AMD's processors. As 1x1 convolutions they go to oneDNN, which is fast on all."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor


def product(a: Tensor, b: Tensor) -> Tensor:
    """a @ b.T"""
    if a.is_cuda or a.dtype != torch.float32 or not torch.backends.mkldnn.is_available():
        return a @ b.T
    image = a.contiguous()[None, None].permute(0, 3, 1, 2)
    kernel = b.contiguous()[:, None, None].permute(0, 3, 1, 2)
    return torch.mkldnn_convolution(image, kernel, None, (0, 0), (1, 1), (1, 1), 1)[0, :, 0].T


class Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(x, weight)
        return product(x, weight) + bias

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        x, weight = ctx.saved_tensors
        return product(gradient, weight.T), product(gradient.T, x.T), gradient.sum(0)


def linear(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """The same as F.linear."""
    if x.is_cuda or torch.is_autocast_enabled("cpu"):
        return F.linear(x, weight, bias)
    return Linear.apply(x.flatten(0, -2), weight, bias).unflatten(0, x.shape[:-1])
