"""Words that teach what running text shows too seldom: rare letters and signs, and look-alikes."""

import functools
import random
import re
import string
from collections import defaultdict
from collections.abc import Callable

from alphabet import ACCENTED, CYRILLIC, GREEK, MORE_SIGNS, SIGNS, SUPERSCRIPTS, VIETNAMESE, plain

from synth import tokens
from synth.chance import chance, pick, spread
from synth.vocabulary import LANGUAGES, PUNCTUATION, curled, listed, phrase, upper, word

BEYOND_RUSSIAN = "єїґўђљњћџѓќЄЇЂЉЊЋ"  # which prose seldom shows
SERBIAN = "ђђљњњћћџЂЂЂЂЂЂЉЊЊЋЋЋЏ"  # whose capitals differ from Ћ, Л and Н by little
# Latin letters that differ from another by the form of a small mark.
MARKED = "íìîïÍÍÎÎİÌďďťťľĺȚȘŞŤŠÅÄÁÀÉÈÖÓÜÚ"
# Those that the networks do not learn from their share of `rare`, by `python -m recall`.
SCARCE = "œœœœœœœœźźźźįįįķķļļģģņņŕĺÿÿþþċċġġħħŵŵŷŷōāēėīūųńûșďł"
SCARCE += "ŒŒŒÆÆŹŹĮĮĶĻĢŅŔŸÞÞĊĠĦŴŶĀĀĒĒĖĖĪĪŪŪŲŃŚŻÂÂÛÒÒÙÊÔÑŮŐŰĘĄŇĽØ"
SCARCE += "ÒÃÕΊΊΎΎΏΏΏΈΉΐΐẪẪẨẰẴẲẮẦẤẢỖỔỒỈỈĨŨỄỂỀỬỮΌΌľľľďďȘȘÎÎŰ"
SCARCE += "ồồồồổổỗốẵẵằẳẫẩầễểề"  # which differ by the second, smaller mark
BASES = {"œ": "e", "æ": "a", "þ": "p", "ð": "d", "ħ": "h", "ł": "l", "ø": "o"}
ACRONYMS = re.findall(r"\S+", "AI API UI ID IT IP IQ I/O CIA FBI IBM IoT KPI ROI GUI CLI MRI")
# Each @ is a word, ^ a name, # a number and _ a space.
SIGNED = re.findall(
    r"\S+",
    r"""§_# §# §§_#–# ¶_# ¶# ¶¶_#–# @_¶ №_# №_# №# #_‰ #‰ ^™ ^™ ^® ©_^ ©# @† †@ @‡ ‡_@ †_# @_·_@ #·#
    #_×_# #_÷_# ±_# #° #_°C #¢ ₹# ₺# #_₽ #_₴ #_₫ ¥# #º #ª ‹@› @_→_@ ←_@ ↑_# ↓_# @_↔_@ @_⇒_@ ≈_# ≠_#
    ≤_# ≥_# ★_@ ✓_@ ✗_@ ☐_@ ☑_@ @/@ @/l@ @\@ ^\^ @&@ @_|_@ [#]_[#] '# ’#s .^ @_(#) @_–_@
    ^™ №_# [_]_^ (_)_^ @!=@ @_!=_# '@' '^?' '@'," Ctrl+^ Alt+F# Fig._#a @=#&@ @|@ ^... #–# #,_#
    $#⁹⁹ #⁹⁵ €#⁴⁹ $#⁰⁰ ^_® ®_^ ©_# @_©_^ [i]@ [T]@ "[r]@ @[s] ^_v._^ #:# #-#B Q#_Q# (^.O)""",
)
# Likewise, and % stands for two or four digits, and ˆ for a real ^.
SLIGHT = re.findall(
    r"\S+",
    r"""@... @... @... @...@ @..._^ ...@ ..._@ @_... @_..._@ @...," @...? @..." [...] (...) @.. ^...
    @_._._. ../@ ../../@ ./@ .@ .^ *.@ ~/.@ @/@ @/@ @/@ n/a N/A w/o c/o I/O A/B km/h mg/ml @\@ \\@\@
    C:\^\@ --@ @_--_@ @--@ C++ >=# <=# @_:=_# @_==_# #×# #×# #ˆ# #e-# i.e., e.g., U.S.A. '%s #.#.#
    #.#.#.# #/#/% %/% #/# @* @** @*** *@ **@ **@** ***_^_*** ¡@! ¡^! ¡^_@! ¿^? ¿@? #'#" #°#'#"N #°%'
    ^... @... I... .%,_.% =_.%, b.i.d. a.k.a. p.m. @++ g++ i++ @_+=_# @_-=_# @_+_# www www.@ WWW
    #_O_# O_#.# O_^ #_0_# #_F.#d_# (^.N)
    #(a)(ii) #(b)(i) (iii) f'(x) y'_=_# I.# II.# I-# $^ @_/_@ @_\_@ '@' ('@') [,_#] @_·_@""",
)
SEPARATORS = {
    "·": 5.0,
    "›": 4,
    "»": 1.5,
    ">": 1.5,
    "•": 2,
    "|": 1,
    "/": 0.7,
    "–": 1.5,
    "-": 1,
    "—": 1,
}
# Signs beside those that they are taken for, so that only size and place tell them apart.
PAIRED = re.findall(
    r"\S+",
    r"""#–# #–# #–# %–% %–% pp._#–# ^–^ #-# %-% ^-^ #×# %×% #_×_# #× ×# #x# #x N·m kg·m kW·h
    ‹_^ ^_› ^_› ‹@› ‹^› «@» «_^ ^_» <@> ¡^! ¡^! ¡^_@! ¡^, ^™ ^™ ^TM #º #º #ª nº_#
    Nº_# #° #‰ „^“ „@“ Pa·s @·@""",
)
NESTED = re.findall(
    r"\S+",
    r""" "'@ "'^ @'" @.'" @,'" @'." '"@ @"' @." @," @" "@ "^ '@' '@', @.' ("^"), ("@") ^"), @")
    @"). @"; '*@' '%(@)s' "[@]" "@()" "'@'", "^'s @s' @s'," @?" @!") [@]" "[^]""",
)
COMMANDS = re.findall(r"\S+", "ls ls ln ld ldd lp lpr less chmod chown cp mv rm grep tar ssh git")
ENDINGS = re.findall(
    r"\S+",
    """s s s am pm am pm st th th mg ml kg g m cm mm km k x p px pt ms lb oz bn a b c d er e
    W V M B K D G S T L GB MB Hz ST TH AM PM""",
)
FORMULAE = re.findall(r"\S+", "H2O H2O CO2 CO2 O2 O3 N2O NO2 SO2 H2SO4 Fe2O3 Al2O3 CaCO3 H2O2 SiO2")
ONSETS = ["", *"kkstthmmnnyrrgzdbjp", "ky", "ky", "sh", "sh", "ch", "ry", "wh", "ng"]


