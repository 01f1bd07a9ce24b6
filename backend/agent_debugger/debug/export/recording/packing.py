"""Writes answers as JSON text in which whatever repeats is shared, and whatever is oversized is cut.

Compact JSON has no line breaks, so one can mark a reference: between two of them stand the number of a shared file, a
dot and the place of a piece in it. A piece is text of the same kind. dashboard/src/share/viewer/files.ts expands them.
"""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from agent_debugger.model.json_values import as_text, dumps
from agent_debugger.model.messages import Media, Text, ToolCall, ToolResponse
from agent_debugger.model.state import MemoryRecord, State
from agent_debugger.model.steps import FullStep

MAX_PAYLOAD = 1_000_000

_SMALLEST_SHARED = 100
_DEEPEST_SHARED = 8
_SHARED_FILE_BYTES = 128 << 10
# A list is shared in blocks of blocks, so one that has grown costs only its new end.
_BLOCK = 16
# Any text is cut. So are these, which may be any JSON, however small their values are.
_PAYLOADS: dict[type, tuple[str, ...]] = {
    FullStep: ("input", "output", "state", "state_patch"),
    ToolCall: ("arguments",),
    ToolResponse: ("response",),
    State: ("state",),
    MemoryRecord: ("content",),
}


class Packer:
    """What is seen for the first time stays in place, so that a step's own content is in the step's own file."""

    def __init__(self) -> None:
        self.has_cut = False
        # The size of the latest answer before it was packed, which is what it cost to make.
        self.last_size = 0
        self._references: dict[bytes, bytes | None] = {}
        self._shared: list[list[str]] = [[]]
        self._room = _SHARED_FILE_BYTES
        self._taken = 0

    def pack(self, answer: Any) -> str:
        text = dumps(answer)
        self.last_size = len(text)
        return self._value(answer, 0, text).decode()

    def shared_files(self, is_done: bool = False) -> Iterator[tuple[int, list[str]]]:
        """Each is given once: when it is full, or when packing `is_done`."""
        while self._taken < len(self._shared) - (not is_done):
            pieces, self._shared[self._taken] = self._shared[self._taken], []
            if pieces:
                yield self._taken, pieces
            self._taken += 1

    def _value(self, value: Any, depth: int, text: bytes | None = None) -> bytes:
        whole = text or dumps(value)
        if len(whole) < _SMALLEST_SHARED:
            return whole
        if depth > _DEEPEST_SHARED and len(whole) <= MAX_PAYLOAD:
            return self._once(whole, lambda: whole)
        return self._once(whole, lambda: self._opened(value, depth + 1))

    def _once(self, text: bytes, packed: Callable[[], bytes]) -> bytes:
        key = hashlib.sha256(text).digest()[:16]
        if key not in self._references:
            self._references[key] = None
            return packed()
        reference = self._references[key] = self._references[key] or self._share(packed())
        return reference

    def _share(self, piece: bytes) -> bytes:
        if len(piece) > self._room and self._shared[-1]:
            self._shared.append([])
            self._room = _SHARED_FILE_BYTES
        self._room -= len(piece)
        self._shared[-1].append(piece.decode())
        return b"\n%d.%d\n" % (len(self._shared) - 1, len(self._shared[-1]) - 1)

    def _opened(self, value: Any, depth: int) -> bytes:
        if isinstance(value, Media) and len(value.content or "") > MAX_PAYLOAD:
            self.has_cut = True
            value = Text(f"[cut from this recording: an attachment of {len(value.content or ''):,} characters]")
        if is_dataclass(value):
            members = [(each.name, self._field(value, each.name)) for each in fields(value)]
            return b"{%s}" % b",".join(self._pair(member, depth) for member in members)
        if isinstance(value, dict):
            return b"{%s}" % self._members(list(value.items()), dict, depth)
        if isinstance(value, list):
            return b"[%s]" % self._members(value, list, depth)
        return dumps(self._cut(value) if isinstance(value, str) else value)

    def _field(self, holder: Any, name: str) -> Any:
        value = getattr(holder, name)
        is_conversation = isinstance(holder, FullStep) and (holder.type, name) == ("llm_call", "input")
        if name in _PAYLOADS.get(type(holder), ()) and not is_conversation and len(as_text(value)) > MAX_PAYLOAD:
            return as_text(value)
        return value

    def _members(self, members: list[Any], kind: type, depth: int) -> bytes:
        if len(members) <= _BLOCK:
            pack = self._pair if kind is dict else self._value
            return b",".join(pack(member, depth) for member in members)
        size = _BLOCK
        while size * _BLOCK < len(members):
            size *= _BLOCK
        return b",".join(
            self._block(members[start : start + size], kind, depth) for start in range(0, len(members), size)
        )

    def _block(self, members: list[Any], kind: type, depth: int) -> bytes:
        if len(members) < _BLOCK:
            return self._members(members, kind, depth)
        return self._once(dumps(kind(members))[1:-1], lambda: self._members(members, kind, depth))

    def _pair(self, member: tuple[Any, Any], depth: int) -> bytes:
        return dumps(str(member[0])) + b":" + self._value(member[1], depth)

    def _cut(self, text: str) -> str:
        if len(text) <= MAX_PAYLOAD:
            return text
        self.has_cut = True
        return f"{text[:MAX_PAYLOAD]}\n… [cut from this recording: {len(text) - MAX_PAYLOAD:,} more characters]"
