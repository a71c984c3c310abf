"""Counts the language model, which helps to settle doubted words: python -m language FILE

It is two character n-gram models in one hash table. One gives a run of letters its probability,
whatever its case. The other does so for a word's shape, in which such a run is one symbol for its
case and every digit is 0. The table also holds the common English words, and the strings that
`stems` finds. src/recognize/language.c reads it, and must split text alike.
"""

import argparse
import functools
import random
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pack
import stems
from alphabet import MARKERS, TWINS
from synth import texts, tokens, vocabulary

MAGIC = b"ngrams\0\2"
ORDER, MAX_PROBES, LOAD = 6, 16, 0.8
COST_STEPS = 12  # in a nat
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# The seeds of the hashes. They differ beyond Unicode, or a word or shape would meet the n-gram that
# differs from it by as much in its first symbol. A stem's entry is told by its mark.
LETTERS, STEMS, WORDS, SHAPES = 1, 3, 1 << 24, 2 << 24
STEM_MARK = 0xF8  # in the byte of an n-gram's cost of backing off, which is never so high
BEGIN, END = "\2", "\3"
ENTRIES = {LETTERS: 330_000, SHAPES: 12_000}
LISTED_WORDS = 40_000  # more, or as many of the other languages, mend hardly more on spoilt pages
ENGLISH_SHARE = 0.4
# A word's weight is raised to these powers, by the order. The low orders serve unknown words, so
# they go by how many words have an n-gram more than by how common those are, as in Kneser-Ney.
POWERS = (0.3, 0.3, 0.45, 0.6, 0.75, 0.85)
RARE_WEIGHT = 4e-7  # a word this rare gives its n-grams half of their context's probability
UNNATURAL = "stems", "lone", "scarce"  # drills whose strings no text has so often
SHARED = str.maketrans(TWINS)


@functools.cache
def _case(char: str) -> str:
    return {"Lu": "A", "Ll": "a"}.get(unicodedata.category(char), "")


def split(word: str) -> tuple[str, list[str]]:
    """Its shape, and its runs of letters in lower case. A capital after a small letter starts one.
    A run's symbol is a (small), A (capitals), T (one capital first) or M (several first)."""
    shape, runs, before = "", [], ""
    for char in word.translate(SHARED):
        case = _case(char)
        if not case:
            shape += "0" if "0" <= char <= "9" else char
        elif not before or (before, case) == ("a", "A"):
            shape += case
            runs.append(char.lower()[0])
        else:
            if (before, case) == ("A", "a"):
                shape = shape[:-1] + ("T" if len(runs[-1]) == 1 else "M")
            runs[-1] += char.lower()[0]
        before = case
    return shape, runs


def _running(text: str) -> Counter[str]:
    return Counter(word for word in text.split() if not set(word) & set(MARKERS))


def _ranked(language: str) -> dict[str, float]:
    """By Zipf's law. Cyrillic and Greek capitals share other classes than their small letters."""
    words = {}
    for rank, word in enumerate(pack.read("texts")["words"][language].split("\n")):
        words[word] = weight = 1 / (rank + 10)
        if "\u0370" < word[:1] < "\u0500":
            words |= {word.capitalize(): weight / 6, vocabulary.upper(word): weight / 15}
    return words


def language_shares() -> dict[str, float]:
    others = {code: share**0.5 for code, share in vocabulary.LANGUAGES.items() if code != "en"}
    shares = {code: (1 - ENGLISH_SHARE) * x / sum(others.values()) for code, x in others.items()}
    return shares | {"en": ENGLISH_SHARE}


def sources(samples: int) -> Iterator[tuple[Mapping[str, float], float, float]]:
    """Words with their weights, and the source's share of the letters and of the shapes."""
    material = pack.read("texts")
    for language, share in language_shares().items():
        yield _ranked(language), 0.7 * share, 0
        yield _running(material["prose"][language]), 0.1 * share, 0.4 * share
        yield _running(material["records"][language]), 0.1 * share, 0.1 * share
    yield _running(material["code"]), 0.03, 0.05
    yield dict.fromkeys(tokens.SUFFIXES, 1), 0.002, 0  # of file names, which no word list has
    random.seed(0)
    for mix, share in (texts.GENERAL, 0.2), (texts.RECEIPT, 0.2), (texts.SCREEN, 0.05):
        natural = {kind: weight for kind, weight in mix.items() if kind not in UNNATURAL}
        drawn = (texts.sample(random.randint(1, 30), natural) for _ in range(samples))
        yield _running(" ".join(drawn)), 0.15 * share, share


def gather(
    weighted: Iterable[tuple[Mapping[str, float], float, float]],
) -> dict[int, dict[str, float]]:
    letters: dict[str, float] = {}
    shapes: dict[str, float] = {}
    for words, for_letters, for_shapes in weighted:
        total = sum(words.values())
        for word, count in words.items():
            shape, runs = split(word)
            if for_shapes:
                shapes[shape] = shapes.get(shape, 0) + for_shapes * count / total
            for run in runs:
                letters[run] = letters.get(run, 0) + for_letters * count / total
    return {LETTERS: letters, SHAPES: shapes}


class Grams(NamedTuple):
    """The n-grams of one order. `context` and `shorter` index the order below."""

    hashes: np.ndarray
    context: np.ndarray
    shorter: np.ndarray
    probability: np.ndarray
    gain: np.ndarray  # what the model's entropy would lose without it


