"""OTLP's protobuf messages as plain values."""

import base64
from collections.abc import Sequence
from typing import Any

from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord
from opentelemetry.proto.trace.v1 import trace_pb2

from agent_debugger.model.ids import step_id
from agent_debugger.model.json_values import finite
from agent_debugger.model.spans import Event, Span
from agent_debugger.model.times import LATEST_NS

_SERVING_KINDS = (trace_pb2.Span.SPAN_KIND_SERVER, trace_pb2.Span.SPAN_KIND_CONSUMER)


def plain(value: AnyValue) -> Any:
    if common := value.string_value or value.int_value:  # Asking for the kind is slow.
        return common
    match value.WhichOneof("value"):
        case "string_value":
            return ""
        case "int_value":
            return 0
        case "double_value":
            return finite(value.double_value)
        case "bool_value":
            return value.bool_value
        case "array_value":
            return [plain(each) for each in value.array_value.values]
        case "kvlist_value":
            return attributes(value.kvlist_value.values)
        case "bytes_value":
            return base64.b64encode(value.bytes_value).decode()
    return None


def attributes(pairs: Sequence[KeyValue]) -> dict[str, Any]:
    # Iterating over protobuf's own container ends with an exception, which costs as much as several pairs.
    return {pair.key: (value := pair.value).string_value or plain(value) for pair in pairs[:]}


def to_span(span: trace_pb2.Span, resource: dict[str, Any], scope: str) -> Span:
    parent, status = span.parent_span_id, span.status
    return Span(
        id=span.span_id.hex(),
        parent_id=parent.hex() if any(parent) else None,
        name=span.name,
        start=known_time(span.start_time_unix_nano),
        end=known_time(span.end_time_unix_nano),
        failed=status.code == trace_pb2.Status.STATUS_CODE_ERROR,
        status_message=status.message,
        attributes=attributes(span.attributes),
        events=list(map(_to_span_event, events)) if (events := span.events) else [],
        links=[step_id(link.trace_id.hex(), link.span_id.hex()) for link in links] if (links := span.links) else [],
        resource=resource,
        scope=scope,
        dropped=span.dropped_attributes_count + span.dropped_events_count,
        serves_remote_parent=span.kind in _SERVING_KINDS
        or bool(span.flags & trace_pb2.SPAN_FLAGS_CONTEXT_IS_REMOTE_MASK),
    )


def _to_span_event(event: trace_pb2.Span.Event) -> Event:
    return Event(event.name, known_time(event.time_unix_nano), attributes(event.attributes))


def to_event(record: LogRecord) -> Event:
    fields = attributes(record.attributes)
    name = record.event_name or str(fields.get("event.name") or record.severity_text or "log")
    return Event(name, log_time(record), fields, plain(record.body))


def log_time(record: LogRecord) -> int:
    return known_time(record.time_unix_nano or record.observed_time_unix_nano)


def known_time(ns: int) -> int:
    return ns if ns < LATEST_NS else 0
