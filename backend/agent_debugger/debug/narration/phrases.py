"""Recorded values as a person would read them out: no braces, and text in quotation marks."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

from agent_debugger.model.json_values import as_text, decoded

_PLAIN_NAME = re.compile(r"\w+(?:[-./:]\w+)*")
_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_LONGEST_NAME = 100
_INNER_ITEMS = 3
_DEEPEST = 2
# The marks that delimit a quotation cannot stand inside one, and control characters would act on a terminal.
_HARMLESS = str.maketrans(
    {"“": '"', "”": '"'}
    | dict.fromkeys(map(chr, [*range(32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]), " ")
)


def as_line(text: str) -> str:
    return " ".join(text.translate(_HARMLESS).split())


def quoted(text: str, length: int) -> str:
    """A long text is cut between words where it can be, so that 599 never becomes 59."""
    start = text.lstrip()
    line = as_line(start[: length * 4])
    if len(line) <= length and len(start) <= length * 4:
        return f"“{line}”"
    whole_words = line[: length + 1].rpartition(" ")[0]
    return f"“{whole_words if len(whole_words) > length // 3 else line[:length]}…”"


def named(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME and _PLAIN_NAME.fullmatch(name) else quoted(name, _LONGEST_NAME)


def spoken(value: Any, length: int, depth: int = 0) -> str:
    """Takes no further item once it has about `length` characters."""
    value = decoded(value)
    if isinstance(value, str):
        return quoted(value, length)
    if not isinstance(value, dict | list):
        digits = as_text(value)
        return digits if len(digits) <= length else "a long number"
    if not value:
        return "an empty list" if isinstance(value, list) else "an empty object"
    if depth > _DEEPEST:
        return "(…)"
    inner = max(length * 2 // 3, 40)
    if isinstance(value, list):
        items = (spoken(item, inner, depth + 1) for item in value)
    else:
        items = (f"{_key(key)} {spoken(item, inner, depth + 1)}" for key, item in value.items())
    phrase = listed(islice(items, _INNER_ITEMS) if depth else items, len(value), length)
    return f"({phrase})" if depth and (isinstance(value, dict) or len(value) > 1) else phrase


def listed(items: Iterable[str], total: int, length: int, comma: str = ",") -> str:
    taken: list[str] = []
    for item in items:
        taken.append(item)
        if sum(map(len, taken)) >= length:
            break
    *others, last = [*taken, "more"] if len(taken) < total else taken
    joint = " and " if comma == "," else f"{comma} and "
    return f"{comma} ".join(others) + joint + last if others else last


def _key(key: str) -> str:
    return key if len(key) <= 40 and _PLAIN_KEY.fullmatch(key) else quoted(key, 40)
