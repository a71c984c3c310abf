"""The characters that the built-in recognisers read, and how other text is folded onto them."""

import unicodedata

ASCII = "".join(map(chr, range(32, 127)))
ACCENTED_LOWER = "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýÿþāăąćċčďđēėęěğġģħīįķĺļľłńņňőœŕřśşšșťțūůűųŵŷźżž"
ACCENTED = ACCENTED_LOWER + ACCENTED_LOWER.upper() + "ßıİ"
SIGNS = "‘’“”„«»‹›–—•·°±×÷§¶©®™†‡€£¥¢₹₺₽¡¿ºª½¼¾µ≤≥←→☐☑✓"

# Class 0 is the CTC blank; class i is ALPHABET[i - 1].
ALPHABET = ASCII + ACCENTED + SIGNS
CLASSES = len(ALPHABET) + 1
CLASS_OF = {char: index + 1 for index, char in enumerate(ALPHABET)}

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
    | {"´": "'", "ʼ": "’", "μ": "µ", "²": "2", "³": "3", "¹": "1", "\u00ad": "", "\u200b": ""}
)


def fold(text: str) -> str:
    """NFC text with single spaces and look-alikes replaced."""
    return " ".join(unicodedata.normalize("NFC", text).translate(LOOKALIKES).split())


def readable(text: str) -> bool:
    return all(char in CLASS_OF for char in text)


def plain(char: str) -> str:
    """The nearest ASCII character."""
    base = unicodedata.normalize("NFD", char)[0]
    return base if base in ASCII else {"‘": "'", "’": "'", "“": '"', "”": '"'}.get(char, "-")
