import math

import language
import numpy as np
import pytest
import stems

WORDS = {"harbour": 0.3, "barber": 0.1, "hour": 0.2, "our": 0.4, "rub": 1e-6}


@pytest.mark.parametrize(
    ("word", "shape", "runs"),
    [
        ("Harbour,", "T,", ["harbour"]),
        ("camelCase", "aT", ["camel", "case"]),
        ("XMLfile", "M", ["xmlfile"]),
        ("(B-52)", "(A-00)", ["b"]),
    ],
)
def test_a_word_splits_into_its_shape_and_its_runs(word, shape, runs):
    assert language.split(word) == (shape, runs)


def probability(table, text):
    """Of the last symbol after the others, by backing off."""

    def entry(gram):
        key = language.LETTERS
        for symbol in reversed(gram):
            key = (key ^ key >> 32 ^ ord(symbol)) * int(language.MULTIPLIER) % 2**64
        return table.get(key)

    cost = 0
    while entry(text) is None:
        cost += (entry(text[:-1]) or 64 << 8) // 256 - 64
        text = text[1:]
    return math.exp(-(cost + entry(text) % 256) / language.COST_STEPS)


@pytest.mark.parametrize("size", [30, 1000])
@pytest.mark.parametrize("context", ["", "h", "har", "bou", "ur", "ehu"])
def test_what_may_follow_a_context_sums_to_one_however_much_is_pruned(size, context):
    table = dict(language.entries(language.count(WORDS, language.LETTERS), size))
    after = [probability(table, language.BEGIN + context + c) for c in "abehoru" + language.END]
    assert np.sum(after) == pytest.approx(1, abs=0.1)


def test_no_shape_meets_a_run_of_letters():
    letters = dict(language.entries(language.count(WORDS, language.LETTERS), 1000))
    shapes = dict(language.entries(language.count({"a": 0.9, "T,": 0.1}, language.SHAPES), 1000))
    assert shapes and not letters.keys() & shapes.keys()


def test_only_the_far_rarer_of_two_lookalikes_is_a_mistake():
    found = stems.mistakes({"I've": 1e-3, "Il": 1e-3, "II": 5e-4, "It": 1e-2, "lt": 1e-5})
    assert {mistake: word for mistake, (_, word) in found.items()} == {
        "l've": "I've",
        "ll": "Il",
        "lt": "It",
    }
    assert found["lt"][0] < found["l've"][0]


def test_stems_are_settled_in_each_part_of_a_name():
    assert list(stems.tokens_of("getAPI, I’ll 'go'")) == ["get", "API", "I'll", "go"]
