"""Sets of runs as integers, so that counting an intersection takes microseconds."""

from collections.abc import Iterable, Iterator
from itertools import compress
from typing import TypeVar

Value = TypeVar("Value")

_TO_DIGITS, _FROM_DIGITS = bytes.maketrans(b"\0\1", b"01"), bytes.maketrans(b"01", b"\0\1")


def bits_of(flags: Iterable[bool]) -> int:
    return int(bytes(flags).translate(_TO_DIGITS)[::-1] or b"0", 2)


def picked(column: Iterable[Value], bits: int) -> Iterator[Value]:
    """The values of those runs."""
    return compress(column, f"{bits:b}".encode().translate(_FROM_DIGITS)[::-1])