@functools.cache
def _words_with() -> dict[str, list[str]]:
    found, accented = defaultdict(list), set(ACCENTED + CYRILLIC + GREEK + VIETNAMESE)
    for language in LANGUAGES:
        for entry in listed("words", language)[:8000] + listed("records", language)[::3]:
            for char in sorted(accented.intersection(entry)):
                found[char.lower()[0]].append(entry)
    return found


def romanised(_: str) -> str:
    """Made-up words with the long vowels of Japanese and Māori, which no word list here has."""
    vowels = random.choices("aaiiueooōūā", k=random.randint(1, 3))
    vowels.insert(random.randint(0, len(vowels)), "ō")
    text = "".join(random.choice(ONSETS) + vowel for vowel in vowels) + "n" * chance(0.15)
    return pick({text: 2, text.capitalize(): 5, text.upper(): 1, "Ō" + text: 0.7})


def price(language: str) -> str:
    """In the rarer currencies, whose signs are letters with a stroke or two."""
    sign = random.choice("₩₩₪₪₱₱₦₦฿฿₹₺₽₴₫¥WPNBR$")
    amount = pick({tokens.amount(): 1, tokens.integer(): 1})
    forms = {sign + amount: 4, f"{sign} {amount}": 1, f"{amount} {sign}": 1}
    return pick(forms | {ordinary(language): 2})


