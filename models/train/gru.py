"""A bidirectional GRU for training on a CPU, where PyTorch's own spends most of its time recording
tiny operations. Here both directions share each step, and the weights' gradient is one product."""

from typing import Any

import torch
from products import linear
from torch import Tensor


class Steps(torch.autograd.Function):
    """From the input's share of the gates [T, 2, N, 3H] to the states [T, 2, N, H]."""

    @staticmethod
    def forward(ctx: Any, given: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        size, across = weight.shape[2], weight.transpose(1, 2).contiguous()
        states = given.new_zeros(len(given) + 1, *given.shape[1:3], size)
        own, gates, news = (
            torch.empty_like(given),
            given[..., : 2 * size].clone(),
            given[..., 2 * size :].clone(),
        )
        parts = own, own[..., : 2 * size], own[..., 2 * size :], gates, *gates.chunk(2, 3), news
        for whole, for_gates, for_new, gate, reset, keep, new, before, after in zip(
            *parts, states[:-1], states[1:], strict=True
        ):
            torch.baddbmm(bias, before, across, out=whole)
            gate.add_(for_gates).sigmoid_()
            torch.lerp(new.addcmul_(reset, for_new).tanh_(), before, keep, out=after)
        ctx.save_for_backward(weight, states, own, gates, news)
        return states[1:]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        weight, states, own, gates, new = ctx.saved_tensors
        (reset, keep), before = gates.chunk(2, 3), states[:-1]
        # What a unit of a state's gradient gives to each of the three products.
        to_new = (1 - keep) * (1 - new * new)
        to_reset = to_new * own.chunk(3, 3)[2] * reset * (1 - reset)
        slopes = torch.stack([to_reset, (before - new) * keep * (1 - keep), to_new * reset], 3)
        total = gradient.clone(memory_format=torch.contiguous_format)
        for t in reversed(range(len(total))):
            step = slopes[t].mul_(total[t, :, :, None]).flatten(2)
            if t:
                total[t - 1].addcmul_(total[t], keep[t]).baddbmm_(step, weight)
        to_own = slopes.flatten(3)
        to_weight, to_bias = torch.einsum("tdng,tdnh->dgh", to_own, before), to_own.sum((0, 2))
        slopes[:, :, :, 2] = total * to_new
        return to_own, to_weight, to_bias[:, None]


def run(gru: Any, x: Tensor) -> Tensor:
    """The same as gru(x)[0], for a bidirectional nn.GRU of one layer. The steps are in float32."""
    if x.is_cuda:
        with torch.autocast("cuda", enabled=False):
            return gru(x)[0]
    inward, weights, inward_biases, biases = zip(*gru.all_weights, strict=True)
    given = linear(x, torch.cat(inward), torch.cat(inward_biases)).chunk(2, 2)
    both = torch.stack([given[0], given[1].flip(0)], 1).float()
    with torch.autocast("cpu", enabled=False):
        states = Steps.apply(both, torch.stack(weights), torch.stack(biases)[:, None])
    ahead, back = states.unbind(1)
    return torch.cat([ahead, back.flip(0)], 2)