def count(words: Mapping[str, float], seed: int) -> list[Grams]:
    """Witten-Bell smoothing. A hash starts at the last symbol and takes in those before it."""
    text = "".join(BEGIN + word + END for word in words)
    symbols = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64)
    lengths = np.array([len(word) + 2 for word in words])
    places = np.arange(len(symbols)) - np.repeat(lengths.cumsum() - lengths, lengths)
    weights = np.repeat(np.array(list(words.values())) / RARE_WEIGHT, lengths) * (places > 0)
    hashes, ids = np.full(len(symbols), seed, np.uint64), np.zeros(len(symbols), np.int64)
    orders: list[Grams] = []
    for back, power in enumerate(POWERS):
        hashes = (hashes ^ hashes >> np.uint64(32) ^ np.roll(symbols, back)) * MULTIPLIER
        at = np.flatnonzero(places >= back)
        found, first, own = np.unique(hashes[at], return_index=True, return_inverse=True)
        context, shorter = ids[at[first] - 1], ids[at[first]]
        mass = np.bincount(own, weights[at] ** power)
        lower = orders[-1].probability[shorter] if orders else 1 / len(found)
        kinds = np.bincount(context)[context]
        probability = (mass + kinds * lower) / (np.bincount(context, mass)[context] + kinds)
        gain = np.bincount(own, weights[at] ** POWERS[3]) * np.abs(np.log(probability / lower))
        orders.append(Grams(found, context, shorter, probability, gain))
        ids[at] = own
    return orders


def _prune(orders: list[Grams], size: int) -> list[np.ndarray]:
    """The most useful n-grams, with all those that lead to them."""
    gains = [grams.gain.copy() for grams in orders]
    gains[0][:] = np.inf
    for order in range(len(orders) - 1, 0, -1):
        for index in orders[order].context, orders[order].shorter:
            np.maximum.at(gains[order - 1], index, gains[order])
    ranked = np.sort(np.concatenate(gains))[::-1]
    return [gain >= ranked[min(size, len(ranked)) - 1] for gain in gains]


def entries(orders: list[Grams], size: int) -> Iterator[tuple[int, int]]:
    """Each kept n-gram's hash, and its cost and its cost of backing off as two bytes."""
    kept = _prune(orders, size)
    for order, grams in enumerate(orders):
        backoff = np.zeros(len(grams.hashes))
        if order + 1 < len(orders):
            longer, used = orders[order + 1], kept[order + 1]
            own, lower = (
                1 - np.bincount(longer.context[used], p[used], len(backoff))
                for p in (longer.probability, grams.probability[longer.shorter])
            )
            backoff = np.log(lower.clip(1e-9) / own.clip(1e-9))
        cost = np.rint(-COST_STEPS * np.log(grams.probability)).clip(0, 255).astype(np.int64)
        values = cost | (np.rint(COST_STEPS * backoff).clip(-64, 191).astype(np.int64) + 64) << 8
        yield from zip(
            grams.hashes[kept[order]].tolist(), values[kept[order]].tolist(), strict=True
        )


def _key(key: int, text: str) -> int:
    for char in text:
        key = (key ^ key >> 32 ^ ord(char)) * int(MULTIPLIER) % 2**64
    return key


def word_entries(ranked: Iterable[str]) -> Iterator[tuple[int, int]]:
    """Each word's hash, and the log of how much commoner it is than an unlisted one."""
    words = [word for word in ranked if len(word) > 1 and word.isalpha()][:LISTED_WORDS]
    for rank, word in enumerate(words):
        yield _key(WORDS, word), round(COST_STEPS * (1 + np.log(LISTED_WORDS / (rank + 1))))


def stem_entry(mistake: str, cost: float, word: str) -> tuple[int, int]:
    """Beside the mark is a bit for each stem of the word, the first lowest, which is set for I."""
    bits = sum((char == "I") << i for i, char in enumerate(c for c in word if c in "Il"))
    return _key(STEMS, mistake), round(COST_STEPS * cost) | (STEM_MARK | bits) << 8


def table(
    streams: Mapping[int, Mapping[str, float]],
    mistakes: Mapping[str, tuple[float, str]],
    english: Iterable[str],
) -> bytes:
    """Open addressing. A slot holds 16 bits of the hash, which are never 0, above the two bytes.
    Filled in the order of their homes, hardly any entries are too far from theirs."""
    found = [stem_entry(mistake, *fix) for mistake, fix in mistakes.items()]
    found += word_entries(english)
    for seed, words in streams.items():
        found += entries(count(words, seed), ENTRIES[seed])
    homes = int(len(found) / LOAD)
    slots = [0] * (homes + MAX_PROBES)
    for key, value in sorted(found, key=lambda entry: entry[0] >> 32):
        home = (key >> 32) * homes >> 32
        for slot in range(home, home + MAX_PROBES):
            if not slots[slot]:
                slots[slot] = (key >> 16 & 0xFFFF | 1) << 16 | value
                break
    return MAGIC + np.array(slots, "<u4").tobytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--samples", type=int, default=30_000, help="drawn lines of each kind")
    args = parser.parse_args()
    mistakes = stems.mistakes(stems.probabilities(language_shares()))
    args.out.write_bytes(table(gather(sources(args.samples)), mistakes, _ranked("en")))


if __name__ == "__main__":
    main()