def rare(language: str) -> str:
    """Gives each accented letter and each sign its share, however seldom languages use it."""
    own = {"el": GREEK + 2 * "ΆΈΉΊΌΎΏ", "vi": VIETNAMESE, "sr": SERBIAN}.get(language)
    if own or word(language)[0] in CYRILLIC:
        char = random.choice(own or CYRILLIC + 2 * BEYOND_RUSSIAN)
        choices = _words_with().get(char.lower()) or ["a"]
        # An accented capital, such as Ά, only ever starts a word.
        tries = 40 if chance(0.6 if char.isupper() else 0.25) else 1
        text = max(random.choices(choices, k=tries), key=lambda w: w[0].lower() == char.lower())
        if tries > 1 and (text[0].lower() == char.lower() or char in "ЂЉЊЋЏ"):
            return char + text[1:]
        return pick({text: 7, text.capitalize(): 2.5, upper(text): 0.5})
    char = random.choice(
        pick(
            {
                ACCENTED + SIGNS + MORE_SIGNS: 1,
                "àâçèêëîïôùûäöüßãõñíóúåæøůąćďťňİ" + 3 * "őűăđğțïå": 0.9,
                MARKED: 0.9,
            }
        )
    )
    if char in SIGNS + MORE_SIGNS:
        other = tokens.integer() if chance(0.5) else word("en")
        return random.choice([char + other, other + char, f"{char} {other}"])
    words = _words_with().get(char.lower()[0])
    text = random.choice(words) if words else word("en")[:3] + char.lower()[0] + word("en")[-2:]
    if words and char.isupper() and char != "İ" and chance(0.7):
        first = max(random.choices(words, k=30), key=lambda w: w[0] == char.lower())
        return first.capitalize() if first[0] == char.lower() else char + first[1:].lower()
    if char == "İ":
        text = max((word("tr") for _ in range(30)), key=lambda w: w[0] == "i")
        return (
            text.replace("i", "İ").upper() if chance(0.4) else text[0].replace("i", "İ") + text[1:]
        )
    return text.upper() if chance(0.2) else text[0].upper() + text[1:] if chance(0.4) else text


def word_with(char: str) -> str:
    """A real word with a letter, or else one that is given it, where only its shape tells."""
    small, base = char.lower(), BASES.get(char.lower(), plain(char.lower()))
    words = _words_with().get(small, [])
    if not words or (char in ACCENTED and chance(0.3)):
        words = [word(random.choice(["en", "fr", "it", "lt"])) for _ in range(20)]
        words = [w.replace(base, small, 1) for w in words if base in w] or [small]
    if char == small:
        return random.choice(words)
    text = max(random.choices(words, k=30), key=lambda w: w[0].lower() == small)
    if char in GREEK:  # whose capitals have an accent only at a word's start
        return char + text[1:]
    return text.capitalize() if text[0].lower() == small and chance(0.85) else text.upper()


def scarce(language: str) -> str:
    if word(language)[0] in CYRILLIC and chance(0.5):  # alone, these pass for figures
        name, initials = word(language).capitalize(), random.sample("ЗЗЗОБЧИЛДЮЯЭ", 2)
        forms = {f"{random.choice('аббввгдз')}) {ordinary(language)}": 2.0, f"ООО «{name}»": 1}
        forms |= {"".join(random.choices("ПППКННИЦШГТДЛФ", k=3)) + " " + tokens.integer(): 2}
        forms |= {f"{ordinary(language)} {random.choice('33306')} {ordinary(language)}": 1.5}
        return pick(forms | {f"{initials[0]}. {initials[1]}. {name}": 2})
    return word_with(random.choice(SCARCE))


def twin(language: str) -> str:
    """Words that begin with letters whose capitals differ in size alone, or in little more."""
    text = max(
        (word(language) for _ in range(5)), key=lambda w: sum(c in "cosuvwxzpil" for c in w[:2])
    )
    return pick({text: 5, text.capitalize(): 3, text.upper(): 0.5})


def _eliding(draw: Callable[[str], str]) -> str:
    """Mostly a French word before which `le` becomes `l’`."""
    return max((draw("fr") for _ in range(8)), key=lambda w: w[0] in "aeéiouh")


