"""The notation of laboratory reports, papers and price lists, whose small marks carry meaning."""

import random
import re
import string

from alphabet import FRACTIONS, SUBSCRIPTS, SUPERSCRIPTS

from synth import tokens
from synth.chance import chance, pick
from synth.drills import ordinary
from synth.vocabulary import word

RAISED = str.maketrans(string.digits + "-", SUPERSCRIPTS + "⁻")
LOWERED = str.maketrans(string.digits, SUBSCRIPTS)
UNITS = re.findall(r"\S+", "L L l µL mL ml dl h s min kg g mol m cm mm K day ha yr")
ELEMENTS = re.findall("[A-Z][a-z]?", "CCHHOOONNPSIUFTcSrCsCoPb")
IONS = re.findall(r"\S+", "Na+ Na+ K+ H+ Li+ NH₄+ Cl⁻ OH⁻ F⁻ e⁻ NO₃⁻ HCO₃⁻ SO₄²⁻ CO₃²⁻ O²⁻")
# Each # is the same kind of number.
RANGES = {"#–#": 12.0, "#-#": 4, "#—#": 0.4, "#%–#%": 1.5, "#–#%": 1.5, "$#–$#": 1.5, "(#–#)": 2}
RANGES |= {"€#–#m": 0.5, "£#k–£#k": 0.5, "#°–#°": 0.4, "#-#%": 0.6, "$#-$#": 0.6, "#,–": 0.7}
RANGES |= {"#→#": 0.5, "# #": 1.5, "#+#": 0.4, "#±#": 1}


def _among_words(text: str, language: str) -> str:
    text += pick({"": 6, ",": 1.5, ".": 1})
    other = ordinary(language)
    return pick({text: 2, f"{text} {other}": 1, f"{other} {text}": 1})


def _figures(form: str) -> str:
    """Rich in 4, whose bar a dash touches."""
    return re.sub("9", lambda _: random.choice(string.digits + "444"), form)


def interval(language: str) -> str:
    shape = pick({"9": 2, "99": 3, "999": 1, "9.9": 4, "99.9": 2, "9.99": 1.5, "19:99": 1.5})
    return _among_words(_figures(pick(RANGES).replace("#", shape)), language)


def _quantity() -> str:
    """A power with more behind it."""
    power = pick({tokens.digits(1): 5, "12": 1, f"-{tokens.digits(1)}": 2}).translate(RAISED)
    ten, unit = pick({"10": 3, "×10": 3, "x10": 1, "× 10": 1}) + power, random.choice(UNITS)
    area = random.choice(["m", "m", "cm", "mm", "km", "ft", "in"]) + random.choice("²³")
    inverse = random.choice(UNITS) + "⁻" + random.choice("¹¹¹²³")
    x, y = random.sample("abnrxyzR", 2)
    forms = {f"{ten}/{unit}": 5.0, ten: 2, f"{area}/{unit}": 3}
    forms |= {f"{_figures('9.9')}×10{power}": 1.5, f"W/{area}K": 0.4, f"({unit}/{area})": 1}
    forms |= {f"{unit}{random.choice('·· ')}{inverse}": 2.5, f"{x}²+{y}²": 0.7}
    forms |= {f"{x}²={_figures('0.99')}": 0.7, f"2{power}-1": 0.5, f"χ²({tokens.digits(1)})": 0.4}
    forms |= {f"{random.choice(['U', 'IU', 'mg', 'mmol', 'g'])}/{random.choice(UNITS[:7])}": 1.5}
    return pick(forms)


def _substance() -> str:
    isotope = str(random.randint(1, pick({20: 3, 240: 1}))).translate(RAISED)
    index = pick({"2.5": 2, "10": 2, "50": 2, "0.5": 1}).translate(LOWERED)
    forms = {isotope + random.choice(ELEMENTS): 2.0, random.choice(IONS): 3}
    return pick(forms | {random.choice(["PM", "IC", "LD", "log", "t", "F"]) + index: 2})


def _reference(language: str) -> str:
    """The marks of footnotes, affiliations and citations."""
    name = pick({word(language).capitalize(): 2, ordinary(language): 1})
    sign = pick({"†": 5, "‡": 4, "§": 2.5, "¶": 1, "††": 0.7, "*†": 0.5, "®": 3})
    first = random.randint(1, 30)
    cited = pick({f"{first}-{first + random.randint(2, 9)}": 3, f"{first},{first + 1}": 2})
    cited = (pick({"": 3, tokens.digits(1) + ",": 1}) + cited).translate(RAISED)
    forms = {name + sign: 6.0, sign[-1] + name.capitalize(): 2, _figures("9.99") + sign[0]: 1}
    forms |= {name + random.choice(["", ",", "."]) + cited: 4}
    return pick(forms | {_figures("9.9") + random.choice(["b", "c", "d", "ab", "bc"]): 1})


def _label() -> str:
    hidden = random.choice(["****", "****", "XXXX", "••••"])
    card = random.choice("- ").join([hidden] * random.randint(1, 3) + [tokens.digits(4)])
    size = "Ø" + " " * chance(0.4) + tokens.integer()
    swiss = tokens.integer()[:3] + random.choice("'’") + tokens.digits(3)
    forms = {card: 2.0, size: 2, swiss: 1.5, tokens.digits(2) + "¢": 1}
    return pick(forms | {f"{tokens.digits(1)}.{random.choice('ºª')}": 1})


def _relation(language: str) -> str:
    """Signs that differ from a dash, a plus or an equals sign by a small stroke."""
    sides = [pick({tokens.integer(): 1, word(language)[:3].upper(): 1}) for _ in range(2)]
    sign = random.choice("←←←→→↔↔⇒⇒⇒÷÷+=")
    index = random.choice("xyaTVCH") + random.choice(SUBSCRIPTS)
    forms = {f" {sign} ".join(sides): 3.0, sign.join(sides): 1.5, sign + sides[0]: 1, index: 2}
    first, last = sorted(random.sample(random.choice(["abcdef", "1234567"]), 2))
    return pick(forms | {f"({first})–({last})": 1, "№ " + tokens.integer(): 0.7})


def _lettered() -> str:
    """Greek letters in names and lists, and the Latin ones that they resemble."""
    letter = random.choice(pick({"γγγκκκννχχρηηιυωαΘΛΞΠ": 4, "ykkvxpnuwa": 1}))
    name = tokens.some(string.ascii_uppercase, 2, 3) + random.choice(["-", "-", ""])
    ending = random.choice(["", "", "B", "1", "2"])
    forms = {name + letter + ending: 3.0, f"{letter}-{word('en')}": 1, f"{letter},": 1.5}
    return pick(forms | {f"{letter} = {tokens.amount()}": 1, "√" + tokens.integer(): 0.5})


def _fraction() -> str:
    whole = tokens.integer()[:2] * chance(0.7)
    return whole + random.choice(FRACTIONS + "⅔⅝⅝¼¾½%")


def scholarly(language: str) -> str:
    forms = {_quantity(): 7.0, _substance(): 2.5, _reference(language): 5, _label(): 2.2}
    return _among_words(
        pick(forms | {_relation(language): 4, _lettered(): 3, _fraction(): 2.5}), language
    )
