"""Sets of runs as integers, so that counting an intersection takes microseconds."""

from collections.abc import Iterable


def bits_of(flags: Iterable[bool]) -> int:
    return int("".join("1" if flag else "0" for flag in flags)[::-1] or "0", 2)


def places_in(bits: int, most: int | None = None) -> list[int]:
    digits = f"{bits:b}"[::-1]
    places: list[int] = []
    at = digits.find("1")
    while at >= 0 and len(places) != most:
        places.append(at)
        at = digits.find("1", at + 1)
    return places
