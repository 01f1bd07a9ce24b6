"""The SDK's spans and log records as OTLP.

The stock encoder leaves out a value that protobuf cannot hold, such as a tool's whole output for one lone surrogate,
and fails the batch for such a name. This one keeps them as text.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from google.protobuf.message import Message
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from agent_debugger_exporter._delivery.batches import BATCH_BYTES, Batch, Kind

# The server takes 64 MiB in a request.
LARGEST_ITEM, KEPT_OF_EACH_TEXT = 60 << 20, 1_000_000

# Protobuf parsers stop at 100 nested messages, and a map takes three.
_DEEPEST = 25
_KNOWS_IF_REMOTE, _IS_REMOTE = 0x100, 0x200


def encode(
    kind: Kind,
    items: Iterable[Any],
    service: str | None,
    failed: Callable[[Any], None] = lambda item: None,
    cut: Callable[[Any], None] = lambda item: None,
) -> Iterator[Batch]:
    """An item that cannot be encoded goes to `failed`, and costs nothing else. `cut` hears of a shortened one."""
    request = _Request(kind, service)
    for item in items:
        try:
            if not request.add(item):
                cut(item)
        except Exception:
            failed(item)
        if request.bytes >= BATCH_BYTES:
            yield request.batch()
            request = _Request(kind, service)
    if request.size:
        yield request.batch()


class _Request:
    def __init__(self, kind: Kind, service: str | None) -> None:
        self.size = self.bytes = 0
        self._kind = kind
        self._service = service
        self._data: Any = LogsData() if kind == "logs" else TracesData()
        self._fill = _fill_log if kind == "logs" else _fill_span
        # By identity, as hashing a resource writes it out as JSON. Each is held, so that its id stays its own.
        self._groups: dict[int, tuple[Any, Any]] = {}
        self._lists: dict[tuple[int, int], tuple[Any, Any]] = {}

    def add(self, item: Any) -> bool:
        """False if it is not whole."""
        siblings = self._list_for(item.resource, item.instrumentation_scope)
        encoded = siblings.add()
        try:
            self._fill(encoded, item)
        except Exception:
            del siblings[-1]
            raise
        self.size += 1
        length = encoded.ByteSize()
        was_cut = length > LARGEST_ITEM and _cut_texts(encoded)
        self.bytes += encoded.ByteSize() if was_cut else length
        return not was_cut

    def batch(self) -> Batch:
        return Batch(self._kind, self.size, self._data.SerializeToString())

    def _list_for(self, resource: Any, scope: Any) -> Any:
        key = id(resource), id(scope)
        if key not in self._lists:
            group, is_logs = self._group_for(resource), self._kind == "logs"
            scoped = (group.scope_logs if is_logs else group.scope_spans).add()
            if scope:
                scoped.schema_url = _text(scope.schema_url)
                scoped.scope.name, scoped.scope.version = _text(scope.name), _text(scope.version)
                _fill_pairs(scoped.scope.attributes, scope.attributes)
            self._lists[key] = scope, scoped.log_records if is_logs else scoped.spans
        return self._lists[key][1]

    def _group_for(self, resource: Any) -> Any:
        if id(resource) not in self._groups:
            groups = self._data.resource_logs if self._kind == "logs" else self._data.resource_spans
            group = groups.add(schema_url=_text(resource.schema_url))
            named = {"service.name": self._service} if self._service else {}
            _fill_pairs(group.resource.attributes, {**resource.attributes, **named})
            self._groups[id(resource)] = resource, group
        return self._groups[id(resource)][1]


def _cut_texts(message: Message) -> bool:
    """True if any was long enough."""
    was_cut = False
    for field, value in message.ListFields():
        if isinstance(value, str | bytes):
            if len(value) > KEPT_OF_EACH_TEXT:
                kept = value[:KEPT_OF_EACH_TEXT]
                setattr(message, field.name, kept + "…" if isinstance(kept, str) else kept)
                was_cut = True
        elif field.message_type:
            for each in [value] if isinstance(value, Message) else value:
                was_cut |= _cut_texts(each)
    return was_cut


def _fill_span(target: Any, span: Any) -> None:
    _fill_context(target, span.context)
    if span.parent:
        target.parent_span_id = span.parent.span_id.to_bytes(8, "big")
    target.flags = _flags(span.parent)
    target.name, target.kind = _text(span.name), span.kind.value + 1
    target.start_time_unix_nano, target.end_time_unix_nano = int(span.start_time or 0), int(span.end_time or 0)
    target.status.code, target.status.message = span.status.status_code.value, _text(span.status.description)
    _fill_pairs(target.attributes, span.attributes)
    for event in span.events:
        added = target.events.add(name=_text(event.name), time_unix_nano=int(event.timestamp))
        added.dropped_attributes_count = event.dropped_attributes
        _fill_pairs(added.attributes, event.attributes)
    for link in span.links:
        added = target.links.add(flags=_flags(link.context), dropped_attributes_count=link.dropped_attributes)
        _fill_context(added, link.context)
        _fill_pairs(added.attributes, link.attributes)
    target.dropped_attributes_count = span.dropped_attributes
    target.dropped_events_count, target.dropped_links_count = span.dropped_events, span.dropped_links


def _fill_log(target: Any, item: Any) -> None:
    record = item.log_record
    if record.trace_id:
        target.trace_id = record.trace_id.to_bytes(16, "big")
    if record.span_id:
        target.span_id = record.span_id.to_bytes(8, "big")
    target.time_unix_nano = int(record.timestamp or 0)
    target.observed_time_unix_nano = int(record.observed_timestamp or 0)
    target.flags, target.event_name = int(record.trace_flags or 0), _text(record.event_name)
    target.severity_number = getattr(record.severity_number, "value", record.severity_number) or 0
    target.severity_text, target.dropped_attributes_count = _text(record.severity_text), item.dropped_attributes
    _fill_value(target.body, record.body, 0)
    _fill_pairs(target.attributes, record.attributes)


def _fill_context(target: Any, context: Any) -> None:
    target.trace_id, target.span_id = context.trace_id.to_bytes(16, "big"), context.span_id.to_bytes(8, "big")
    if context.trace_state:
        target.trace_state = context.trace_state.to_header()


def _flags(context: Any) -> int:
    return _KNOWS_IF_REMOTE | (_IS_REMOTE if context and context.is_remote else 0)


def _fill_pairs(target: Any, pairs: Mapping[Any, Any] | None, depth: int = 0) -> None:
    for key, value in (pairs or {}).items():
        _fill_value(target.add(key=_text(key)).value, value, depth)


def _fill_value(target: Any, value: Any, depth: int) -> None:
    if isinstance(value, str):
        target.string_value = _text(value)
    elif isinstance(value, bool):
        target.bool_value = value
    elif isinstance(value, int) and -(1 << 63) <= value < 1 << 63:
        target.int_value = value
    elif isinstance(value, float):
        target.double_value = value
    elif isinstance(value, bytes):
        target.bytes_value = value
    elif isinstance(value, Mapping) and depth < _DEEPEST:
        target.kvlist_value.SetInParent()
        _fill_pairs(target.kvlist_value.values, value, depth + 1)
    elif isinstance(value, Sequence) and depth < _DEEPEST:
        target.array_value.SetInParent()
        for each in value:
            _fill_value(target.array_value.values.add(), each, depth + 1)
    elif value is None:
        target.SetInParent()
    else:
        target.string_value = _text(value)


def _text(value: Any) -> str:
    """A lone surrogate becomes its escape, which inside JSON text means the same."""
    if not isinstance(value, str):
        try:
            value = "" if value is None else str(value)
        except Exception:
            value = object.__repr__(value)
    text: str = value
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
