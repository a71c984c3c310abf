"""What printers, paper, scanners, cameras and codecs do to ink. Images are float32 from 0 to 1."""

import math
import random

import cv2
import numpy as np

from synth.chance import chance, noise, spread


def to_float(image: np.ndarray) -> np.ndarray:
    return np.multiply(image, np.float32(1 / 255), dtype=np.float32)


def to_bytes(image: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(np.maximum(image, 0), alpha=255)


def blur(image: np.ndarray, sigma: float) -> np.ndarray:
    if sigma < 0.3:
        return image
    size = 2 * math.ceil(2 * sigma) + 1
    return cv2.GaussianBlur(image, (size, size), sigma)


def shake(image: np.ndarray, length: float) -> np.ndarray:
    """Motion blur."""
    reach, angle = max(1, round(length / 2)), random.gauss(0, 0.9)
    dx, dy = round(reach * math.cos(angle)), round(reach * math.sin(angle))
    kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    cv2.line(kernel, (reach - dx, reach - dy), (reach + dx, reach + dy), (1,))
    return cv2.filter2D(image, -1, kernel / kernel.sum())


def bloom(image: np.ndarray, reach: float) -> np.ndarray:
    """Over-exposure: the bright parts swell and burn out, as a lit sign does in a dim hall."""
    light = blur(image * image, reach)
    return np.sqrt(np.clip(light * (spread(1.1, 2.5) / (float(light.max()) + 1e-3)), 0, 1))


def sharpen(image: np.ndarray) -> np.ndarray:
    amount = random.uniform(0.4, 1.6)
    return cv2.addWeighted(image, 1 + amount, blur(image, random.uniform(0.7, 1.6)), -amount, 0)


def jpeg(image: np.ndarray, lowest: int) -> np.ndarray:
    """Takes and gives bytes."""
    _, data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, random.randint(lowest, 90)])
    decoded = cv2.imdecode(data, cv2.IMREAD_UNCHANGED)
    assert decoded is not None
    return decoded


def press(ink: np.ndarray, ascent: float, harm: float, bilevel: bool) -> np.ndarray:
    """Ink that spreads or starves, with rough edges. `harm` runs from 0 to 1."""
    soft = blur(ink, ascent * random.uniform(0.012, 0.025 + 0.04 * harm))
    # Levels follow the strokes' own darkness, so that a light font thins but does not vanish.
    total = float(soft.sum()) + 1e-3
    body = min(1.0, 1.45 * float(np.vdot(soft, soft)) / total)
    level = body * (0.46 + random.uniform(-0.1 - 0.22 * harm, 0.05 + 0.2 * harm))
    grain = 0 if ascent < 16 or chance(0.3) else 1 if chance(0.7) else 2
    rough = noise(ink.shape, grain) * (body * random.uniform(0.02, 0.06 + 0.2 * harm))
    rough += noise(ink.shape, random.choice([4, 12])) * (body * random.uniform(0, 0.2 * harm))
    soft = soft + rough * np.minimum(1, soft * 4 + np.float32(0.4 * random.random() ** 2))
    if bilevel:
        return (soft > level).astype(np.float32)
    return np.clip(
        (soft - level) * np.float32(spread(2, 7) / (body + 0.01)) + min(0.5, level), 0, 1
    )


def specks(ink: np.ndarray, ascent: float) -> np.ndarray:
    """Dust, mostly smaller than a full stop, or the dots of a shaded background."""
    if chance(0.12):
        return np.maximum(ink, noise(ink.shape) > random.uniform(1.1, 2.2))
    return np.maximum(ink, noise(ink.shape, 0 if ascent < 20 else 1) > random.uniform(2.6, 3.7))


