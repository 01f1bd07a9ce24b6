"""Finds what the rules look for in plain text. RE2 never backtracks, and leaves other threads to run."""

import re
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import re2

from agent_debugger.ingest.redaction.escapes import views_of, way_back
from agent_debugger.ingest.redaction.labels import AFTER_THE_NAME
from agent_debugger.ingest.redaction.rules import LONGEST_NAME, Field, Pattern, Rules, Sighting

MAX_MATCHES = 200_000
# The kind of the rest of a text in which a pattern had to give up.
UNCHECKED = "unchecked"
# The first digit is a letter, so that `[phone:491701234567]` is not taken for one.
PLACEHOLDER = re.compile(rb"\[[a-z_][a-z\d_]{0,31}:[a-f][a-f\d]{11}\]")

_ANCHOR = re.compile(r"(?<![\[\\])[$^]|\\\\[$^]|\\[Az]")
_WORD = re.compile(rb"\W*\w+")
_AROUND = 32
_SHORT_MATCH = 64
# One search is linear, but a pattern such as `a+b|a` can make each of many searches read to the end of the text.
_SPARE_SECONDS, _SECONDS_PER_BYTE, _SECONDS_PER_MATCH = 0.2, 2e-6, 5e-5


class Find(NamedTuple):
    start: int
    end: int
    kind: str


def options(memory: int = 256 << 20) -> Any:
    chosen = re2.Options()
    chosen.log_errors, chosen.max_mem = False, memory
    return chosen


class Finder:
    """Safe to share among threads."""

    def __init__(self, rules: Rules) -> None:
        self._patterns = [(each, re2.compile(each.source.encode(), options(32 << 20))) for each in rules.patterns]
        self._fields = [(each, re.compile(rf"(?:{each.names})\Z".encode(), re.I)) for each in rules.fields]
        self._is_anchored = any(_ANCHOR.search(each.source) for each in rules.patterns if not each.is_built_in)
        self._all = re2.Set.SearchSet(options())
        names_in_json = [rf'(?i)(?:{each.names})(?:"\s*:|{AFTER_THE_NAME}"\s*,)' for each in rules.fields]
        for source in [each.source for each in rules.patterns] + names_in_json:
            self._all.Add(source.encode())
        self._all.Compile()

    def may_find(self, text: bytes) -> bool:
        """False only if there is nothing in it or in the JSON that it holds. Here `^` cannot see a value's start."""
        return self._is_anchored or any(self._all.Match(view.text) for view in views_of(text))

    def fields_named(self, name: bytes) -> list[Field]:
        ending = name[-LONGEST_NAME:]
        return [field for field, names in self._fields if names.search(ending) and not field.spares(ending)]

    def find(self, text: bytes) -> list[Find]:
        """In order, and apart. A backslash may be an escape or not, so the user's patterns see it both ways."""
        views = views_of(text)
        finds = list(self._in(views[-1].text))
        if len(views) > 1:
            as_written = way_back(views) if finds else int
            finds = [Find(as_written(start), as_written(end), kind) for start, end, kind in finds]
            finds += self._in(text, built_in=False)
        return _merged(finds)

    def _in(self, text: bytes, built_in: bool = True) -> Iterator[Find]:
        for index in sorted(self._all.Match(text) or ()):
            if index < len(self._patterns):
                pattern, compiled = self._patterns[index]
                if built_in or not pattern.is_built_in:
                    yield from _matches(pattern, compiled, text)


def _matches(pattern: Pattern, compiled: Any, text: bytes) -> Iterator[Find]:
    groups = {number: name.decode().lower() for name, number in compiled.groupindex.items()}
    deadline = time.thread_time() + _SPARE_SECONDS + len(text) * _SECONDS_PER_BYTE
    place = count = 0
    while place < len(text) and (match := compiled.search(text, place)):
        deadline += _SECONDS_PER_MATCH
        if count >= MAX_MATCHES or (not pattern.is_built_in and time.thread_time() > deadline):
            yield Find(match.start(), len(text), UNCHECKED)
            return
        named = {number: kind for number, kind in groups.items() if match.start(number) >= 0}
        finds = [Find(match.start(each), match.end(each), kind) for each, kind in (named or {0: pattern.kind}).items()]
        accepted = [find for find in finds if find.start < find.end and _is_accepted(pattern, text, find)]
        count += len(accepted)
        yield from accepted
        # A false start may hide a true one, as the year does in `2024 4111 1111 1111 1111`.
        first_word = _WORD.match(text, match.start(), match.end())
        is_false_start = not accepted and match.end() - match.start() < _SHORT_MATCH
        place = max(first_word.end() if is_false_start and first_word else match.end(), match.start() + 1)


def _is_accepted(pattern: Pattern, text: bytes, find: Find) -> bool:
    start, end, _ = find
    seen = Sighting(text[max(start - _AROUND, 0) : start], text[start:end], text[end : end + _AROUND])
    return pattern.accepts is None or pattern.accepts(seen)


def _merged(finds: list[Find]) -> list[Find]:
    merged: list[Find] = []
    for find in sorted(finds, key=lambda find: (find.start, -find.end)):
        if not merged or find.start > merged[-1].end:
            merged.append(find)
        else:
            kind = UNCHECKED if find.kind == UNCHECKED else merged[-1].kind
            merged[-1] = Find(merged[-1].start, max(find.end, merged[-1].end), kind)
    return merged
