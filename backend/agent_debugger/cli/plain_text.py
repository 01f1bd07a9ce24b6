"""Text that is safe in a terminal. Colour travels beside the text and never in it, so no recording can set one."""

from typing import Literal, Self

Tone = Literal["bold", "dim", "red", "green", "yellow"]

_CODES: dict[Tone, int] = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33}
# Persian, Indic scripts and emoji are spelt with these.
_JOINERS = "\u200c\u200d"


class Toned(str):
    """Text to be shown in a tone, where there are colours."""

    tone: Tone | None

    def __new__(cls, text: str, tone: Tone | None) -> Self:
        toned = super().__new__(cls, text)
        toned.tone = tone
        return toned


def tone_of(text: object) -> Tone | None:
    return text.tone if isinstance(text, Toned) else None


def painted(text: str, tone: Tone | None) -> str:
    return f"\x1b[{_CODES[tone]}m{text}\x1b[0m" if tone and text else text


def printable(text: str) -> str:
    """Control codes, line ends and marks of direction become spaces."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() or each in _JOINERS else " " for each in text)