def trap(language: str) -> str:
    """Strings that a likelier one resembles, so that only their shapes tell them apart."""
    french = _eliding(word)
    doubled = max((word(language) for _ in range(8)), key=lambda w: bool(re.search(r"(.)\1", w)))
    tied = max(
        (word(pick({"da": 3, "fr": 1})) for _ in range(12)), key=lambda w: "æ" in w or "œ" in w
    )
    coded = random.choice("QQQOIIBSZGDl") + pick({"": 5, ":": 1, "-": 1, ".": 1})
    coded += tokens.digits(random.randint(1, 2))
    initial = random.choice(["F.", "F.", "P.", "v.", "Nr.", "Rev.", "T.", "V.", "W.", "Y,"])
    cited = pick({"": 3, tokens.integer(): 2, tokens.digits(1) + "d": 1, word("en").title(): 1})
    label = pick({random.choice(string.ascii_uppercase): 1, word(language).upper(): 1})
    return pick(
        {
            pick({"l’": 4, "l'": 1, "L’": 1}) + pick({french: 1, french.capitalize(): 1}): 2,
            pick(PUNCTUATION).format(doubled): 2,
            tied: 1.2,
            random.choice([coded, coded[::-1]]): 1.2,
            initial + cited: 1.2,
            f"{label} ({pick({tokens.number(): 2, upper(word(language)): 1})})": 2,
            word(language): 3,
        }
    )


def tucked(language: str) -> str:
    """Apostrophes and points that kerning hides beside a letter, and the same words without."""
    french = _eliding(ordinary)
    mark = pick({"’": 6, "'": 2, "": 0.7})
    elided = random.choice([*"CCDDJLLMNSTcdjlns", "Qu"]) + mark + french
    initials = ".".join(random.choices(random.choice(["FPTVWYAJS", "vwyrbidp"]), k=2)) + "."
    figures = tokens.digits(1) * chance(0.5) + random.choice("477") + pick({".": 5, ",": 1, "": 1})
    forms = {elided: 4.0, initials: 1.5, figures + tokens.digits(random.randint(1, 5)): 2.5}
    forms |= {f"{random.choice('OOD')}{mark or '’'}{word('en').capitalize()}": 0.7}
    forms |= {f"{word('en').upper()}{mark}{random.choice('sS')}": 1, ordinary(language): 3}
    ending = max((ordinary(language) for _ in range(6)), key=lambda w: w[-1] in "rvwy")
    forms |= {ending + pick({".": 3, ",": 3, "": 1}): 1.5}
    forms |= {f"{word('en').capitalize()} v{pick({'.': 5, '': 1})} {word('en').capitalize()}": 1.5}
    return pick(forms)


def dashed(language: str) -> str:
    """Each dash in each place, so that its length tells which it is."""
    figures = chance(0.4)
    sides = (tokens.integer() if figures else ordinary(language) for _ in range(2))
    spaced = pick({" - ": 2, " – ": 4, " — ": 2})
    closed = pick({"-": 3, "–": 3.5 if figures else 1, "—": 0.3 if figures else 2})
    text = pick({spaced: 1 if figures else 3, closed: 2}).join(sides)
    return f"{ordinary(language)} {text}"


def _round_figures() -> str:
    ones = random.choice(["1", "1", "11", "10", "100", "101", "110"])
    tens = tokens.integer()[:3] + "0" * random.randint(1, 2)
    return pick(
        {ones: 3, tens: 4, f"{random.randint(170, 203)}0": 1, tokens.integer()[:2] + "1": 1}
    )


def alphanumeric(language: str) -> str:
    """Letters and figures in one word, where only width and shape tell 0 from O and 1 from l."""
    figures, name = _round_figures(), word("en")[:6]
    code = "".join(
        random.choice(pick({string.ascii_uppercase: 3, string.digits: 3, "00O11I": 4}))
        for _ in range(random.randint(3, 7))
    )
    sides = [random.choice(["0", "1", "O", "I", "l", "o", "i"]), random.choice("xynkfgPT")]
    forms = {figures + random.choice(ENDINGS): 9.0, code: 7, random.choice(FORMULAE): 2}
    forms |= {f"{random.choice('’‘')}{random.randint(1, 9)}0s": 0.5, f"{name}_0{figures[0]}": 0.7}
    forms |= {f"{sides[1]}({sides[0]})": 1.2, " = ".join(random.sample(sides, 2)): 0.8}
    forms |= {random.choice("QQQQH") + random.choice("1234"): 1.2}
    forms |= {name + figures: 1, f"{figures}{name}": 0.7, f"{figures}({sides[0]})": 0.5}
    text = pick(forms) + pick({"": 7, ",": 2, ".": 1.5, ")": 0.4})
    return pick({text: 1, f"{ordinary(language)} {text}": 1, f"{text} {ordinary(language)}": 1})