def dither(tone: np.ndarray, period: float) -> np.ndarray:
    """Grey ink as the dots of a fax or a bilevel PDF, which repeat every `period` pixels."""
    if chance(0.2):
        return (tone > np.clip(noise(tone.shape) / 3.5 + 0.5, 0.05, 0.95)).astype(np.float32)
    period = max(4, 2 * round(period / 2)) if chance(0.6) else period
    rows, columns = (
        np.cos((np.arange(n, dtype=np.float32) + random.random()) * np.float32(math.tau / period))
        for n in tone.shape
    )
    # The dots stand in diagonals, or in rows and columns.
    screen = rows[:, None] * columns if chance(0.6) else (rows[:, None] + columns) / 2
    return (tone > 0.5 + 0.48 * screen).astype(np.float32)


def moire(image: np.ndarray) -> np.ndarray:
    """The fringes of a photographed screen, or its rows of pixels, over an image of RGB bytes."""
    y, x = np.meshgrid(*(np.arange(n, dtype=np.float32) for n in image.shape[:2]), indexing="ij")
    light = np.ones(image.shape, np.float32)
    straight, depth, period = chance(0.3), spread(0.1, 0.5), spread(2.2, 30)
    angle = random.choice([0, math.pi / 2]) if straight else random.uniform(0, math.pi)
    for turn in range(1 + chance(0.35)):
        angle += turn * math.pi / 2
        along = x * math.cos(angle) + y * math.sin(angle)
        if not straight:
            along = along + noise(image.shape, 40) * spread(0.1, 15)
        tints = np.arange(3, dtype=np.float32) * random.choice([0, 0, 2.1])
        light *= 1 - depth * (0.5 + 0.5 * np.sin(along[..., None] * (2 * math.pi / period) + tints))
    return to_bytes(to_float(image) * light)


def glare(shape: tuple[int, ...], size: int) -> np.ndarray:
    """How much of each pixel a highlight or a reflection covers."""
    patches = (noise(shape, size) - random.uniform(0, 1.2)) * spread(0.3, 2)
    return np.clip(patches, 0, random.uniform(0.3, 0.8))


def thermal(ink: np.ndarray, ascent: float) -> np.ndarray:
    """Dead heater columns, faded patches and grainy ink."""
    ink = ink.copy()
    if chance(0.45):
        for _ in range(random.randint(1, 2 + int(ink.shape[1] / ascent / 2))):
            x = random.randrange(ink.shape[1])
            ink[:, x : x + max(1, round(ascent * random.uniform(0.03, 0.12)))] *= (
                random.random() / 2
            )
    if chance(0.55):
        fading = noise(ink.shape, random.choice([4, 12])) * random.uniform(0.1, 0.33)
        ink *= np.clip(random.uniform(0.6, 0.95) + fading, 0.13, 1)
    if chance(0.6):
        ink *= np.clip(0.85 + noise(ink.shape, random.choice([0, 1])) * spread(0.1, 0.45), 0, 1)
    return ink


def pins(pixels: np.ndarray, pitch: int) -> np.ndarray:
    """Each pixel as the round dot of a dot-matrix printer or an LED sign."""
    offsets = (np.arange(pitch, dtype=np.float32) + 0.5) / pitch - 0.5
    distance = np.hypot(offsets[:, None], offsets[None, :] * random.choice([1, 1, 0.5]))
    dot = np.clip((random.uniform(0.33, 0.6) - distance) * pitch + 0.5, 0, 1)
    grown = cv2.resize(pixels, None, fx=pitch, fy=pitch, interpolation=cv2.INTER_NEAREST)
    return (grown * np.tile(dot, pixels.shape)).astype(pixels.dtype)


def scribble(ink: np.ndarray, x: float, y: float, size: tuple[float, float], width: int) -> None:
    """A pen stroke near (x, y), drawn into bytes."""
    t = np.linspace(0, 1, 30)
    waves = [np.sin(t * random.uniform(1, 16) + random.uniform(0, 6)) for _ in range(2)]
    points = np.stack([x + size[0] * (t + 0.2 * waves[0]), y + size[1] * waves[1]], 1)
    cv2.polylines(ink, [points.astype(np.int32)], False, (random.randint(110, 255),), width, 16)
