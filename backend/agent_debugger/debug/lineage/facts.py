"""The parts of a text that can be checked: numbers, codes, addresses and paths."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(r"[A-Za-z0-9](?:[\w@./:-]|,(?=\d{3}\b)){2,200}", re.ASCII)
_CHECKABLE = re.compile(r"\d|\w[@_]\w|\w/[\w-]+[/.]\w|://")
_GROUPED_NUMBER = re.compile(r"\d{1,3}(,\d{3})+(\.\d+)?")


def facts_in(text: str) -> Iterator[str]:
    """Each once. Those of one or two characters are everywhere, and are left out."""
    seen = set()
    for match in _TOKEN.finditer(text):
        token = match[0].rstrip("./:-_")
        if len(token) > 2 and token not in seen and _CHECKABLE.search(token):
            seen.add(token)
            yield token.replace(",", "") if _GROUPED_NUMBER.fullmatch(token) else token