def ordinary(language: str) -> str:
    """Words at about their real frequencies, from which a network can tell the language."""
    words = listed("words", language)
    return words[int(spread(1, min(len(words), 3000))) - 1]


@functools.cache
def _starting(language: str, letter: str) -> list[str]:
    return [w for w in listed("words", language)[:20_000] if w[0] == letter and w[1:]] or [letter]


def stems(language: str) -> str:
    """Arial and its like draw I as l, so only the word and its neighbours tell which it is."""

    def starting(letter: str) -> str:
        words = _starting(language, letter)
        return words[int(spread(3, len(words) + 3)) - 3]

    numeral = pick({"II": 3, "III": 3, tokens.roman(): 4})
    forms = {f"{word(language).capitalize()} {numeral}": 2.5, numeral + ".": 0.5}
    forms |= {starting("i").capitalize(): 3, starting("l"): 2, starting("i").upper(): 0.3}
    forms |= {random.choice(ACRONYMS): 1.5, f"({tokens.roman().lower()})": 0.4}
    forms |= {f"{tokens.integer()} {random.choice(['l', 'lb', 'lbs', 'ml', 'dl'])}": 0.4}
    if language == "en":
        forms |= {random.choice(["1st", "21st", "11th", "1a", "F11", "Fl", "Cl", "l"]): 1.2}
        forms |= {f"I {random.choice(['am', 'am a', 'do', 'can', 'see', 'was a'])}": 1.5}
        forms |= {"I" + random.choice("'’") + random.choice(["ll", "ll", "ve", "d", "m"]): 4}
        forms |= {"I": 1.5, "AI": 2, random.choice(["ill", "all", "will", "it'll", "All"]): 0.7}
        forms |= {random.choice(["Ill.", "Ill", "Ill-" + word("en"), "Illus."]): 0.6}
    elif language in ("fr", "it"):
        forms |= {f"{ordinary(language)}. Il": 3, phrase(language): 3}
    text = pick({"{}": 3, pick(PUNCTUATION): 1}).format(pick(forms))
    return pick({f"{text} {ordinary(language)}": 1, f"{ordinary(language)} {text}": 1})


@functools.cache
def _short(language: str) -> list[str]:
    return [w for w in listed("words", language)[:400] if len(w) < 3 and w.isalpha()] or ["a"]


def lone(language: str) -> str:
    """Words of one or two letters, which are easily joined to their neighbours."""
    short = random.choices(_short(language), k=random.randint(1, 3))
    letters = random.choices(random.choice([string.ascii_uppercase, "abcfiknsvwxyz"]), k=4)
    number = pick({tokens.integer(): 2, f".{tokens.digits(random.randint(1, 3))}": 1})
    forms = {" ".join(short): 4.0, " ".join(short).capitalize(): 1, f"{short[0]}.": 0.7}
    if word(language).isascii():
        forms |= {" ".join(letters[: random.randint(1, 4)]): 2}
        forms |= {f"{letters[0]} {short[0]} {letters[1]}": 1.5}
        forms |= {random.choice("RRRRCCSXKAQ") + pick({"": 5, ",": 1, ".": 1}): 2}
        forms |= {f"{letters[0]} {random.choice('<>=+')} {random.choice([number, letters[1]])}": 1}
    return f"{ordinary(language)} {pick(forms)} {word(language)}"


