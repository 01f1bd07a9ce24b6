"""Redacts the record's chunks: every field of OTLP that can hold text, found by its type and not by its name."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from msgspec import Struct
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord

from agent_debugger.dialects.fork import DETAILS, Details
from agent_debugger.ingest.chunks import packed, unpacked
from agent_debugger.ingest.redaction.labels import PAIRED_KEYS
from agent_debugger.ingest.redaction.records import redacted_body
from agent_debugger.ingest.redaction.redactor import Redactor
from agent_debugger.model import native
from agent_debugger.model.native import NOTE_PREFIX, STEP_ARRIVAL, STEP_BODY
from agent_debugger.store.protocols import Chunk

_BODIES: dict[str, type[Struct]] = {STEP_BODY: native.NativeStep, DETAILS: Details}
_NOTES: dict[str, type[Struct]] = {
    f"{NOTE_PREFIX}start": native.RunStart,
    f"{NOTE_PREFIX}complete": native.RunCompletion,
    f"{NOTE_PREFIX}fail": native.RunFailure,
    f"{NOTE_PREFIX}edit": native.RunEdit,
    f"{NOTE_PREFIX}fork": native.RunFork,
    f"{NOTE_PREFIX}halt": native.RunHalt,
}
# Names that a convention fixes. Those under `metadata` and the like are the sender's own.
_CONVENTIONAL = re.compile(
    r"(?!.*\.(?:metadata|properties)\.)(?:gen_ai|llm|ai|openinference|agent_debugger)(?:\.(?:[A-Za-z_]+|\d{1,4}))+"
)


def redacted_chunk(redactor: Redactor, chunk: Chunk) -> Chunk:
    """Fields of a later OTLP than ours cannot be read, so they are dropped."""
    data = unpacked(chunk)
    data.DiscardUnknownFields()
    walk = _Walk(redactor, chunk.run_id)
    walk.message(data)
    raw = data.SerializeToString()
    if not walk.has_changed and len(raw) == chunk.raw_size:
        return chunk
    chunk_id, content = packed(raw)
    return replace(chunk, id=chunk_id, raw_size=len(raw), data=content)


class _Walk:
    def __init__(self, redactor: Redactor, run_id: str) -> None:
        self._redactor, self._run_id = redactor, run_id
        self.has_changed = False

    def message(self, message: Any) -> None:
        is_note = isinstance(message, LogRecord) and self._body(message.body, _NOTES.get(message.event_name))
        for field, value in message.ListFields():
            if is_note and field.name in ("body", "event_name"):
                continue
            if field.type == field.TYPE_MESSAGE:
                for each in value if field.is_repeated else [value]:
                    self._part(each)
            elif field.type == field.TYPE_STRING and field.is_repeated:
                for position, each in enumerate(value):
                    value[position] = self._redactor.text(each)
                    self.has_changed |= value[position] != each
            elif field.type == field.TYPE_STRING:
                self._put(message, field.name, value, self._redactor.text(value))

    def _part(self, part: Any) -> None:
        if isinstance(part, KeyValue):
            self._pair(part, part.key)
        elif isinstance(part, AnyValue):
            self._value(part, "")
        else:
            self.message(part)

    def _map(self, pairs: Iterable[KeyValue]) -> None:
        labels = self._redactor.labels()
        for pair in pairs:
            name = pair.key.encode()
            if name.lower() in PAIRED_KEYS and (text := pair.value.string_value):
                name = labels.name_of(name, text.encode())
            self._pair(pair, name.decode(errors="replace"))

    def _pair(self, pair: KeyValue, name: str) -> None:
        key = pair.key
        if not self._body(pair.value, _BODIES.get(key)) and not (key == STEP_ARRIVAL and pair.value.int_value):
            self._value(pair.value, name)
        if (redacted := self._redactor.text(key)) != key and not _CONVENTIONAL.fullmatch(key):
            self._put(pair, "key", key, redacted)

    def _value(self, value: AnyValue, name: str) -> None:
        match kind := value.WhichOneof("value"):
            case "string_value":
                self._put(value, kind, text := value.string_value, self._redactor.text(text, name))
            case "bytes_value":
                self._put(value, kind, raw := value.bytes_value, self._redactor.raw(raw, name.encode()))
            case "int_value" | "double_value":
                if placeholder := self._redactor.number(repr(getattr(value, kind)).encode(), name.encode()):
                    self._put(value, "string_value", None, placeholder.decode())
            case "array_value":
                for each in value.array_value.values:
                    self._value(each, name)
            case "kvlist_value":
                self._map(value.kvlist_value.values)

    def _body(self, value: AnyValue, shape: type[Struct] | None) -> bool:
        """Says whether it was a body of ours."""
        if shape is None or not (body := value.bytes_value):
            return False
        self._put(value, "bytes_value", body, redacted_body(self._redactor, body, shape, self._run_id))
        return True

    def _put(self, message: Any, field: str, old: object, new: object) -> None:
        if new != old:
            setattr(message, field, new)
            self.has_changed = True
