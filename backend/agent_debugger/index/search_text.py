"""Which of a span's words are indexed for search."""

from collections.abc import Iterator

from agent_debugger.dialects.reading import Reading
from agent_debugger.model.json_values import joined_leaves, leaves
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
        here, seen, first_mentioned_in = span.id, self._first_seen_in, self._first_mentioned_in.setdefault
        for text in mentioned + _of_attributes(span, reading):
            if (key := hash(text)) not in seen and first_mentioned_in(key, here) == here:
                texts.append(text)
        return list(dict.fromkeys(texts))

    def _of_real_step(self, span: Span, reading: Reading) -> list[str]:
        texts, here, first_seen_in = produced(span, reading), span.id, self._first_seen_in.setdefault
        for text in texts:
            first_seen_in(hash(text), here)
        for message in reading.replies:
            first_seen_in(message.identity, here)
        if not (reading.messages or reading.system or reading.tools):
            return texts
        given = _of_messages([each for each in reading.context() if first_seen_in(each.identity, here) == here])
        if first_seen_in(hash(tuple([(tool.name, tool.description) for tool in reading.tools])), here) == here:
            given += _of_tools(reading)
        return texts + [text for text in given if first_seen_in(hash(text), here) == here]


def produced(span: Span, reading: Reading) -> list[str]:
    """What the step itself did and said."""
    texts = [reading.error] if reading.error else []
    texts += _of_messages(reading.replies)
    is_call = reading.kind == "model"
    values = [None if is_call and reading.replies else reading.output]
    values += [None if is_call and reading.messages else reading.input, *reading.decision.values()]
    texts += [joined_leaves(value) for value in values if value is not None]
    return [*texts, reading.name or span.name]


def all_text(span: Span, reading: Reading) -> Iterator[str]:
    """Everything that may have been indexed, the most telling first."""
    yield from produced(span, reading)
    yield from _of_messages(reading.context()[::-1])
    yield from _of_tools(reading)
    yield from _of_attributes(span, reading)


def run_text(run: Run) -> list[str]:
    """What a native run, or a person, said about the run itself."""
    values = (run.error, run.output, run.name, run.agent, run.session_id, run.user_id, run.tags, run.metadata)
    return [joined_leaves(value) for value in values if value]


def _of_messages(messages: list[Message]) -> list[str]:
    return [readable(part) for message in messages for part in message.parts]


def _of_tools(reading: Reading) -> Iterator[str]:
    return (f"{tool.name} {tool.description or ''}" for tool in reading.tools)


def _of_attributes(span: Span, reading: Reading) -> list[str]:
    values = list(reading.metadata.values())
    for event in span.events:
        values += [event.name, event.body, *event.attributes.values()]
    return leaves(values)
