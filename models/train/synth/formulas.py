"""Mathematics as papers set it, in and between lines of prose. An italic a or v beside a lowered
figure passes for 0 or U unless it has been seen there."""

import random
import string

from alphabet import fold

from synth import tokens
from synth.chance import chance, pick
from synth.texts import LOWERED, RAISED
from synth.vocabulary import phrase

LETTERS = string.ascii_lowercase + "aaabcfgnuvvwxxxyyzz" + "ABCFGHKLMNPQRSTVXXYZ" + "αβγδεθλμπστφω"
RELATIONS = "=========<>≤≤≥≈≠→∈∈∈∈∈≡≡⊂⊂⊆⊆"
OPERATORS = "++++---×·/*∩∩∪∪"
NAMES = ["log", "exp", "sin", "cos", "max", "min", "det", *"fffghpPFOEL"]


def variable(letter: str = "") -> str:
    figure = pick({random.choice("0011122334"): 6, tokens.integer()[:2]: 1})
    index = {"": 7.0, figure.translate(LOWERED): 6, random.choice("iijknmt"): 2}
    index |= {pick({"²": 4, "³": 1, "⁻¹": 1, figure.translate(RAISED): 1}): 2, "'": 0.4}
    return (letter or random.choice(LETTERS)) + pick(index)


def series() -> str:
    letter = random.choice(LETTERS) * chance(0.6)
    items = [variable(letter) for _ in range(random.randint(2, 4))]
    if chance(0.2):
        items.insert(-1, "...")
    return ", ".join(items)


def term() -> str:
    number = pick({tokens.digits(1): 4, tokens.integer(): 1, tokens.amount(): 0.5})
    forms = {variable(): 7.0, number: 2, number + variable(): 1, f"{variable()}/{number}": 0.5}
    forms |= {f"{random.choice(NAMES)}({pick({variable(): 3, series(): 1})})": 2.5}
    forms |= {f"∂{variable()}/∂{variable()}": 0.4, random.choice("∇∇∀∀∃∃∂Σ") + variable(): 1.5}
    return pick(forms | {pick({"({})": 3, "[{}]": 1, "{{{}}}": 1}).format(series()): 1})


def expression() -> str:
    terms = [term() for _ in range(random.randint(1, 3))]
    return terms[0] + "".join(f" {random.choice(OPERATORS)} {each}" for each in terms[1:])


def sample(length: int) -> str:
    text = variable() if length < 4 else ""
    while len(text) < length and length >= 4:
        equation = f"{term()} {random.choice(RELATIONS)} {expression()}"
        formula = pick({equation: 5, term(): 3, series(): 1}) + pick({"": 5, ",": 1.5, ".": 1})
        text += pick({formula: 3, phrase("en"): 1.5}) + " "
    end = text.find(" ", length)
    return fold(text[:end] if end > 0 else text).strip()
