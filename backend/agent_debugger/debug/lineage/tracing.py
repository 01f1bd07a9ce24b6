"""Finds the first passage that holds a value, passing over those that only repeat what a model said."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from agent_debugger.debug.lineage.facts import facts_in
from agent_debugger.debug.lineage.matching import PROSE_WORDS, Place, Way, ways_to_find
from agent_debugger.debug.lineage.passages import Passage, passages_of
from agent_debugger.debug.story import Scene, Story
from agent_debugger.model.json_values import as_text, decoded
from agent_debugger.model.lineage import Source, TracedValue, Verdict
from agent_debugger.model.search import SnippetPart
from agent_debugger.model.words import words

MAX_PARTS = 200

_PARTS_OF_A_VALUE = 30
_NAME_WORDS = 2
_LATER_SOURCES = 4
_AROUND, _LONGEST_MATCH = 100, 400
_INCOMPLETE = frozenset({"messages_cut", "attributes_dropped"})
_LAST_KEY = re.compile(r"(\w*)(?:\[\d+\])*$")

Found = tuple[Passage, Place]


class Tracer:
    """The session's earlier runs are searched only for what came with this run's history or memory."""

    def __init__(
        self,
        story: Story,
        earlier: Callable[[], list[Story]],
        always_look_back: bool = False,
        tool: Scene | None = None,
    ) -> None:
        """The values are those of `tool`, whose own result is no source for them."""
        self._story = story
        self._read_earlier = earlier
        self._parts_left = MAX_PARTS
        passages = story.derived(passages_of)
        self._passages = [each for each in passages if each.scene is not tool or each.kind == "user_message"]
        settings = story.calls[0].settings if story.calls else {}
        self._has_unseen_history = bool(settings.get("previous_response_id") or settings.get("conversation"))
        self._looks_back = always_look_back or self._has_unseen_history

    def trace(self, path: str, value: Any, until: int, said_until: int | None = None) -> TracedValue:
        """Sources count up to the time `until`, and a model's words up to `said_until`."""
        traced = self._trace_whole(path, value, until, said_until)
        if traced.verdict not in ("invented", "unknown") or not isinstance(value, str):
            return traced
        length = len(words(value[:1000]))
        if length < PROSE_WORDS and len(value.split(maxsplit=_NAME_WORDS)) <= _NAME_WORDS:
            return traced
        # A query, a command or a sum is always the model's own work. What matters is where its facts came from.
        facts = islice(facts_in(value), min(_PARTS_OF_A_VALUE, self._parts_left))
        traced.parts = [self._trace_whole(path, fact, until, said_until) for fact in facts]
        self._parts_left -= len(traced.parts)
        has_sound_parts = all(part.verdict != "invented" for part in traced.parts)
        if traced.verdict == "invented" and (length >= PROSE_WORDS or has_sound_parts):
            traced.verdict = "composed"
        return traced

    def _trace_whole(self, path: str, value: Any, until: int, said_until: int | None) -> TracedValue:
        if value is None or isinstance(value, bool) or decoded(value) in ([], {}) or not as_text(value).strip():
            return TracedValue(path=path, value=value, verdict="trivial")
        key = _LAST_KEY.search(path[-100:])
        ways = ways_to_find(value, key[1] if key else "")
        said = _first_said(self._up_to(max(until, said_until or 0)), ways)
        sources = self._sources(self._up_to(until), ways, said)
        if sources and sources[0].kind == "memory":
            said = _first_said(self._earlier, ways) or said
        return TracedValue(
            path=path,
            value=value,
            verdict="traced" if sources else self._verdict(said),
            source=sources[0] if sources else None,
            first_said_by=said.scene.step.id if said and not said.carried else None,
            also_in=sources[1:],
        )

    @cached_property
    def is_incomplete(self) -> bool:
        """Whether a model saw something that was not recorded."""
        has_gaps = any(not call.has_context for call in self._story.calls if call.replies)
        is_cut = any(warning.code in _INCOMPLETE for warning in self._story.run.warnings)
        return has_gaps or is_cut or (self._has_unseen_history and not self._earlier)

    @cached_property
    def _earlier(self) -> list[Passage]:
        return [passage for story in self._read_earlier() for passage in story.derived(passages_of)]

    def _up_to(self, time: int) -> list[Passage]:
        return self._passages[: bisect_right(self._passages, time, key=lambda passage: passage.at)]

    def _sources(self, passages: list[Passage], ways: list[Way], said: Passage | None) -> list[Source]:
        for way in ways:
            found = list(islice(_distinct_steps(_holding(passages, way, said)), 1 + _LATER_SOURCES))
            if _is_from_before(found[0][0]) if found else self._looks_back or (said and said.carried):
                origin = _holding(self._earlier, way, _first_said(self._earlier, ways))
                found = [*islice(origin, 1), *found]
            if found:
                return [_source(passage, place, way) for passage, place in found]
        return []

    def _verdict(self, said: Passage | None) -> Verdict:
        return "invented" if said and not self.is_incomplete else "unknown"


def _is_from_before(passage: Passage) -> bool:
    return passage.carried or passage.kind == "memory"


def _first_said(passages: list[Passage], ways: list[Way]) -> Passage | None:
    literal = [way for way in ways if way.match in ("same", "short")]
    return next((each for each in passages if each.kind is None and any(way.find(each) for way in literal)), None)


def _holding(passages: list[Passage], way: Way, said: Passage | None) -> Iterator[Found]:
    was_said = False
    for passage in passages:
        was_said = was_said or passage is said
        if passage.kind and (place := way.find(passage)) and not _is_echo(passage, way, was_said):
            yield passage, place


def _is_echo(passage: Passage, way: Way, was_said: bool) -> bool:
    """`599.0 exceeds the total` is no source for the 599.0 that a model goes on to use again."""
    if was_said and passage.relays:
        return True
    is_suspect = passage.asked is not None and (was_said or passage.scene.step.status == "error")
    return is_suspect and way.find(Passage(passage.at, passage.scene, None, passage.asked)) is not None


def _distinct_steps(found: Iterator[Found]) -> Iterator[Found]:
    """A tool's result comes again as a message of the next call."""
    seen: set[tuple[str, str | None]] = set()
    for passage, place in found:
        is_message = passage.kind == "tool_result" and passage.scene.step.type == "llm_call"
        is_repeat = is_message and any(kind == "tool_result" for _, kind in seen)
        if (key := (passage.scene.step.id, passage.kind)) not in seen and not is_repeat:
            seen.add(key)
            yield passage, place


def _source(passage: Passage, place: Place, way: Way) -> Source:
    assert passage.kind
    return Source(
        step_id=passage.scene.step.id,
        step_name=passage.scene.step.name,
        attribution="exact" if way.match == "same" else "heuristic",
        match=way.match,
        kind=passage.kind,
        path=passage.path_at(place[0]) if place[1] else None,
        excerpt=_excerpt(passage.text, *place),
    )


def _excerpt(text: str, start: int, end: int) -> list[SnippetPart]:
    end = min(end, start + _LONGEST_MATCH)
    opening, closing = max(0, start - _AROUND), end + _AROUND
    before = ("…" if opening else "") + text[opening:start]
    after = text[end:closing] + ("…" if closing < len(text) else "")
    parts = [SnippetPart(before, False), SnippetPart(text[start:end], True), SnippetPart(after, False)]
    return [part for part in parts if part.text]
