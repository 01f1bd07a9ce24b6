"""What may change from one run to the next without making it another conversation."""

import re
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from agent_debugger.whatif.stand_in.lines import Line

# An escape such as \n may stand right before a word in JSON text.
_START = r"(?:(?<![0-9A-Za-z])|(?<=\\[nrt]))"
_END = r"(?![0-9A-Za-z])"
_VOLATILE_ID = re.compile(
    rf"""{_START}(?:
        [0-9a-fA-F]{{8}}(?:-[0-9a-fA-F]{{4}}){{3}}-[0-9a-fA-F]{{12}}
      | (?=[0-9]*[a-fA-F])(?=[a-fA-F]*[0-9])[0-9a-fA-F]{{16,}}
      | (?:call|toolu|tooluse|req|msg|resp|chatcmpl|fc|rs|run|thread|trace|span|sess|session)[_-]
        (?=[A-Za-z]*[0-9]|[a-z]*[A-Z][A-Za-z]{{18}})(?=[0-9]*[A-Za-z])[0-9A-Za-z]{{12,}}
      | [0-7][0-9](?=[0-9]*[A-Z])[0-9A-HJKMNP-TV-Z]{{24}}
    ){_END}""",
    re.VERBOSE,
)

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_WEEKDAY = r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?: ?[AaPp][Mm])?(?:Z| ?[+-]\d\d:?\d\d| ?(?:UTC|GMT))?"
_DATE = (
    rf"\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?[/.]\d\d?[/.]\d{{4}}"
    rf"|{_MONTH} {_DAY}(?: {_CLOCK})?(?:,? \d{{4}})?|{_DAY} {_MONTH}(?:,? \d{{4}})?|{_MONTH} \d{{4}}"
)
_TIME = re.compile(rf"{_START}(?:(?:{_WEEKDAY},? )?(?:{_DATE})(?:(?:T|,? |,? at ){_CLOCK})?|{_CLOCK}){_END}")


class Masked(NamedTuple):
    """A line without what may change, and the volatile ids that were in it."""

    line: Line
    ids: tuple[str, ...]
    # With its ids, and as it was.
    exact: Line
    original: Line


class Masks:
    def __init__(self, any_time: bool = False, ignore: Iterable[str | re.Pattern[str]] = ()) -> None:
        self._ignored = [(re.compile(pattern), "<ignored>") for pattern in ignore]
        if any_time:
            self._ignored.append((_TIME, "<time>"))

    def apply(self, line: Line) -> Masked:
        text = line.text
        for pattern, mark in self._ignored:
            text = pattern.sub(mark, text)
        ids = tuple(_VOLATILE_ID.findall(text))
        exact = Line(line.role, text)
        return Masked(Line(line.role, _VOLATILE_ID.sub("<id>", text)) if ids else exact, ids, exact, line)


class Renaming:
    """Recorded ids, each with the one that stands for it in a request. No two may share one.

    An id that is `known` from the recording was not made anew, so it stands only for itself.
    """

    def __init__(self, known: Container[str]) -> None:
        self._known = known
        self._given: dict[str, str] = {}
        self._recorded: dict[str, str] = {}

    def admits(self, recorded: Masked, given: Masked) -> bool:
        if recorded.line != given.line or len(recorded.ids) != len(given.ids):
            return False
        return all(map(self._pairs, recorded.ids, given.ids))

    @property
    def changes(self) -> dict[str, str]:
        return {old: new for old, new in self._given.items() if old != new}

    def _pairs(self, old: str, new: str) -> bool:
        if old != new and new in self._known:
            return False
        return self._given.setdefault(old, new) == new and self._recorded.setdefault(new, old) == old


def renamed(text: str, changes: Mapping[str, str]) -> str:
    return _VOLATILE_ID.sub(lambda found: changes.get(found[0], found[0]), text) if changes else text


def differ_only_in_time(one: str, other: str) -> bool:
    return one != other and _TIME.sub("", one) == _TIME.sub("", other)
