"""Which of a span's words are indexed for search."""

from collections.abc import Iterator
from typing import Any

from agent_debugger.dialects.reading import Reading
from agent_debugger.model.json_values import leaves
from agent_debugger.model.messages import Message, readable
from agent_debugger.model.runs import Run
from agent_debugger.model.spans import Span


class NewText:
    """Every model call repeats the conversation, so what a step was only given is indexed where it was first seen.

    A wrapper's values repeat what is inside it. They are indexed only where new, and never take a real step's place.
    """

    def __init__(self) -> None:
        self._first_seen_in: dict[int, str] = {}
        self._first_mentioned_in: dict[int, str] = {}

    def of(self, span: Span, reading: Reading) -> list[str]:
        if reading.origin == "recorded":  # A fork's copy is found in its parent.
            self._of_real_step(span, reading)
            return []
        if reading.kind in ("workflow", "other") or (reading.node and reading.kind == "agent"):
            texts = list(filter(None, [reading.error, reading.name or span.name]))
            mentioned = [*leaves([reading.input, reading.output]), *_of_messages(reading.context() + reading.replies)]
        else:
            texts, mentioned = self._of_real_step(span, reading), []
        for text in dict.fromkeys([*mentioned, *_of_attributes(span, reading)]):
            key = hash(text)
            if key not in self._first_seen_in and self._first_mentioned_in.setdefault(key, span.id) == span.id:
                texts.append(text)
        return list(dict.fromkeys(texts))

    def _of_real_step(self, span: Span, reading: Reading) -> list[str]:
        texts = list(produced(span, reading))
        for key in (*map(hash, texts), *(message.identity for message in reading.replies)):
            self._is_first(key, span.id)
        given = list(_of_messages([each for each in reading.context() if self._is_first(each.identity, span.id)]))
        if self._is_first(hash(tuple((tool.name, tool.description) for tool in reading.tools)), span.id):
            given += _of_tools(reading)
        return texts + [text for text in given if self._is_first(hash(text), span.id)]

    def _is_first(self, key: int, span_id: str) -> bool:
        return self._first_seen_in.setdefault(key, span_id) == span_id


def produced(span: Span, reading: Reading) -> Iterator[str]:
    """What the step itself did and said."""
    if reading.error:
        yield reading.error
    yield from _of_messages(reading.replies)
    is_call = reading.kind == "model"
    values = [None if is_call and reading.replies else reading.output]
    values += [None if is_call and reading.messages else reading.input, *reading.decision.values()]
    yield from (_words(value) for value in values if value is not None)
    yield reading.name or span.name


def all_text(span: Span, reading: Reading) -> Iterator[str]:
    """Everything that may have been indexed, the most telling first."""
    yield from produced(span, reading)
    yield from _of_messages(reading.context()[::-1])
    yield from _of_tools(reading)
    yield from _of_attributes(span, reading)


def run_text(run: Run) -> list[str]:
    """What a native run, or a person, said about the run itself."""
    values = (run.error, run.output, run.name, run.agent, run.session_id, run.user_id, run.tags, run.metadata)
    return [_words(value) for value in values if value]


def _of_messages(messages: list[Message]) -> Iterator[str]:
    return (readable(part) for message in messages for part in message.parts)


def _of_tools(reading: Reading) -> Iterator[str]:
    return (f"{tool.name} {tool.description or ''}" for tool in reading.tools)


def _of_attributes(span: Span, reading: Reading) -> Iterator[str]:
    yield from leaves(list(reading.metadata.values()))
    for event in span.events:
        yield from leaves([event.name, event.body, *event.attributes.values()])


def _words(value: Any) -> str:
    return " ".join(leaves(value))
