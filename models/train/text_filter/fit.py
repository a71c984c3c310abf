"""Logistic regression with one small hidden layer beside it, and its weights as a C header."""

from dataclasses import dataclass

import numpy as np

HIDDEN = 6
STEPS, RATE = 1500, 0.03
# Drawn pages are not real ones, so the hidden layer must earn each weight against this penalty.
DECAY, DIRECT_DECAY = 2e-4, 5e-5


@dataclass
class Weights:
    direct: np.ndarray  # for each piece of evidence, then the bias
    hidden: np.ndarray  # [HIDDEN, the same]
    output: np.ndarray  # [HIDDEN]

    def forward(self, evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities of text, and the hidden units' values."""
        units = np.tanh(evidence @ self.hidden[:, :-1].T + self.hidden[:, -1])
        logits = evidence @ self.direct[:-1] + self.direct[-1] + units @ self.output
        return 0.5 + 0.5 * np.tanh(logits / 2), units


def fit(evidence: np.ndarray, is_text: np.ndarray) -> Weights:
    """Minimises the cross-entropy by full-batch Adam."""
    mean, generator = evidence.mean(0), np.random.default_rng(0)
    centred = evidence - mean
    inputs = np.pad(centred, ((0, 0), (0, 1)), constant_values=1)
    shapes = inputs.shape[1], (HIDDEN, inputs.shape[1]), HIDDEN
    arrays = [generator.normal(0, 0.3, shape).astype(np.float32) for shape in shapes]
    weights = Weights(*arrays)
    moments = [np.zeros((2, *array.shape), np.float32) for array in arrays]
    decayed = (np.arange(inputs.shape[1]) < len(mean)).astype(np.float32)
    for step in range(1, STEPS + 1):
        probabilities, units = weights.forward(centred)
        errors = (probabilities - is_text) / len(is_text)
        gradients = (
            errors @ inputs + DIRECT_DECAY * decayed * weights.direct,
            (errors[:, None] * weights.output * (1 - units**2)).T @ inputs
            + DECAY * decayed * weights.hidden,
            errors @ units + DECAY * weights.output,
        )
        for array, moment, gradient in zip(arrays, moments, gradients, strict=True):
            moment[0] += 0.1 * (gradient - moment[0])
            moment[1] += 0.01 * (gradient**2 - moment[1])
            size = np.sqrt(moment[1] / (1 - 0.99**step)) + 1e-8
            array -= RATE * (1 - step / STEPS) * moment[0] / (1 - 0.9**step) / size
    weights.direct[-1] -= weights.direct[:-1] @ mean
    weights.hidden[:, -1] -= weights.hidden[:, :-1] @ mean
    return weights


def header(weights: Weights) -> str:
    def numbers(values: np.ndarray, indent: int) -> str:
        rows = (values[i : i + 9] for i in range(0, len(values), 9))
        return (",\n" + " " * indent).join(", ".join(f"{v:7.3f}f" for v in row) for row in rows)

    hidden = "".join(f"    {{{numbers(row, 5)}}},\n" for row in weights.hidden)
    return f"""\
/* Written by `make fit-filter`. The weights follow evidence_kind; a unit's bias comes last. */
#ifndef OCR_PIPELINE_FILTER_WEIGHTS_H
#define OCR_PIPELINE_FILTER_WEIGHTS_H

// clang-format off
static const float FILTER_BIAS = {weights.direct[-1]:.3f}f;
static const float FILTER_DIRECT[] = {{
     {numbers(weights.direct[:-1], 5)}}};
static const float FILTER_HIDDEN[][{weights.hidden.shape[1]}] = {{
{hidden}}};
static const float FILTER_OUTPUT[] = {{
     {numbers(weights.output, 5)}}};
// clang-format on

#endif
"""
