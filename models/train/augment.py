"""Turns rendered bytes into network input, with changes that are cheap on the training device."""

import functools

import torch
import torch.nn.functional as F
from nets import CROP_LIMIT
from torch import Tensor


def _draw(x: Tensor, probability: float = 1) -> Tensor:
    """For each sample, a uniform value from 0 to 1 with this probability, else 0."""
    value = torch.rand(len(x), 1, 1, 1, device=x.device) / probability
    return value * (value < 1)


@functools.cache
def _stretch(points: int, size: int, device: torch.device) -> Tensor:
    """Linear interpolation as a matrix, which is several times as fast on a CPU."""
    return F.interpolate(torch.eye(points, device=device)[None], size, None, "linear", True)[0]


def _smooth(x: Tensor, channels: int, rows: int, columns: int) -> Tensor:
    coarse = torch.randn(len(x), channels, rows, columns, device=x.device)
    return _stretch(rows, x.shape[2], x.device).T @ (
        coarse @ _stretch(columns, x.shape[3], x.device)
    )


def standardize(x: Tensor) -> Tensor:
    """As the pipeline does it, on values from 0 to 255."""
    x = x - x.mean((1, 2, 3), keepdim=True)
    deviation = x.square().mean((1, 2, 3), keepdim=True).sqrt()
    return x.div_(deviation + 1).clamp_(-CROP_LIMIT, CROP_LIMIT)


def crops(batch: Tensor) -> Tensor:
    x = batch[:, None].float()
    height, width = x.shape[2:]
    # In pixels: wobble that reshapes the letters, and a wave such as a curled page gives.
    shift = _smooth(x, 2, 5, width // 14 + 2) * (1.3 * _draw(x, 0.4))
    shift[:, 1:] += _smooth(x, 1, 1, width // 200 + 2) * (3.5 * _draw(x, 0.4))
    # A line that is shown again falls differently on the network's steps and rows.
    shift[:, :1] += _smooth(x, 1, 1, width // 150 + 2) * (1.5 * _draw(x, 0.8))
    shift[:, 1:] += _smooth(x, 1, 2, 1) * (1.5 * _draw(x, 0.6))
    columns = (torch.arange(width, device=x.device) + 0.5 + shift[:, 0]) * (2 / width) - 1
    rows = (torch.arange(height, device=x.device)[:, None] + 0.5 + shift[:, 1]) * (2 / height) - 1
    x = F.grid_sample(x, torch.stack([columns, rows], 3), "bilinear", "border", False)
    gamma = torch.exp(0.6 * (_draw(x, 0.25) - _draw(x, 0.25)))
    x = x.div_(255).clamp_(min=1e-4).log_().mul_(gamma).exp_().mul_(255)
    x = standardize(x * (1 + _smooth(x, 1, 2, width // 100 + 2) * (0.12 * _draw(x, 0.2))))
    x.addcmul_(_smooth(x[:1], 1, 24, width // 2), 0.25 * _draw(x, 0.2))
    return standardize(x.mul_(64 - 128 * (_draw(x, 0.22) > 0)))


def tiles(batch: Tensor) -> Tensor:
    x = batch.permute(0, 3, 1, 2).contiguous()
    shuffled = torch.rand(len(x), 3, device=x.device) * (_draw(x, 0.6) > 0).view(-1, 1)
    x = x[torch.arange(len(x), device=x.device)[:, None], shuffled.argsort(stable=True)].float()
    inverted, faded = (_draw(x, 0.08) > 0).float(), 0.75 * _draw(x, 0.3)
    x.mul_((1 - 2 * inverted) * (1 - faded))
    x.add_(255 * (inverted * (1 - faded) + _draw(x) * faded))
    x.mul_(_smooth(x, 1, 4, 4).mul_(0.25 * _draw(x, 0.35)).add_(1).mul_(1 - 0.6 * _draw(x, 0.15)))
    x.addcmul_(torch.randn_like(x[:1, :1]), 7 * _draw(x, 0.4))
    x.addcmul_(_smooth(x[:1], 3, 100, 100), 4 * _draw(x, 0.2))
    return x.clamp_(0, 255).sub_(128).div_(64)
