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
    return (x / (deviation + 1)).clamp(-CROP_LIMIT, CROP_LIMIT)


def crops(batch: Tensor) -> Tensor:
    x = batch[:, None].float()
    height, width = x.shape[2:]
    # In pixels: wobble that reshapes the letters, and a wave such as a curled page gives.
    shift = _smooth(x, 2, 5, width // 14 + 2) * (1.3 * _draw(x, 0.4))
    shift[:, 1:] += _smooth(x, 1, 1, width // 200 + 2) * (3.5 * _draw(x, 0.4))
    columns = (torch.arange(width, device=x.device) + 0.5 + shift[:, 0]) * (2 / width) - 1
    rows = (torch.arange(height, device=x.device)[:, None] + 0.5 + shift[:, 1]) * (2 / height) - 1
    x = F.grid_sample(x, torch.stack([columns, rows], 3), "bilinear", "border", False)
    x = 255 * (x / 255) ** torch.exp(0.6 * (_draw(x, 0.25) - _draw(x, 0.25)))
    x = standardize(x * (1 + _smooth(x, 1, 2, width // 100 + 2) * (0.12 * _draw(x, 0.2))))
    x = x + _smooth(x, 1, 24, width // 2) * (0.25 * _draw(x, 0.2))
    x = x * (1 - 2 * (_draw(x, 0.22) > 0))
    return standardize(x * 64)


def tiles(batch: Tensor) -> Tensor:
    x = batch.permute(0, 3, 1, 2).float()
    x = torch.where(_draw(x, 0.3) > 0, x.roll(1, 1), x)
    x = torch.where(_draw(x, 0.3) > 0, x.flip(1), x)
    x = torch.where(_draw(x, 0.08) > 0, 255 - x, x)
    x = x + (255 * _draw(x) - x) * (0.75 * _draw(x, 0.3))
    x = x * (1 + _smooth(x, 1, 4, 4) * (0.25 * _draw(x, 0.35))) * (1 - 0.6 * _draw(x, 0.15))
    x = x + torch.randn_like(x[:, :1]) * (7 * _draw(x, 0.4))
    x = x + _smooth(x, 3, 100, 100) * (4 * _draw(x, 0.2))
    return (x.clamp(0, 255) - 128) / 64
