"""The words that teach rare letters and signs, and the check of what a network has not learnt."""

import random

import material
import pytest
import recall
import torch
import weights
from alphabet import CLASS_OF, readable
from synth import drills, notation


@pytest.fixture(scope="module", autouse=True)
def data(tmp_path_factory):
    material.prepare(tmp_path_factory.mktemp("material"))


@pytest.mark.parametrize("drill", [drills.scarce, notation.interval, notation.scholarly])
def test_a_drill_keeps_to_the_alphabet(drill):
    random.seed(1)
    texts = {drill("en") for _ in range(500)}
    assert len(texts) > 100 and all(map(readable, texts))


def test_each_scarce_letter_gets_a_word():
    random.seed(1)
    for char in drills.SCARCE:
        assert char in drills.word_with(char)


@torch.no_grad()
def test_recall_finds_a_character_that_a_network_never_gives():
    net = weights.load("recognizer", weights.COMMITTED).eval()
    assert recall.recall(net, "é", 4) == 1
    net.head.bias.view(2, -1)[:, CLASS_OF["é"]] = -100
    assert recall.recall(net, "é", 4) == 0
