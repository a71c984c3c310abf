"""The pictures that the filter is fitted to, each with the lines of text that it holds."""

import random
import string
from dataclasses import dataclass, field

import cv2
import numpy as np
from alphabet import LATIN
from synth import blocks, damage, fonts, scenery, streets, texts, tiles, views
from synth.blocks import Block, Piece, Ribbon
from synth.chance import chance, noise, pick, spread
from synth.views import SIDE

CELLS = ["0 0 0 1 7 8 12 40", "0 - - – 1 3 25", "✓ ✓ ✗ -", "✓ ✓ – —", "x X - 0", "O A + I 1 ∞ %"]
Phrase = tuple[Piece, str]


@dataclass
class Page:
    image: np.ndarray
    lines: views.Lines = field(default_factory=list)
    texts: list[str] | None = None  # for each line; the detector's own tiles do not keep them


class Sheet:
    """A block that knows what its lines say."""

    def __init__(self, width: int = SIDE, rows: int = SIDE) -> None:
        self.block = Block(np.zeros((rows, width), np.uint8))
        self.texts: list[str] = []

    def put(self, phrase: Phrase, x: float, middle: float) -> None:
        self.block.put(phrase[0], x, middle)
        self.texts.append(phrase[1])

    def printed(self, height: float, harm: float) -> Page:
        """On a screen, or on paper with its dirt."""
        ink, screen = self.block.ink, chance(0.5)
        ground = scenery.colour() if screen and chance(0.4) else scenery.paper()
        image = scenery.flat(ink.shape[1], len(ink), ground)
        colour = scenery.ink_on(ground) if screen else (random.randint(0, 60),) * 3
        scenery.paint(image, ink if screen else tiles.worn(ink, height), colour, 0, 0)
        if not screen and len(image) == image.shape[1] and chance(0.6):
            tiles.dirt(image)
        if not screen and chance(harm / 2):
            image = photocopy(image, height)
        return Page(tiles.capture(image, harm), self.block.lines, self.texts)


def photocopy(image: np.ndarray, height: float) -> np.ndarray:
    """Black and white, with strokes that break or run together."""
    grey = cv2.GaussianBlur(image[..., 1].astype(np.float32), (0, 0), height * spread(0.03, 0.08))
    grey += noise(grey.shape, 1) * spread(3, 20)
    dark = grey < np.median(grey) * random.uniform(0.6, 0.9)
    return damage.blur(np.where(dark, 0, 255).astype(np.uint8), 0.5)[..., None].repeat(3, 2)


def phrases(ribbon: Ribbon, most_words: int) -> list[Phrase]:
    words, places, first, found = ribbon.line.text.split(" "), ribbon.line.words, 0, []
    while first < len(places):
        end = min(first + random.randint(1, most_words), len(places))
        if piece := ribbon.cut(places[end - 1][1] - places[first][0] + 0.01, first=first):
            found.append((piece, " ".join(words[first:end])))
        first = end
    return found


def words_of(text: str, height: float, kind: str) -> list[Phrase]:
    return phrases(Ribbon(text, fonts.choose_for(text, kind), height, hinted=chance(0.5)), 1)


def marks_table() -> Page:
    """Cells of one character, which the detector's own training has few of."""
    sheet, height = Sheet(), spread(13, 30)
    labels = phrases(blocks.ribbon(height, blocks.BODY, {"titles": 1}, 60), 1)
    marks = words_of(random.choice(CELLS), height, pick({"common": 3, "screen": 2, "book": 1}))
    first, step, pitch = height * spread(4, 6), height * spread(1.5, 5), height * spread(1.2, 2.2)
    align, ruled, filled = random.choice([0, 0.5, 1]), chance(0.5), random.uniform(0.5, 1.2)
    edges = np.arange(first + height / 2, SIDE - step, step)
    for y in np.arange(pitch * 0.6, SIDE - pitch / 2, pitch):
        if labels and (label := random.choice(labels))[0].width < first - height / 2:
            sheet.put(label, height / 3, y)
        for x in edges:
            if marks and chance(filled):
                mark = random.choice(marks)
                sheet.put(mark, x + 0.3 * height + align * (step - 0.6 * height - mark[0].width), y)
        if ruled:
            sheet.block.rule(0, y + pitch / 2, SIDE, y + pitch / 2)
    for x in edges if ruled else ():
        sheet.block.rule(x, 0, x, SIDE)
    return sheet.printed(height, 0.3)


