"""Sets recorded text apart from our own: between « and » within a line, or on lines that start with a bar.

Sizes are bytes of UTF-8 as shown, which follow tokens more closely than characters do.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from agent_debugger.model.json_values import as_text

BAR = "| "

_UNUSUAL = re.compile(r"[^\t\x20-\x7e]")
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_./:@-]{0,47}")
_BASE64 = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{300,}={0,2}")


def size_of(lines: Iterable[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def escaped(text: str) -> str:
    """On one line, with every control code and invisible character spelled out."""
    if text.isprintable():
        return text
    return _UNUSUAL.sub(lambda found: found[0] if found[0].isprintable() else ascii(found[0])[1:-1], text)


def gist(value: Any, size: int = 160) -> str:
    """The start of a value, with its white space evened out."""
    text = " ".join(_without_base64(as_text(value)).split())
    shown = _start(text, size, _inline)
    return f"«{_inline(shown)}{'…' if len(shown) < len(text) else ''}»"


def excerpt(value: Any, size: int, skip: int = 0) -> str:
    """Part of a value as it is, with the numbers of characters that are left out before and after."""
    text = as_text(value)
    shown = _start(text[skip : skip + size], size, _inline)
    after = len(text) - skip - len(shown)
    return (f"[{skip:,}+]" if skip else "") + f"«{_inline(shown)}»" + (f"[+{after:,}]" if after else "")


def named(name: str | None) -> str:
    if name is None:
        return "unknown"
    return name if _PLAIN_NAME.fullmatch(name) else gist(name, 60)


def some(words: Sequence[str], most: int) -> str:
    """Of words that are quoted already."""
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")


def block(value: Any) -> list[str]:
    return [BAR + escaped(line) for line in as_text(value).split("\n")]


def preview(value: Any, size: int, whole: str) -> list[str]:
    """The start of a block. `whole` is the argument that gives all of it."""
    text = as_text(value)
    readable = _without_base64(text)
    shown = _start(readable, size, lambda start: "\n".join(block(start)))
    if shown == text:
        return block(text)
    return [*block(shown), f"(cut from {len(text):,} characters; {whole} gives all)"]


def _inline(text: str) -> str:
    return escaped(text).replace("«", r"\xab").replace("»", r"\xbb")


def _without_base64(text: str) -> str:
    return _BASE64.sub(lambda found: f"[{len(found[0]):,} characters like base64]", text)


def _start(text: str, size: int, shown: Callable[[str], str]) -> str:
    start = text[:size]
    while start and (taken := len(shown(start).encode())) > size:
        start = start[: len(start) * size // taken]
    return start
