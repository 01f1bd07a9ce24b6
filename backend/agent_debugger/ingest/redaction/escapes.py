"""Sees through the escapes of JSON, Python's repr, URLs and terminals, and finds the way back to the written text."""

import json
import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

MAX_LAYERS = 8

_BACKSLASHED = re.compile(rb"""\\(?:[nrt"'/\\]|u[dD][89abAB][0-9a-fA-F]{2}\\u[0-9a-fA-F]{4}|u[0-9a-fA-F]{4})""")
# No encoder escapes a letter or a digit, so the `%` in `LIKE '%41%'` stays.
_PERCENTED = re.compile(
    rb"%(?:25){0,3}(?:0[9AD]|2[\dA-F]|3[A-F]|[46]0|[57][B-F]|[C-F][\dA-F](?:%[89AB][\dA-F]){1,3})", re.I
)
# A colour ends in a letter, which would join the value after it.
_COLOUR = re.compile(rb"(?:\x1b|\\x1b|\\033)\[[\d;]{0,24}m")
# Each with what a text must hold to be worth searching, and how many layers of it are undone.
_KINDS = (
    (_BACKSLASHED, [b"\\"], MAX_LAYERS),
    (_PERCENTED, [b"%"], 1),
    (_COLOUR, [b"\x1b", b"\\x1b", b"\\033"], 1),
)


class View(NamedTuple):
    """`escapes` are those that were undone in the view before, to give this one."""

    text: bytes
    escapes: re.Pattern[bytes] | None = None


def views_of(text: bytes) -> list[View]:
    """The text as it is, and then with one more layer of escapes undone in each."""
    views = [View(text)]
    for escapes, marks, layers in _KINDS:
        for _ in range(layers if any(mark in text for mark in marks) else 0):
            text, count = escapes.subn(lambda escape: _meaning(escape[0]), text)
            if not count:
                break
            views.append(View(text, escapes))
    return views


def way_back(views: list[View]) -> Callable[[int], int]:
    """From a place in the last view to the same place in the first."""
    layers = [_shifts(after.escapes, before.text) for before, after in pairwise(views) if after.escapes]

    def as_written(place: int) -> int:
        for ends, shifts in reversed(layers):
            place += shifts[bisect_right(ends, place) - 1]
        return place

    return as_written


def _shifts(escapes: re.Pattern[bytes], text: bytes) -> tuple[Sequence[int], Sequence[int]]:
    """Where each escape ends once undone, and how much shorter the text has become by then."""
    ends, shifts = array("q", [0]), array("q", [0])
    for escape in escapes.finditer(text):
        shifts.append(shifts[-1] + len(escape[0]) - len(_meaning(escape[0])))
        ends.append(escape.end() - shifts[-1])
    return ends, shifts


@lru_cache(maxsize=8192)
def _meaning(escape: bytes) -> bytes:
    if escape.startswith(b"%"):
        return unquote_to_bytes(re.sub(rb"^%(?:25)+(?=.)", b"%", escape))
    if _COLOUR.fullmatch(escape):
        return b" "
    if escape == b"\\'":
        return b"'"
    return str(json.loads(b'"%s"' % escape)).encode(errors="replace")
