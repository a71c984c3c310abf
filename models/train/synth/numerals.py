"""Parts of a page with numbers that stand alone: in discs, over a chapter, in the margin."""

import random
from string import ascii_letters, ascii_uppercase, digits

import cv2
import numpy as np

from synth import blocks, damage, fonts, symbols, texts, tokens
from synth.blocks import Block, Piece, Ribbon
from synth.chance import chance, pick, spread
from synth.plots import each_word

FIGURES = {"screen": 4, "common": 4, "heavy": 3, "book": 1.5}
NUMERALS = {"book": 6, "common": 2, "heavy": 1.5, "display": 0.5}
OUTLINE_SIDE = 96  # at which a badge is drawn


def counted(count: int) -> list[str]:
    first = pick({1: 6, random.randint(2, 9): 3, random.randint(10, 90): 1.5})
    if chance(0.1):
        return [ascii_uppercase[(first + i - 1) % 26] for i in range(count)]
    places = 2 if chance(0.08) else 1
    return [f"{first + i:0{places}}" for i in range(count)]


def outline(corner: float, stroke: float) -> np.ndarray:
    """A rounded square, filled if it has no stroke. Both are shares of half its side."""
    places = np.abs(np.linspace(-1, 1, OUTLINE_SIDE)) - (1 - corner)
    beyond = np.hypot(*np.meshgrid(places.clip(0), places.clip(0)))
    depth = corner - beyond - np.maximum(*np.meshgrid(places, places)).clip(None, 0)
    return ((depth > 0) & (depth < (stroke or 2))).astype(np.float32)


