"""Random choices and noise, all drawn from the `random` module's one seeded stream."""

import functools
import math
import random
from typing import TypeVar

import cv2
import numpy as np

T = TypeVar("T")
FIELD = (704, 3072)


def chance(probability: float) -> bool:
    return random.random() < probability


def spread(low: float, high: float) -> float:
    """Uniform on a logarithmic scale."""
    return low * math.exp(random.random() * math.log(high / low))


def pick(weights: dict[T, float]) -> T:
    return random.choices(list(weights), list(weights.values()))[0]


@functools.cache
def _field(grain: float) -> np.ndarray:
    coarse = max(1.0, grain / 2)
    size = (int(FIELD[0] / coarse), int(FIELD[1] / coarse))
    generator = np.random.default_rng(random.getrandbits(32))
    field: np.ndarray = generator.standard_normal(size, np.float32)
    if grain:
        field = cv2.resize(cv2.GaussianBlur(field, (0, 0), grain / coarse), FIELD[::-1])
    return field / field.std()


def noise(shape: tuple[int, ...], grain: float = 0) -> np.ndarray:
    """Read-only noise of deviation 1 whose blobs are about `grain` pixels in radius."""
    rows, columns = shape[:2]
    if rows > FIELD[0] or columns > FIELD[1]:
        return cv2.resize(_field(grain), (columns, rows))
    y, x = random.randint(0, FIELD[0] - rows), random.randint(0, FIELD[1] - columns)
    return _field(grain)[y : y + rows, x : x + columns]
