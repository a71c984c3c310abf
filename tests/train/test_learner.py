import nets
import pytest
import torch
from calibration import norms_of
from learner import Learner


@pytest.mark.parametrize(("channels", "kernel", "pad"), [(1, 8, 2), (3, 6, 1)])
def test_a_folded_first_layer_is_the_same_convolution(channels, kernel, pad):
    torch.manual_seed(1)
    conv, x = nets.Block(channels, 8, kernel, 4, pad).conv, torch.randn(2, channels, 64, 40)
    torch.testing.assert_close(nets.folded(conv, x), conv(x))


def test_a_frozen_network_trains_as_it_is_used():
    torch.manual_seed(2)
    net, x = nets.Recognizer("ab", (8, 16, 24), (1, 1, 1)), torch.randn(4, 1, 64, 40)
    learner = Learner(net, torch.device("cpu"), frozen=True)
    learner.half = False
    torch.testing.assert_close(learner.forward(x)[:1], learner.forward(x[:1]))

    fixed = [norm.running_var.clone() for norm in norms_of(learner.net)]
    before = learner.net.blocks[0].conv.weight.clone()
    scores = learner.forward(3 * x)
    learner.backward(-scores[..., 0].mean(), scores, 1e-3)
    assert not torch.equal(learner.net.blocks[0].conv.weight, before)
    learner.steps = 1000
    torch.testing.assert_close([n.running_var for n in norms_of(learner.finish([5 * x]))], fixed)