class Badges:
    """A series of numbers, each in a disc, a ring or a rounded square. Some hold an icon, a dot or
    nothing instead, as done steps and radio buttons do, and those must not pass for a 0."""

    def __init__(self, height: float, count: int) -> None:
        self.numbers = each_word(counted(count), fonts.choose(pick(FIGURES)), height)
        widest = max((piece.width for piece in self.numbers), default=0)
        self.numbered = pick({0.92: 7, 0.0: 3})  # the share that is
        side = height * spread(1.05 if self.numbered else 0.75, 2.3)
        self.side = round(max(side, 1.3 * widest * bool(self.numbered), 4))
        corner = pick({1.0: 4, spread(0.05, 0.5): 1})
        stroke = max(spread(0.04, 0.18), 1.6 / self.side)
        size = self.side, self.side
        self.fill = cv2.resize(outline(corner, 0), size, interpolation=cv2.INTER_AREA)
        self.rim = cv2.resize(outline(corner, stroke), size, interpolation=cv2.INTER_AREA)
        self.tones, self.mixed = self._tones(), chance(0.3)
        if not self.numbered and chance(0.5):
            self.tones = 0, random.uniform(0.45, 1), 1

    @staticmethod
    def _tones() -> tuple[float, float, float]:
        """Of the fill, the rim and the number."""
        solid, pale = random.uniform(0.45, 1), random.uniform(0.06, 0.35)
        kinds = {(solid, solid, 0): 5, (0, solid, 1): 3, (pale, pale, 1): 1.5, (pale, 1, 1): 0.7}
        return pick(kinds)

    def put(self, block: Block, index: int, x: float, y: float) -> None:
        """About its centre."""
        left, top = round(x - self.side / 2), round(y - self.side / 2)
        spot = block.ink[max(top, 0) : top + self.side, max(left, 0) : left + self.side]
        if index >= len(self.numbers) or spot.shape != self.fill.shape:
            return
        fill, rim, front = self._tones() if self.mixed else self.tones
        inner, piece = Block(np.zeros_like(spot)), self.numbers[index]
        if chance(self.numbered):
            inner.put(piece, (self.side - piece.width) / 2, self.side / 2 + piece.height / 30)
        elif chance(0.5):
            side = max(2, round(self.side * random.uniform(0.4, 0.65)))
            shape = symbols.icon() if chance(0.65) else damage.to_bytes(outline(1, 0))
            icon = cv2.resize(shape, (side, side), interpolation=cv2.INTER_AREA)
            inner.stamp(icon, (self.side - side) // 2, (self.side - side) // 2)
        tone = damage.to_float(spot)
        for cover, to in (self.fill, fill), (self.rim, rim), (damage.to_float(inner.ink), front):
            tone += (to - tone) * cover
        spot[:] = damage.to_bytes(tone)
        block.lines += [line + np.array([left, top], np.float32) for line in inner.lines]


def steps(block: Block, height: float) -> None:
    """A list whose items each start with a badge."""
    rows, width = block.ink.shape
    badges = Badges(height * spread(0.8, 1.6), 12)
    text = blocks.ribbon(height, blocks.BODY, texts.GENERAL, min(90, int(3 * width / height) + 12))
    x = badges.side / 2 + height * spread(0.1, 3)
    left, pitch = x + badges.side / 2 + height * spread(0.45, 2), height * spread(1.05, 1.6)
    y, gap, most = badges.side * spread(0.55, 1), height * spread(0.2, 2), pick({1: 2, 3: 3})
    centred = chance(0.4)
    if chance(0.15):
        block.rule(x, y, x, rows)
    for index in range(12):
        count = random.randint(1, most)
        first = y - (count - 1) * pitch / 2 * (centred and badges.side > count * pitch)
        badges.put(block, index, x, y)
        for middle in first + pitch * np.arange(count):
            piece = text.cut((width - left) * random.uniform(0.4, 1))
            if piece and middle < rows - height / 2:
                block.put(piece, left, middle)
        y += max(badges.side, count * pitch) + gap


def stages(block: Block, height: float) -> None:
    """Badges in rows, as in a check-out, a pager or a calendar, some with a word below."""
    rows, width = block.ink.shape
    labels, y = blocks.ribbon(height, blocks.BODY, {"titles": 1}, 60), 0.0
    while y < rows:
        badges, named = Badges(height * spread(0.85, 1.8), 12), chance(0.6)
        side, plain = badges.side, not named and chance(0.4)
        step = max(side * spread(1.15, 3), named * height * spread(5, 10))
        y += side * spread(0.6, 1.2)
        if named and chance(0.6) and y < rows - side / 2:
            block.rule(step / 2, y, width, y, random.randint(1, 2))
        for index, x in enumerate(np.arange(step / 2, width - side / 2, step)[:12].tolist()):
            if plain and chance(0.7) and index < len(badges.numbers) and y < rows - side / 2:
                block.put(piece := badges.numbers[index], x - piece.width / 2, y)
            else:
                badges.put(block, index, x, y)
            below = y + side / 2 + height * 0.9
            if named and below < rows - height / 2 and (label := labels.cut(step - 1.5 * height)):
                block.put(label, x - label.width / 2, below)
        y += side / 2 + named * 2 * height


def call_outs(block: Block, height: float) -> None:
    """Badges that name the parts of a drawing."""
    rows, width = block.ink.shape
    badges = Badges(height * spread(0.85, 1.4), 12)
    step = badges.side * spread(1.6, 4)
    places = [
        (x + random.random() * (step - badges.side), y + random.random() * (step - badges.side))
        for x in np.arange(badges.side / 2, width - step / 2, step).tolist()
        for y in np.arange(badges.side / 2, rows - step / 2, step).tolist()
    ]
    places = random.sample(places, min(len(places), random.randint(2, 12)))
    for x, y in places:
        block.rule(x, y, x + random.gauss(0, step), y + random.gauss(0, step))
        corners = [(random.randrange(width), random.randrange(rows)) for _ in range(2)]
        if chance(0.3):
            cv2.rectangle(block.ink, corners[0], corners[1], (random.randint(80, 255),))
    for index, (x, y) in enumerate(places):
        badges.put(block, index, x, y)


def numeral(height: float) -> Piece | None:
    text = pick({tokens.roman().upper(): 3, random.choice("IIVX"): 2, "II": 1, "III": 1})
    text = str(int(spread(1, 40))) if chance(0.3) else text
    pieces = each_word([text + "." * chance(0.15)], fonts.choose(pick(NUMERALS)), height)
    return pieces[0] if pieces else None


def chapter(block: Block, height: float) -> None:
    """Its numeral, perhaps a title, and the first lines."""
    rows, width = block.ink.shape
    align, y = pick({0.5: 5, 0: 2, 1: 0.7}), height * spread(0.2, 3)
    title = blocks.ribbon(height * spread(1, 2), NUMERALS, {"titles": 1}, 20).cut(width, first=0)
    for piece in numeral(height * spread(1, 5)), title if chance(0.7) else None:
        if piece and piece.width < width and y + piece.height < rows:
            block.put(piece, align * (width - piece.width), y + piece.height / 2)
            y += piece.height + height * spread(0.3, 3)
            if chance(0.12):
                block.rule(0, y - 2, width, y - 2)
    if y < rows - 2 * height:
        blocks.paragraphs(body := Block(block.ink[int(y) :]), height)
        block.lines += [line + np.array([0, int(y)], np.float32) for line in body.lines]


def footnotes(block: Block, height: float) -> None:
    """Each after a small raised number, which belongs to its line where the two are close."""
    rows, width = block.ink.shape
    font, pitch = fonts.choose(pick(blocks.BODY)), height * spread(1, 1.4)
    text = Ribbon(texts.sample(min(120, int(3 * width / height) + 12), {"prose": 1}), font, height)
    numbers = each_word(counted(12), font, max(4, height * random.uniform(0.55, 0.75)))
    gap, indent, y = height * spread(0.05, 1.8), height * spread(0.2, 2), pitch
    hanging = chance(0.5)
    for number in numbers:
        left, close = indent + number.width + gap, gap < 0.7 * height
        piece = text.cut((width - left) * min(1, random.uniform(0.3, 2)))
        if not piece or y > rows - height / 2:
            return
        block.put(number, indent, y - height * 0.17, text=not close)
        block.put(piece, left, y)
        if close:
            block.lines[-1][..., 0] = np.linspace(indent, left + piece.width, blocks.STATIONS)[
                :, None
            ]
        for _ in range(pick({0: 2, 1: 2, 2: 1})):
            if y + pitch < rows - height / 2 and (piece := text.cut(width - left * hanging)):
                block.put(piece, left * hanging, y := y + pitch)
        y += pitch


def margin(block: Block, height: float) -> None:
    """Beside the text: the numbers of lines, verses or equations, and the marks for a question."""
    rows, width = block.ink.shape
    form = pick({"{}": 4, "({})": 3, "[{}]": 2, "{}.": 1})
    words = [form.format(random.choice([n, random.randint(1, 9)])) for n in counted(12)]
    numbers = each_word(words, fonts.choose(pick(blocks.BODY)), height * random.uniform(0.7, 1))
    room = int(max((piece.width for piece in numbers), default=0) + height * spread(1.3, 6))
    if room > width / 2 or not numbers:
        return
    left, every = room * chance(0.5), random.choice([1, 1, 2, 3, 5])
    blocks.paragraphs(body := Block(block.ink[:, left : left + width - room]), height)
    block.lines += [line + np.array([left, 0], np.float32) for line in body.lines]
    last = 0.0
    for y in [float(line[..., 1].mean()) for line in body.lines][::every]:
        if y > last:
            piece, last = random.choice(numbers), y
            block.put(piece, 1 if left else width - 1 - piece.width, y)


def alone(block: Block, height: float) -> None:
    """One to three characters with nothing near them, as a page number or a cut-out field is."""
    rows, width = block.ink.shape
    characters = pick({digits: 3, ascii_uppercase: 2, ascii_letters + digits: 1.5})
    word = "".join(random.choices(characters, k=pick({1: 3, 2: 2, 3: 1})))
    for piece in each_word([word], fonts.choose(pick(blocks.BODY)), height * spread(1, 2.5)):
        if piece.width < width and piece.height < rows:
            y = piece.height / 2 + random.random() * (rows - piece.height)
            block.put(piece, random.random() * (width - piece.width), y)
