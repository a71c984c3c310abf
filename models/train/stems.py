"""Arial and its like draw I as l. This finds the strings that are most likely a common word with
the two mixed up, such as `lowa` and `l've`, and says how they are spelt."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

import pack
from synth import drills, vocabulary

# Letters and apostrophes, up to a capital after a small letter, as src/recognize/stems.c cuts.
LETTERS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
# How often a word is in small letters, capitalised and in capitals, where no text shows it.
USUAL_CASES = (0.8, 0.16, 0.04)
CASE_EVIDENCE = 2  # sightings that count as much as that
UNLISTED, MIN_LISTED = 2e-8, 1e-7  # the probability of any other word; of one worth its entries
# In nats. The log of the odds counts more than once, since in Arial a network's opinion is a guess.
# It is limited for strings of two and three characters, which may be commands such as `lt`.
WEIGHT, MIN_COST, MAX_COSTS, MAX_COST = 1.5, 1.5, {2: 3, 3: 6}, 10
MAX_STEMS = 3
ACRONYM = 3e-5  # the word lists have no case, and so do not know these


def tokens_of(text: str) -> Iterator[str]:
    for word in LETTERS.findall(text.replace("’", "'")):
        cuts = [i for i in range(1, len(word)) if word[i - 1].islower() and word[i].isupper()]
        yield from (word[a:b] for a, b in itertools.pairwise([0, *cuts, len(word)]))


def cased_words(language: str) -> dict[str, float]:
    """Probabilities from the word list by Zipf's law, and each word's case from running text."""
    material = pack.read("texts")
    seen = Counter(tokens_of(material["prose"][language] + "\n" + material["records"][language]))
    ranked = vocabulary.listed("words", language)
    total = sum(1 / (rank + 10) for rank in range(len(ranked)))
    each = 0.3 / seen.total()
    words = defaultdict(float, {word: each * n for word, n in seen.items() if n > 1})
    for rank, word in enumerate(ranked):
        forms = word, word.capitalize(), word.upper()
        counts = [seen[f] + CASE_EVIDENCE * p for f, p in zip(forms, USUAL_CASES, strict=True)]
        for form, count in zip(forms, counts, strict=True):
            words[form] += 0.7 / (rank + 10) / total * count / sum(counts)
    return words


def probabilities(shares: Mapping[str, float]) -> dict[str, float]:
    """Over languages with these shares, and source code."""
    code = Counter(tokens_of(pack.read("texts")["code"]))
    each = 0.05 / code.total()
    words = defaultdict(float, {word: each * n for word, n in code.items()})
    for language, share in shares.items():
        for word, probability in cased_words(language).items():
            words[word] += share * probability
    for acronym in drills.ACRONYMS:
        words[acronym] += ACRONYM
    return words


def _spellings(word: str) -> Iterable[str]:
    return map("".join, itertools.product(*("Il" if char in "Il" else char for char in word)))


def mistakes(words: Mapping[str, float]) -> dict[str, tuple[float, str]]:
    """Each with the evidence against it, and the word that it looks like."""
    found: dict[str, tuple[float, str]] = {}
    for word in sorted((w for w in words if words[w] >= MIN_LISTED), key=words.__getitem__):
        if len(word) < 2 or not 0 < word.count("I") + word.count("l") <= MAX_STEMS:
            continue
        for other in _spellings(word):
            cost = WEIGHT * math.log(words[word] / (words.get(other, 0) + UNLISTED))
            if cost >= MIN_COST and list(tokens_of(other)) == [other]:
                found[other] = min(cost, MAX_COSTS.get(len(word), MAX_COST)), word
    return found