def few_characters() -> Page:
    """A cropped cell, a page number or a column of letters: no other text vouches for them."""
    height, count = spread(14, 70), pick({1: 4, 2: 1, 4: 1})
    characters = random.choice([string.digits + "000", string.ascii_uppercase + "OOI"])
    width, margin = int(height * spread(1.5, 5)), height * spread(0.7, 2)
    sheet = Sheet(width, int(2 * margin + 1.3 * height * (count - 1)))
    text = " ".join(random.choices(characters, k=count))
    for row, word in enumerate(words_of(text, height, pick(blocks.BODY))):
        sheet.put(word, (width - word[0].width) / 2, margin + 1.3 * height * row)
    return sheet.printed(height, 0.3)


def poor_form() -> Page:
    """Short phrases in rows, some of them past reading."""
    sheet, usual = Sheet(SIDE, SIDE // 2), spread(8, 18)
    kinds, stock = blocks.BODY | {"hand": 1.5}, []
    for height in usual, usual * spread(0.6, 1.3):
        stock += phrases(blocks.ribbon(height, kinds, texts.RECEIPT, 70), 3)
    tabs = np.cumsum([0.5, *(spread(4, 12) for _ in range(10))]) * usual
    for y in np.arange(usual, SIDE // 2 - usual, usual * spread(1.2, 2.6)):
        x = 0.0
        for tab in tabs:
            if stock and tab >= x and chance(0.7):
                phrase = random.choice(stock)
                x = tab + phrase[0].width + 1.5 * usual
                if x < SIDE:
                    sheet.put(phrase, tab, y)
                    if chance(0.2):
                        below = y + usual * random.uniform(0.1, 0.5)
                        sheet.block.rule(tab - usual, below, x, below)
    return sheet.printed(usual, 1.6)


def lettering() -> Page:
    """Display type on a picture, as in a street or a banner; also small, or partly hidden."""
    page, taken = Page(scenery.scene(SIDE, SIDE), [], []), np.zeros((SIDE, SIDE), np.uint8)
    assert page.texts is not None
    for _ in range(pick({2: 1, 5: 2})):
        height = pick({spread(7, 14): 2, spread(14, 60): 3})
        stock = phrases(blocks.ribbon(height, blocks.DISPLAY, texts.SIGN, random.randint(2, 14)), 2)
        if not stock:
            continue
        piece, text = stock[0]
        pad = int(height * spread(0.1, 0.8)) + 1
        block = Block(np.zeros((int(height) + 2 * pad, piece.width + 2 * pad), np.uint8))
        block.put(piece, pad, pad + height / 2)
        centre = block.ink.shape[1] / 2, len(block.ink) / 2
        x, y = (SIDE / 2 + random.uniform(-1, 1) * max(0, SIDE / 2 - 0.8 * c) for c in centre)
        angle = pick({0.0: 3, random.gauss(0, 0.07): 5, random.gauss(0, 0.4): 2})
        matrix = views.view(centre, (x, y), angle, 0.3 * chance(0.4))
        cover = views.warp(np.full_like(block.ink, 255), matrix)
        if cv2.countNonZero(cover & taken) or not cv2.countNonZero(cover):
            continue
        taken |= cover
        red, green, blue = map(int, cv2.mean(page.image, cover)[:3])
        ground = scenery.colour() if chance(0.6) else (red, green, blue)
        scenery.paint(page.image, cover // random.choice([1, 1, 3]), ground, 0, 0)
        streets.letter(page.image, views.warp(block.ink, matrix), height, ground)
        page.lines += views.moved(block.lines, matrix)
        page.texts.append(text)
    scenery.shapes(page.image, pick({0: 2, 3: 1}))
    page.image = tiles.capture(page.image, 1.6)
    return page


def drawn_sign(height: float) -> Sheet:
    """One to three centred lines in Latin letters."""
    ribbon = blocks.ribbon(height, blocks.DISPLAY, texts.SIGN, random.randint(4, 40))
    stock = phrases(ribbon, 3) if set(ribbon.line.text) <= set(LATIN) else []
    stock = [phrase for phrase in stock if phrase[0].width < 0.8 * SIDE][: random.randint(1, 3)]
    if not stock:
        return drawn_sign(max(12, 0.9 * height))
    pad, pitch = int(height * spread(0.2, 0.8)), height * spread(1, 1.5)
    width = max(piece.width for piece, _ in stock) + 2 * pad
    sheet = Sheet(width, int(pitch * len(stock)) + 2 * pad)
    for row, phrase in enumerate(stock):
        sheet.put(phrase, (width - phrase[0].width) / 2, pad + pitch * (row + 0.5))
    return sheet


def walls(columns: int = 2, rows: int = 1) -> Page:
    """Signs seen from aside and from below, at most one on each tile. Their lines slope and their
    letters are narrow, while the stems stay nearly upright."""
    image, lines, read = scenery.scene(columns * SIDE, rows * SIDE), [], []
    for index in random.sample(range(columns * rows), random.randint(1, columns * rows)):
        y, x = (SIDE * at for at in divmod(index, columns))
        tile, sign = image[y : y + SIDE, x : x + SIDE].copy(), drawn_sign(height := spread(13, 60))
        matrix = views.from_aside(*sign.block.ink.shape[::-1])
        streets.paint_sign(tile, sign.block.ink, matrix, height)
        image[y : y + SIDE, x : x + SIDE] = tile
        lines += [line + np.array([x, y], "f") for line in views.moved(sign.block.lines, matrix)]
        read += sign.texts
    return Page(tiles.capture(image, 1), lines, read)


def code() -> Page:
    sheet, height = Sheet(), spread(13, 26)
    blocks.listing(sheet.block, height)
    page = sheet.printed(height, 0.1)
    return Page(page.image, page.lines)


def picture() -> Page:
    return Page(tiles.capture((scenery.scene if chance(0.5) else scenery.photo)(SIDE, SIDE), 1))


def document() -> Page:
    """With its icons, tick boxes, charts and scribbles."""
    image, lines = tiles.document(chance(0.6))
    return Page(tiles.capture(image, 0.5), lines)


def empty_sheet() -> Page:
    """Dirt and empty frames."""
    image = scenery.flat(SIDE, SIDE, scenery.paper())
    for _ in range(pick({0: 1, 3: 1, 8: 1})):
        x, y, side = random.randrange(SIDE), random.randrange(SIDE), int(spread(8, 60))
        cv2.rectangle(image, (x, y), (x + side * random.randint(1, 3), y + side), (30, 30, 30))
    tiles.dirt(image)
    return Page(tiles.capture(image, 0.7))


def screened() -> Page:
    """A band of shading that a scanner turned into dots, each of which may look like a sign."""
    down, across = np.indices((int(spread(40, 120)), SIDE // 2)) * 2 * np.pi / spread(4, 9)
    if chance(0.5):
        down, across = (down + across) / 2**0.5, (down - across) / 2**0.5
    screen = np.cos(across + random.random()) + np.cos(down + random.random())
    dots = np.where(screen < random.uniform(-1.2, 1.2), 255, 0).astype(np.uint8)
    return Page(np.pad(dots, pick({0: 1, 20: 1}), constant_values=255)[..., None].repeat(3, 2))


KINDS = {
    lettering: 6,
    walls: 2.5,
    poor_form: 2,
    picture: 4,
    document: 1.5,
    marks_table: 0.6,
    code: 0.2,
    few_characters: 1.5,
    empty_sheet: 0.8,
    screened: 0.6,
}


def draw() -> Page:
    return pick(KINDS)()
