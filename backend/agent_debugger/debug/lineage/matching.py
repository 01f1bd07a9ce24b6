"""The ways in which a passage can hold a value, from the surest to the loosest."""

import re
from calendar import month_name
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from agent_debugger.debug.lineage.passages import Passage
from agent_debugger.model.json_values import as_text
from agent_debugger.model.lineage import Match
from agent_debugger.model.words import composed, words

Place = tuple[int, int]

PROSE_WORDS = 8
_SHARED_WORDS = 0.7
_LONGEST_PATTERN = 2000
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,39})(?:\.\d{1,40})?")
# Each is tried just after a number's first character.
_NUMBER_STARTS = r"(?<![0-9A-Za-z_].)(?<!\d\..)(?<!\d,\d(?=\d\d\b))"
_NO_HYPHEN = r"(?<!-.)(?<!-[$€£].)"

_NUMBER_ENDS = r"(?![A-Za-z]*\d|\.\d|,\d{3}\b)"
_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)(?:[T ].*)?")
_EARLY_TIME = re.compile(r"0\d:\d\d")
_SMALL_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


class Way(NamedTuple):
    """`find` gives the place in the passage's text, which is (0, 0) where it has no one place."""

    match: Match
    find: Callable[[Passage], Place | None]


def ways_to_find(value: Any, key: str) -> list[Way]:
    """`key` is the name that the value goes by."""
    text = composed(as_text(value)).strip()
    if _NUMBER.fullmatch(text):
        return _for_number(text, key)
    same = Way("same" if len(text) > 2 else "short", lambda passage: _whole(text, passage.text))
    if isinstance(value, float):  # It has an exponent.
        return [same, *_for_number(format(Decimal(text), "f"), key)] if 1e-30 < abs(value) < 1e30 else [same]
    found = words(text)
    ways = [same, Way("respelled", _in_a_row(found))] if found and len(text) > 2 else [same]
    if date := _DATE.fullmatch(text):
        ways.append(Way("respelled", _by_pattern(_date_pattern(int(date[2]), int(date[3])), str(int(date[3])))))
    if _EARLY_TIME.fullmatch(text):
        ways.append(Way("respelled", lambda passage: _whole(text[1:], passage.text)))
    if len(found) >= PROSE_WORDS // 2:
        ways.append(Way("reworded", _most_of(found)))
    return ways


def _for_number(text: str, key: str) -> list[Way]:
    """59.9 is also 59.90 and $59.9, but not 159.9 or 59.95. After a hyphen it may be negative, or part of a code."""
    whole, _, fraction = text.removeprefix("-").partition(".")
    fraction = fraction.rstrip("0")
    digits = f"{int(whole):,}".replace(",", ",?")
    opening, rest = ("-", rf"\W?{digits}") if text.startswith("-") else (digits[0], digits[1:])

    def finder(before: str = "", point: str = r"\.") -> Callable[[Passage], Place | None]:
        """A pattern that opens with a plain character is searched for many times faster, so it looks back after it."""
        decimals = f"{point}{fraction}0*" if fraction else r"(?:\.0+)?"
        return _by_pattern(f"{opening}{before}{_NUMBER_STARTS}{rest}{decimals}{_NUMBER_ENDS}", whole[-3:])

    if fraction or len(whole) > 2:
        ways = [Way("same", finder(_NO_HYPHEN)), Way("respelled", finder())]
        return [*ways, Way("respelled", finder(point=","))] if fraction else ways
    ways = [Way("short", finder(rf"(?<=\b{re.escape(key)}: .)"))] if key else []
    ways.append(Way("short", finder()))
    if int(whole) < len(_SMALL_NUMBERS):
        ways.append(Way("respelled", _in_a_row([_SMALL_NUMBERS[int(whole)]])))
    return ways


def _whole(sought: str, text: str) -> Place | None:
    """Not as part of a longer word. Scripts without spaces have no such edges."""
    start = text.find(sought)
    while start >= 0:
        end = start + len(sought)
        if not (
            _are_one_word(text[max(start - 1, 0) : start], sought[0]) or _are_one_word(sought[-1], text[end : end + 1])
        ):
            return start, end
        start = text.find(sought, start + 1)
    return None


def _are_one_word(left: str, right: str) -> bool:
    pair = (left + right).replace("_", "a")
    return len(pair) == 2 and pair.isalnum() and (pair.isascii() or len(words(pair)) == 1)


def _by_pattern(pattern: str, literal: str) -> Callable[[Passage], Place | None]:
    """`literal` is in every match, and far quicker to look for."""
    compiled = re.compile(pattern, re.IGNORECASE)

    def find(passage: Passage) -> Place | None:
        match = compiled.search(passage.text) if literal in passage.text else None
        return match.span() if match else None

    return find


def _in_a_row(sought: list[str]) -> Callable[[Passage], Place | None]:
    phrase = f" {' '.join(sought)} "

    def find(passage: Passage) -> Place | None:
        if phrase not in passage.folded:
            return None
        pattern = r"[\W_]*".join(map(re.escape, sought)) if len(phrase) < _LONGEST_PATTERN else re.escape(sought[0])
        match = re.search(rf"(?<![^\W_]){pattern}", passage.text, re.IGNORECASE)
        return match.span() if match else (0, 0)

    return find


def _most_of(sought: list[str]) -> Callable[[Passage], Place | None]:
    """In a stretch not much longer than the value, since a long text holds most words somewhere."""
    wanted, width = set(sought), 2 * len(sought)
    needed = _SHARED_WORDS * len(wanted)

    def find(passage: Passage) -> Place | None:
        found = passage.folded.split()
        if len(wanted.intersection(found)) < needed:
            return None
        for start in range(0, len(found), max(1, width // 4)):
            stretch = found[start : start + width]
            if len(wanted.intersection(stretch)) >= needed:
                opening = next(place for place, word in enumerate(stretch) if word in wanted)
                return _in_a_row(stretch[opening : opening + len(sought)])(passage)
        return None

    return find


def _date_pattern(month: int, day: int) -> str:
    """20 May, May 20th, 5/20 and 20.05., in any year."""
    name, nth = rf"{month_name[month][:3]}[a-z]*\.?", rf"0?{day}(?:st|nd|rd|th)?"
    return rf"\b(?:{name} (?:the )?{nth}|{nth} (?:of )?{name}|0?{month}/0?{day}|0?{day}[./]0?{month})(?![0-9a-z])"
