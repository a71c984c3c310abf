"""What the networks are trained to do."""

import math

import torch
import torch.nn.functional as F
from synth.tiles import HEIGHT_STEPS, LEAST_HEIGHT
from torch import Tensor

HOPELESS = 0.6  # a line with this loss for each character counts half as much as a clear one
ANCHOR = 3  # the weight of keeping what a detector knows, against its lesson
SPARE_LENGTH = 5  # added to a length, so that one slip does not make a short line look hopeless


def ctc_loss(scores: Tensor, labels: Tensor, lengths: Tensor) -> Tensor:
    """Each line's CTC loss. `scores` is [N, frames, classes]."""
    frames = torch.full_like(lengths, scores.shape[1])
    excess: Tensor | int = 0
    if not scores.is_cuda:  # the work grows with the classes, and a batch uses few of them
        used, places = F.pad(labels, (1, 0)).unique(return_inverse=True)
        scores, labels = scores.index_select(2, used), places[:, 1:]
        # PyTorch adds each probability to its gradient, which cancels only with all classes.
        mass = scores.exp().sum((1, 2))
        excess = mass - mass.detach()
    return F.ctc_loss(scores.transpose(0, 1), labels, frames, lengths, 0, "none", True) - excess


def robust_mean(line_losses: Tensor, lengths: Tensor) -> Tensor:
    """For each character. Damage leaves a few lines unreadable, and at full weight they would give
    half of the gradient."""
    scale = (HOPELESS * (lengths + SPARE_LENGTH)).to(line_losses.device, non_blocking=True)
    return (scale * (line_losses / scale).log1p()).sum() / (int(lengths.sum()) + len(lengths))


def distillation_loss(scores: Tensor, teacher: Tensor, lengths: Tensor) -> Tensor:
    """How far the small recogniser's frames are from the large one's, for each character. Where it
    has fewer classes, its last stands for the rest."""
    if (last := scores.shape[2] - 1) < teacher.shape[2] - 1:
        teacher = torch.cat([teacher[..., :last], teacher[..., last:].logsumexp(2, True)], 2)
    total = F.kl_div(scores, teacher, reduction="sum", log_target=True)
    return total / (int(lengths.sum()) + len(lengths))


def detection_loss(maps: Tensor, target: Tensor) -> Tensor:
    band, size, turn = target.float().unbind(3)
    band, inside = band / 255, (size > 0) * (band > 0)
    logit, probability = maps[:, 0], maps[:, 0].sigmoid()
    # Mistakes weigh more than the many easy pixels.
    weight = 1 + 3 * (probability.detach() - band).abs()
    entropy = F.binary_cross_entropy_with_logits(logit, band, weight)
    # Dice for each tile, so that one small sign counts as much as a page of print.
    dice = (probability - band).square().sum((1, 2)) / (
        (probability**2 + band**2).sum((1, 2)) + 150
    )

    log_height = size * (math.log(2) / HEIGHT_STEPS) + math.log(LEAST_HEIGHT / 16)
    angle = turn * (math.pi / 128)
    direction = torch.stack([angle.cos(), angle.sin(), (2 * angle).cos(), (2 * angle).sin()], 1)
    error = F.smooth_l1_loss(maps[:, 1], log_height, reduction="none", beta=0.05)
    error = error + 0.25 * (maps[:, 2:] - direction).square().sum(1)
    share = inside * (-log_height).exp()  # a large line has more pixels, but is only one line
    return 2 * entropy + dice.mean() + (error * share).sum() / (share.sum() + 1)


def imitation_loss(maps: Tensor, taught: Tensor) -> Tensor:
    """How far a detector's maps are from its teacher's."""
    band = taught[:, 0].sigmoid()
    entropy, least = (F.binary_cross_entropy_with_logits(m[:, 0], band) for m in (maps, taught))
    error = (maps[:, 1:] - taught[:, 1:]).square().sum(1)
    return 10 * (entropy - least) + (error * band).sum() / (band.sum() + 1)


def lesson_loss(maps: Tensor, target: Tensor, taught: Tensor, new: Tensor) -> Tensor:
    """The truth for the tiles that are `new`, and the teacher's maps, `taught`, for the rest."""
    value = ANCHOR * imitation_loss(maps[~new], taught) if len(taught) else maps.new_zeros(())
    return value + detection_loss(maps[new], target[new]) if new.any() else value