def raised(language: str) -> str:
    """What word processors and journals set small and high, as a footnote's figures are."""
    day = random.randint(1, 31) if chance(0.8) else random.randint(32, 125)
    ending = {1: "st", 2: "nd", 3: "rd"}.get(day % 10 * (day // 10 != 1), "th")
    marks = ",".join(random.sample(SUPERSCRIPTS[1:], random.randint(2, 3)))
    forms = {f"{day}{ending}" + pick({"": 4, ",": 1.5, ".": 0.5}): 7.0}
    forms |= {random.choice(["1er", f"{day}e", "XIXe", "XXe", "XVIIIe"]): 1}
    forms |= {f"{ordinary(language)}{random.choice(['', '.', ','])}[{day}]": 2}
    forms |= {word(language).capitalize() + marks: 1, random.choice(["Ca²+", "Fe³+", "Mg²+"]): 0.3}
    text, other = pick(forms), pick({ordinary(language): 1, word(language).capitalize(): 1})
    return pick({f"{text} {other}": 1, f"{other} {text}": 1})


def _filled(form: str, language: str) -> str:
    def fill(slot: re.Match[str]) -> str:
        slots = {"@": ordinary(language), "^": word(language).capitalize(), "_": " ", "ˆ": "^"}
        slots |= {"#": tokens.integer(), "%": tokens.digits(random.choice([2, 2, 4]))}
        return slots[slot[0]]

    text = re.sub("[@^#_%ˆ]", fill, form)
    return pick({text: 2, f"{text} {word(language)}": 1, f"{word(language)} {text}": 1})


def signed(language: str) -> str:
    """Signs where they belong."""
    return _filled(random.choice(SIGNED), language)


def slight(language: str) -> str:
    """Points, slashes and stars that pass for a leader, a letter or an ornament."""
    return tokens.marked_number() if chance(0.35) else _filled(random.choice(SLIGHT), language)


def named(_: str) -> str:
    """What manuals mention in their sentences: names with underscores, commands and options."""
    parts = [word("en") for _ in range(random.choice([2, 2, 3]))]
    joined, letter = "_".join(parts), random.choice(string.ascii_lowercase)
    initials = sorted(random.sample(string.ascii_uppercase, 4))
    forms = {joined: 5.0, joined.upper(): 1.5, joined.title(): 1, joined + "()": 2}
    forms |= {f"{parts[0]}() ({parts[1]}": 1, "\\" + parts[0]: 1.5, "-" + letter: 1}
    forms |= {"/~" + parts[0]: 0.7, "/".join(initials[:2]): 0.7, " | ".join(initials): 0.7}
    forms |= {f":{parts[0]}:": 0.3, "|".join(parts): 0.4, "{% " + parts[0]: 0.2}
    return pick({pick(forms): 1, ordinary("en"): 1})


def compound(language: str) -> str:
    """A capital inside a name, beside the same words set apart, so that the gap alone decides."""
    parts = [word("en").capitalize() for _ in range(random.choice([2, 2, 2, 3]))]
    parts[0] = pick({parts[0]: 6, parts[0][:4].upper(): 1.5, parts[0].lower(): 1.5})
    if chance(0.4):  # the capitals whose sides stand furthest off
        parts[-1] = max((word("en") for _ in range(8)), key=lambda w: w[0] in "wvtafe").capitalize()
    text = pick({"": 3, " ": 2}).join(parts)
    if chance(0.2):
        text = word("en") + pick({".": 3, ". ": 2}) + text
    return pick({pick(PUNCTUATION).format(text): 1, ordinary(language): 1})


def nested(language: str) -> str:
    """Quotation marks beside each other and beside brackets, where ticks must be counted."""
    text = _filled(random.choice(NESTED), language)
    return curled(text, "“”") if chance(0.6) else text


def command(language: str) -> str:
    """Commands, options and variables as manuals print them, in the type of their sentences."""
    name = pick({random.choice(COMMANDS): 2, word("en")[:7]: 3, f"l{word('en')[:3]}": 0.7})
    options = tokens.some("llllaIi1" + string.ascii_lowercase, 1, 2)
    forms = {f"{name}({random.choice('1111258')})": 3.0, f"{name} -{options}": 3, name + "()": 1}
    forms |= {f"--{name}": 1.5, f"--{name}-{word('en')}": 1, f"${word('en').upper()}": 1.5}
    forms |= {f"__{name}__{random.choice(['', '()'])}": 2, f"{name.upper()}={word('en')}": 0.7}
    text = pick({"{}": 4, '"{}"': 1, "{},": 1, "{}.": 0.7}).format(pick(forms))
    return pick({text: 1, ordinary(language): 1})


def separated(language: str) -> str:
    """Breadcrumbs, bylines and footers, whose small separators pass for bullets or hyphens."""
    if chance(0.5):
        return _filled(random.choice(PAIRED), language)
    items = [word(language).capitalize() for _ in range(2)] + [tokens.integer(), ordinary(language)]
    return f" {pick(SEPARATORS)} ".join(random.sample(items, random.randint(2, 3)))
