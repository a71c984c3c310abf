"""The words of each language, and the marks around them."""

import functools
import random
import re
from collections.abc import Sequence

import pack

from synth import tokens
from synth.chance import chance, pick

LANGUAGES = {"en": 70, "fr": 6.5, "de": 5, "es": 4, "cs": 3, "pl": 2.5, "hu": 2, "sk": 2, "pt": 2}
LANGUAGES |= {"it": 1.5, "nl": 1, "da": 2, "sv": 1.2, "nb": 0.8, "fi": 0.8, "is": 0.5, "ro": 1.3}
LANGUAGES |= {"hr": 1.2, "tr": 1.6, "sl": 0.4, "lt": 0.5, "lv": 0.5, "ca": 0.3, "id": 1.5}
LANGUAGES |= {"ru": 11, "uk": 3, "bg": 1, "sr": 4, "mk": 1, "be": 0.7, "el": 10, "vi": 18}
QUOTES = {"de": "„“", "cs": "„“", "sk": "„“", "pl": "„”", "hu": "„”", "fr": ("« ", " »")}
QUOTES |= {"es": "«»", "it": "«»", "da": "»«", "ru": "«»", "uk": "«»", "el": "«»", "bg": "„“"}
ELISIONS = {"fr": "l l l l L d d D qu s n j", "it": "l l L dell all un d", "ca": "l d"}
PUNCTUATION = {"{}": 50, "{},": 6, "{}.": 4, "{};": 1, "{}:": 1, "{}!": 0.4, "{}?": 0.4}
PUNCTUATION |= {"({})": 0.7, "[{}]": 0.2, "{}’s": 0.5, "{}*": 0.1, '"{}"': 0.4, "'{}'": 0.2}
PUNCTUATION |= {"{} &": 0.3, "{} -": 0.4, "{} –": 0.3, "{} |": 0.1, "{}...": 0.15, "{}®": 0.08}
PUNCTUATION |= {"{}™": 0.05, "¿{}?": 0.04, "¡{}!": 0.04, "{} ·": 0.05, "{} /": 0.1, "{}).": 0.2}
PUNCTUATION |= {"{} →": 0.2, "→ {}": 0.1, "« {} »": 0.15}


@functools.cache
def listed(kind: str, language: str) -> list[str]:
    return pack.read("texts")[kind][language].split("\n")


def word(language: str) -> str:
    """Between the words' real frequencies and an even draw, which teaches the rare ones."""
    words = listed("words", language)
    return words[int(len(words) * random.random() ** random.choice([2, 3.5, 5]))]


def upper(text: str) -> str:
    """Greek drops its accents in capitals."""
    return text.translate(str.maketrans("άέήίόύώΐΆΈΉΊΌΎΏ", "αεηιουωϊΑΕΗΙΟΥΩ")).upper()


def curled(text: str, quotes: Sequence[str]) -> str:
    """With a language's quotation marks, and typographic apostrophes, for the straight ones."""
    opening = re.compile(r"""(?:^|(?<=[ (]))["'`]+""")
    text = opening.sub(lambda m: re.sub("['`]", "‘", m[0]).replace('"', quotes[0]), text)
    return text.replace('"', quotes[1]).replace("'", "’")


def phrase(language: str) -> str:
    if chance(0.06):
        return tokens.number()
    text = word(language)
    if language in ELISIONS and text[0] in "aeéiouh" and chance(0.5):
        text = text.capitalize() if chance(0.3) else text
        text = random.choice(ELISIONS[language].split()) + pick({"’": 3, "'": 1}) + text
        return pick(PUNCTUATION).format(text)
    if chance(0.05):
        text += pick({"-": 6, "—": 2, "/": 1}) + word(language)
    if chance(0.2):
        text = text.upper() if chance(0.15) else text.capitalize()
    if chance(0.05):
        left, right = random.choice([QUOTES.get(language, "“”"), "“”", "‘’"])
        text = random.choice([left + text, text + random.choice(["", ",", ".", "!", "?"]) + right])
    return pick(PUNCTUATION).format(text)
