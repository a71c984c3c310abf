"""Moves pictures, and the lines in them, into a tile as a camera would see them."""

import math
import random

import cv2
import numpy as np

from synth.chance import chance, pick, spread

SIDE = 320  # of a tile

Lines = list[np.ndarray]


def moved(lines: Lines, matrix: np.ndarray) -> Lines:
    return [cv2.perspectiveTransform(line, matrix) for line in lines]


def bend(image: np.ndarray, lines: Lines, depth: float) -> np.ndarray:
    """Curves the picture like a page near its spine or a label on a bottle. Moves the lines too."""
    rows, columns = image.shape[:2]
    peak = random.uniform(0.2, 0.8) * columns

    def drop(x: np.ndarray) -> np.ndarray:
        return (depth * (((x - peak) / columns) ** 2 * 4 - 0.5)).astype(np.float32)

    x, y = np.meshgrid(np.arange(columns, dtype=np.float32), np.arange(rows, dtype=np.float32))
    for line in lines:
        line[..., 1] += drop(line[..., 0])
    return cv2.remap(image, x, y - drop(x[0]), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


def view(
    centre: tuple[float, float], to: tuple[float, float], angle: float, tilt: float
) -> np.ndarray:
    """A homography that turns about `centre`, tilts in depth and moves it to `to`."""
    cos, sin = math.cos(angle), math.sin(angle)
    lean = np.array([[1, random.gauss(0, 0.3 * tilt), 0], [0, 1, 0], [0, 0, 1.0]])
    lean[2, :2] = [np.clip(random.gauss(0, tilt), -0.45, 0.45) / (2 * c + 20) for c in centre]
    if tilt and chance(0.35):  # a wall seen from aside: lines slope, but strokes stay upright
        lean[0, 1] = np.clip(math.tan(angle), -0.8, 0.8)
    turn = np.array([[cos, -sin, to[0]], [sin, cos, to[1]], [0, 0, 1]])
    return turn @ lean @ np.array([[1, 0, -centre[0]], [0, 1, -centre[1]], [0, 0, 1]])


def from_aside(width: int, rows: int) -> np.ndarray:
    """A homography from a sign on an upright wall to the middle of a passer-by's tile."""
    yaw = math.radians(random.uniform(-1, 1) * pick({20: 1, 68: 2}))
    pitch, roll = math.radians(random.uniform(-40, 40)), random.gauss(0, 0.05)
    turn = np.eye(3)
    for axis in (0.0, yaw, 0.0), (pitch, 0.0, 0.0), (0.0, 0.0, roll):
        turn = cv2.Rodrigues(np.array(axis))[0] @ turn
    distance = max(width, rows) * spread(2, 8)
    camera = np.array([[distance, 0, SIDE / 2], [0, distance, SIDE / 2], [0, 0, 1]])
    centred = np.array([[1, 0, -width / 2], [0, 1, -rows / 2], [0, 0, 1]])
    return camera @ np.column_stack([turn[:, :2], (0, 0, distance)]) @ centred


def warp(image: np.ndarray, matrix: np.ndarray, border: int = cv2.BORDER_CONSTANT) -> np.ndarray:
    """`matrix` works on pixel edges, as lines do; OpenCV counts from pixel centres."""
    half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    return cv2.warpPerspective(
        image, np.linalg.inv(half) @ matrix @ half, (SIDE, SIDE), borderMode=border
    )
