import os
import random
import re
from pathlib import Path

import material
import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw, ImageFont
from prepare.typeset import Word
from read_images import Reader
from vote import ballots, fit, pages
from vote.pages import UNKNOWN, Page

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("BUILD", ROOT / "build")) / "models/train/vote/ballots"
WEIGHTS = ROOT / "src/recognize/vote_weights.h"


def arrays(header):
    return [np.float32(re.findall(r"(-?\d+\.\d+)f", part)) for part in header.split("static")[1:]]


@pytest.mark.parametrize(
    ("read", "line", "truth"),
    [
        (("the ", "rnodern", " world"), "the modern world", "modern"),
        (("", "Ofthe", " world"), "Of the world", "Of the"),
        (("all the ", "wor1d", ""), "all the world", "world"),
        (("the ", "mod", " ern world"), "the modern world", None),
        (("the ", "x", " world"), f"the {UNKNOWN} world", None),
        (("the ", "modern", " world"), "1234 5678 9012", None),
    ],
)
def test_a_span_takes_the_truth_between_its_spaces(read, line, truth):
    assert ballots.truth_of(*read, line) == truth


def test_small_print_gives_ballots_whose_first_readings_are_mostly_right():
    font, text = (
        ImageFont.truetype(material.FONTS / "DejaVuSerif.ttf", 9),
        "Quay {}: the ferry left, {}.",
    )
    image, words = Image.new("L", (200, 240), 255), []
    for row in range(14):
        line, place = text.format(117 * row, "RMS" + "IVXLO"[row % 5]), (10, 10 + 16 * row)
        ImageDraw.Draw(image).text(place, line, 0, font)
        words.append(Word(*ImageDraw.Draw(image).textbbox(place, line, font), line))
    with Reader(PROGRAM, None) as reader:
        found = list(
            ballots.labelled(Page(np.array(image), words, ""), reader.read(np.array(image)))
        )
    assert len(found) > 10 and {1, 2, 3} <= {ballot.looks for ballot in found}
    assert np.mean([ballot.right[0] for ballot in found]) > 0.5
    assert found[0].clues.shape[1] == len(arrays(WEIGHTS.read_text())[0])


@pytest.mark.parametrize("draw", [pages.listing, pages.drawn])
def test_a_drawn_page_has_its_text_where_it_says(draw, tmp_path):
    material.prepare(tmp_path)
    random.seed(1)
    with Reader(PROGRAM, None) as reader:
        drawn = [draw(12) for _ in range(4)]
        found = [b for page in drawn for b in ballots.labelled(page, reader.read(page.image))]
    assert len(found) > 10 and np.mean([ballot.right[0] for ballot in found]) > 0.5


def test_a_fit_finds_the_rule_and_its_header_gives_the_same_odds():
    generator = np.random.default_rng(0)
    drawn = [generator.normal(1, 2, (generator.integers(2, 6), 4)) for _ in range(400)]
    sizes = [abs(clues[:, 1] - 1) for clues in drawn]  # which no linear score follows
    given = [ballots.Ballot(1, c, s == s.max()) for c, s in zip(drawn, sizes, strict=True)]
    probabilities, right = (vote := fit.fit(given, 150)).probabilities(given)
    assert right.gather(1, probabilities.argmax(1, True)).float().mean() > 0.9

    direct, biases, hidden, output = arrays(fit.header(vote))
    sums = drawn[0] @ hidden.reshape(4, -1) + biases
    scores = torch.tensor(drawn[0] @ direct + (sums / (1 + abs(sums))) @ output)
    assert scores.softmax(0).tolist() == pytest.approx(probabilities[0, : len(scores)], abs=0.01)
