"""The characters that the built-in recognisers read, and how other text is folded onto them."""

import unicodedata

ASCII = "".join(map(chr, range(32, 127)))
ACCENTED_LOWER = "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýÿþāăąćċčďđēėęěğġģħīįķĺļľłńņňőœŕřśşšșťțūůűųŵŷźżž"
ACCENTED = ACCENTED_LOWER + ACCENTED_LOWER.upper() + "ßıİ"
SIGNS = "‘’“”„«»‹›–—•·°±×÷§¶©®™†‡€£¥¢₹₺₽¡¿ºª½¼¾µ≤≥←→☐☑✓"

LATIN = ASCII + ACCENTED + SIGNS

VIETNAMESE_LOWER = "ơưĩũạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹ"
VIETNAMESE = VIETNAMESE_LOWER + VIETNAMESE_LOWER.upper()
CYRILLIC_LOWER = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяєіїґўђјљњћџѓќѕ"
CYRILLIC = CYRILLIC_LOWER + CYRILLIC_LOWER.upper()
GREEK = "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊϋΐΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩΆΈΉΊΌΎΏΪΫ"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
MORE_SIGNS = "≈≠∞√↑↓↔⇒№‰₴₫★✗"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
FRACTIONS = "⅓⅔⅛⅜⅝⅞"
BRANCHES = "├└│─"
# The typesetter makes these itself, so every font has them.
COMPOSED = SUPERSCRIPTS + "⁻" + SUBSCRIPTS + FRACTIONS + BRANCHES + "♪"

# Letters of two scripts that fonts draw alike share a class. The word's script tells them apart.
TWINS = dict(zip("АВЕКМНОРСТХІЈЅЁЇГПФаеорсухіјѕёї", "ABEKMHOPCTXIJSËÏΓΠΦaeopcyxijsëï", strict=True))
TWINS |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧΪΫομ", "ABEZHIKMNOPTYXÏŸoµ", strict=True))

# A word in one of these scripts (ISO 15924; the last is any other) reads as one marker.
FOREIGN = ("Hani", "Hang", "Arab", "Hebr", "Deva", "Thai", "Taml", "Telu", "Zzzz")
MARKERS = "".join(chr(0xE800 + index) for index in range(len(FOREIGN)))

BEFORE_MARKERS = LATIN + VIETNAMESE + CYRILLIC + GREEK + MORE_SIGNS + COMPOSED
MATHS_SIGNS = "∈≡⊂⊆∩∪∂∇∀∃"
AFTER_MARKERS = "ōŌ₩₪₱₦฿" + MATHS_SIGNS
WRITTEN = BEFORE_MARKERS + AFTER_MARKERS

# Class 0 is the CTC blank; class i is ALPHABET[i - 1]. Weight files that name no alphabet rely on
# this order, so characters are only appended.
ALPHABET = "".join(char for char in BEFORE_MARKERS if char not in TWINS) + MARKERS + AFTER_MARKERS

# The swift recogniser has the first classes, and one more that stands for all the others.
SWIFT_ALPHABET = LATIN + "\ue8ff"

# The classes of the reference graph, in the order of the ocrs project.
REFERENCE_ALPHABET = (
    " 0123456789"
    + "".join(c for c in ASCII[1:] if not c.isalnum())
    + "€"
    + "".join(c for c in ASCII if c.isalpha())
)

# Characters that look the same as some in the alphabet.
LOOKALIKES = str.maketrans(
    {"…": "...", "−": "-", "‐": "-", "‑": "-", "‒": "–", "―": "—", "‚": ",", "ţ": "ț", "Ţ": "Ț"}
    | {"´": "'", "ʼ": "’", "\u00ad": "", "\u200b": ""}
)


def fold(text: str) -> str:
    """NFC text with single spaces and look-alikes replaced."""
    return " ".join(unicodedata.normalize("NFC", text).translate(LOOKALIKES).split())


def classes_of(alphabet: str) -> dict[str, int]:
    classes = {char: index for index, char in enumerate(alphabet, 1)}
    return classes | {twin: classes[char] for twin, char in TWINS.items() if char in classes}


CLASS_OF = classes_of(ALPHABET)


def extended(alphabet: str, text: str) -> str:
    """With the characters that the text needs appended."""
    return alphabet + "".join(sorted(set(text) - classes_of(alphabet).keys()))


def readable(text: str) -> bool:
    return all(char in CLASS_OF for char in text)


def plain(char: str) -> str:
    """The nearest ASCII character."""
    base = unicodedata.normalize("NFKD" if char in SUPERSCRIPTS + SUBSCRIPTS else "NFD", char)[0]
    if base in CYRILLIC + GREEK:  # any letter will do, since the label follows
        return chr(ord("a" if base.islower() else "A") + ord(base) % 26)
    return base if base in ASCII else {"‘": "'", "’": "'", "“": '"', "”": '"'}.get(char, "-")


def reference_classes(alphabet: str) -> list[int]:
    """For each class, the nearest one of the reference graph."""
    nearest = (char if char in REFERENCE_ALPHABET else plain(char) for char in alphabet)
    return [0] + [REFERENCE_ALPHABET.index(char) + 1 for char in nearest]
