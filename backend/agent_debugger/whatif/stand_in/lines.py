"""A conversation as a flat list of lines, which is the same in every dialect and wire form."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

import msgspec

from agent_debugger.dialects.shapes.envelopes import bare_result, result_text
from agent_debugger.dialects.shapes.message import read_parts
from agent_debugger.dialects.values import parsed
from agent_debugger.model.json_values import BadJson, canonical, decoded, loads
from agent_debugger.model.messages import Media, Message, Part, Text, ToolCall, ToolResponse
from agent_debugger.whatif.sameness import calls_in, normal, results_in

# Anthropic's form can carry arguments only as an object.
WRAPPED_ARGUMENTS = "unparsed_arguments"

_NOT_CONTENT = ("cache_control", "cachePoint", "id")
_LONGEST_SCALAR = 40


class Line(NamedTuple):
    """`role` is a message's, or `call of` or `result of` and a tool's name."""

    role: str
    text: str


def turns_in(messages: list[Message]) -> Iterator[list[Message]]:
    """Each but the first starts where the model speaks. A turn's lines depend on no other turn."""
    turn: list[Message] = []
    for message in messages:
        if message.role == "assistant" and turn and turn[-1].role != "assistant":
            yield turn
            turn = []
        turn.append(message)
    if turn:
        yield turn


def lines_of(turn: list[Message]) -> list[Line]:
    """What the model said, its calls, their results in the order of the calls, and then what the others said."""
    calls = [call for message in turn for call in calls_in(message)]
    results = _results_by_call(calls, [result for message in turn for result in results_in(message)])
    answered = {id(result) for result in results.values()}
    said = [each for message in turn for part in message.parts for each in _said(message, part, answered)]
    spoken = [
        Line(role, _collapsed(" ".join(line.text for line in group)))
        for role, group in groupby((line for line in said if line.text.strip()), key=lambda line: line.role)
    ]
    return [
        *(line for line in spoken if line.role == "assistant"),
        *(Line(f"call of {call.name}", _arguments(call.arguments)) for call in calls),
        *(Line(f"result of {calls[at].name}", _result(results[at].response)) for at in sorted(results)),
        *(line for line in spoken if line.role != "assistant"),
    ]


def _results_by_call(calls: list[ToolCall], results: list[ToolResponse]) -> dict[int, ToolResponse]:
    """By id, then by the tool's name, then in order."""
    paired: dict[int, ToolResponse] = {}
    for attribute in ("id", "name", None):
        waiting: dict[str | None, deque[int]] = defaultdict(deque)
        for at, call in enumerate(calls):
            if at not in paired:
                waiting[attribute and getattr(call, attribute)].append(at)
        left = []
        for result in results:
            key = attribute and getattr(result, attribute)
            if (key or not attribute) and waiting[key]:
                paired[waiting[key].popleft()] = result
            else:
                left.append(result)
        results = left
    return paired


def _said(message: Message, part: Part, answered: set[int]) -> Iterator[Line]:
    role = "system" if message.is_instruction else "user" if message.role == "tool" else message.role
    match part:
        case Text():
            yield Line(role, _value(decoded(part.content)))
        case ToolResponse():
            # As a chat request must carry them: the user says what answers no call, and shows the attachments.
            if id(part) not in answered:
                yield Line("user", _result(part.response))
            yield from (Line("user", _media(each)) for each in _parts(part.response) if isinstance(each, Media))
        case Media() if role != "assistant":
            yield Line(role, _media(part))
        case dict() if role != "assistant":
            content = {name: value for name, value in part.items() if name not in _NOT_CONTENT}
            yield Line(role, _value(content) if content else "")


def _arguments(arguments: Any) -> str:
    if isinstance(arguments, dict) and arguments.keys() == {WRAPPED_ARGUMENTS}:
        arguments = arguments[WRAPPED_ARGUMENTS]
    return _collapsed(_value(parsed(arguments) or {}))


def _result(response: Any) -> str:
    value = bare_result(response)
    parts = _parts(value)
    if any(isinstance(part, Media) for part in parts):
        value = parsed("\n".join(part.content for part in parts if isinstance(part, Text)))
    elif parts and all(isinstance(each, dict) and "text" in each for each in value):
        value = parsed(result_text(value))
    if isinstance(value, str) and len(value) < _LONGEST_SCALAR:
        with suppress(BadJson):
            value = loads(value)
    return "" if value is None else _collapsed(_value(value))


def _parts(response: Any) -> list[Part]:
    return read_parts(response) if isinstance(response, list) else []


def _value(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.format(canonical(normal(value)), indent=0).decode()


def _media(media: Media) -> str:
    if not media.content:
        return f"[attachment {media.uri or media.file_id or 'that was not recorded'}]"
    # Base64 comes in two alphabets. The digest is too short to be taken for a volatile id.
    content = "".join(media.content.split()).replace("-", "+").replace("_", "/").rstrip("=")
    return f"[attachment {hashlib.sha256(content.encode()).hexdigest()[:14]}]"


def _collapsed(text: str) -> str:
    return " ".join(text.split())
