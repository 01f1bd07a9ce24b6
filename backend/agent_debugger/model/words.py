"""What a word is, for every search engine and for snippets.

Text is folded one character at a time, so a place in the folded text can be traced back to the original.
"""

import string
import unicodedata

# A word of this size cannot be searched for.
LONGEST_WORD_BYTES = 1024

# Scripts written without spaces (and Hangul, which glues particles on): each character is a word.
_UNSPACED = (
    range(0x0E00, 0x1000),  # Thai, Lao, Tibetan
    range(0x1000, 0x10A0),  # Myanmar
    range(0x1780, 0x1800),  # Khmer
    range(0x2E80, 0xA4D0),  # CJK, kana, Yi
    range(0xAC00, 0xD7B0),  # Hangul
    range(0xF900, 0xFB00),
    range(0x20000, 0x32400),
)
# Marks that people leave out when they type. The vowel signs of Indic scripts are letters, and stay.
_OPTIONAL_MARKS = (
    range(0x0300, 0x0370),  # Latin, Greek and Cyrillic accents
    range(0x0591, 0x05C8),  # Hebrew points
    range(0x064B, 0x0660),  # Arabic vowel marks
    range(0xFE00, 0xFE10),  # variation selectors
)
_INVISIBLE = "\u00ad\u0640\u200c\u200d\u2060\ufeff"
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})

_ASCII = {code: chr(code).lower() if chr(code) in string.ascii_letters + string.digits else " " for code in range(128)}
_ASCII_BYTES = "".join(_ASCII.values()).encode().ljust(256)


def fold(text: str) -> str:
    """The words of `text` in lower case, without accents, and with spaces for everything between them."""
    if text.isascii():
        return text.encode().translate(_ASCII_BYTES).decode()
    return composed(text).translate(_FOLDED)


def words(text: str) -> list[str]:
    return fold(text).split()


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def folded_length(character: str) -> int:
    return len(_FOLDED[ord(character)])


class _Folded(dict[int, str]):
    def __missing__(self, code: int) -> str:
        compatible = unicodedata.normalize("NFKC", chr(code))
        self[code] = folded = "".join(map(_fold_character, compatible))
        return folded


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if character in _INVISIBLE:
        return ""
    if category == "So":  # Emoji and other signs can be searched for.
        return f" {character} "
    if category[0] not in "LNM":
        return " "
    if _within(character, _UNSPACED):
        return f" {character} "
    letters = unicodedata.normalize("NFD", character.casefold()).translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if not _within(letter, _OPTIONAL_MARKS))


def _within(character: str, ranges: tuple[range, ...]) -> bool:
    return any(ord(character) in each for each in ranges)


_FOLDED = _Folded(_ASCII)
