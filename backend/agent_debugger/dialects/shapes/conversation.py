"""Lists of messages.

Every model call repeats the conversation so far, so a list is split without being parsed, and only the
messages that were not seen lately are read.
"""

import json
import re
from collections.abc import Iterable
from typing import Any

import msgspec

from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.shapes.message import Item, is_message, read_message
from agent_debugger.dialects.values import parsed
from agent_debugger.model import as_written
from agent_debugger.model.json_values import dumps, loads
from agent_debugger.model.messages import Message, Text

_REMEMBERED_BYTES = 8 << 20

_split = msgspec.json.Decoder(list[msgspec.Raw]).decode
_LIST_OF_OBJECTS = re.compile(r'\s*\[\s*(?=\{\s*"|\{\s*\}|\])')
_ANOTHER_OBJECT = re.compile(r",\s*\{")
_BETWEEN_ITEMS = re.compile(r"\s*,?\s*")


class _Recent:
    def __init__(self) -> None:
        self._messages: dict[tuple[bytes, str], list[Message]] = {}
        self._size = 0
        self._last_lists: dict[str, tuple[str, list[Message]]] = {}

    def read_list(self, text: str, default_role: str) -> list[Message]:
        """One that only adds to the last list is not even split again. Raises ValueError or RecursionError."""
        opening, known = self._last_lists.get(default_role, ("", []))
        if known and text.startswith(opening) and _ANOTHER_OBJECT.match(text, len(opening)):
            messages = known + self.read(map(bytes, _split("[" + text[len(opening) + 1 :])), default_role)
        else:
            messages = self.read(map(bytes, _split(text)), default_role)
        if text.endswith("]") and len(text) < _REMEMBERED_BYTES:
            self._last_lists[default_role] = text[:-1], messages.copy()
        return messages

    def read(self, raws: Iterable[bytes], default_role: str) -> list[Message]:
        messages: list[Message] = []
        for raw in raws:
            messages += self._messages.get((raw, default_role)) or self._read_anew(raw, default_role)
        return messages

    def _read_anew(self, raw: bytes, default_role: str) -> list[Message]:
        if self._size > _REMEMBERED_BYTES:
            self._messages, self._size = {}, 0
        messages = self._messages[raw, default_role] = read_message(loads(raw), default_role)
        self._size += len(raw) + 500  # The objects around the text count too.
        return messages


_plain, _as_written = _Recent(), _Recent()


def read_conversation(value: Any, reading: Reading, default_role: str = "user") -> list[Message]:
    """Reads a list, one message or plain text; as JSON text or structured."""
    if value is None:
        return []
    recent = _as_written if as_written.is_wanted() else _plain
    if isinstance(value, str) and _LIST_OF_OBJECTS.match(value):
        try:
            messages = _joined(recent.read_list(value, default_role))
        except (ValueError, RecursionError):
            value = _salvaged(value, reading)
        else:
            return [Message(default_role, [Text(value)])] if _is_just_data(messages) else messages
    elif isinstance(value, str):
        value = _structured_or_text(value)
    raws = value if isinstance(value, list) else [value]
    return _joined(recent.read(map(dumps, raws), default_role))


def _structured_or_text(value: str) -> Any:
    """A prompt may itself be JSON, which does not make it a message."""
    structured = parsed(value)
    return structured if is_conversation(structured) else value


def is_conversation(value: Any) -> bool:
    """One message, or a list that has some."""
    return any(map(is_message, value[:20])) if isinstance(value, list) else is_message(value)


def _is_just_data(messages: list[Message]) -> bool:
    if len(messages) != 1 or not isinstance(messages[0], Item):
        return False
    return all(isinstance(part, dict) and "type" not in part for part in messages[0].parts)


def _joined(messages: list[Message]) -> list[Message]:
    """An item is one turn with what its author said just before or after it."""
    if Item not in map(type, messages):
        return messages
    turns: list[list[Message]] = []
    for message in messages:
        last = turns[-1][-1] if turns else None
        if last and last.role == message.role and Item in (type(message), type(last)):
            turns[-1].append(message)
        else:
            turns.append([message])
    return [_as_one(turn) for turn in turns]


def _as_one(turn: list[Message]) -> Message:
    last = turn[-1]
    return last if len(turn) == 1 else type(last)(last.role, [part for each in turn for part in each.parts])


def _salvaged(text: str, reading: Reading) -> list[Any]:
    """The whole messages of a list that strict JSON refuses."""
    scan = json.JSONDecoder(strict=False).raw_decode
    whole: list[Any] = []
    at = text.index("[") + 1
    try:
        while True:
            gap = _BETWEEN_ITEMS.match(text, at)
            start = gap.end() if gap else at
            if text[start : start + 1] == "]":
                return whole
            _, at = scan(text, start)
            whole.append(loads(text[start:at]))
    except (ValueError, RecursionError):
        reading.warn(
            "messages_cut",
            f"The recorded messages break off after {len(whole)} whole ones; the rest is in the step's metadata. "
            "If they were cut short, raise or unset OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT in the agent.",
        )
        reading.metadata.setdefault("unreadable_messages", []).append(text[at:].lstrip(", "))
    return whole


def last_request(messages: list[Message]) -> str | None:
    """In a later turn of a conversation, the request is the user's latest message."""
    for message in reversed(messages):
        if message.role == "user" and (text := message.text):
            return text
    return None


def final_text(replies: list[Message]) -> str | None:
    """What the model said last, without its tool calls and reasoning."""
    for message in reversed(replies):
        if message.role == "assistant" and any(isinstance(part, Text) for part in message.parts):
            return message.text
    return None
