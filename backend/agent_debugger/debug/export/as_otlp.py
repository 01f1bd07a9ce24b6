"""The `otlp` export: one OTLP JSON object, which is a request for /v1/traces and for /v1/logs alike."""

import base64
from collections.abc import Iterator
from typing import Any

import zstandard
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError

from agent_debugger.debug.export.record import chunks_of, head_of
from agent_debugger.debug.export.selection import Selection
from agent_debugger.ingest.files.own_exports import OTLP_GROUPS, OTLP_HEAD, OTLP_MARK, Mark
from agent_debugger.ingest.signals import TRACES, Layout
from agent_debugger.model.json_values import dumps
from agent_debugger.store.protocols import Chunk, Store

_IDS = ("traceId", "spanId", "parentSpanId")


def otlp_of(store: Store, selection: Selection) -> Iterator[bytes]:
    for layout, key in OTLP_GROUPS.items():
        yield f'{"{" if layout is TRACES else ""}"{key}":['.encode()
        chunks = (chunk for chunk in chunks_of(store.journal, selection) if chunk.signal == layout.signal)
        for position, group in enumerate(group for chunk in chunks for group in _groups(layout, chunk)):
            yield b"," if position else b""
            yield group
        yield b"],"
    head = head_of(store, selection) | {"annotations": selection.annotations(store)}
    yield dumps({OTLP_HEAD: head}).removeprefix(b"{") + b"\n"


def _groups(layout: Layout, chunk: Chunk) -> list[bytes]:
    """As JSON, so that a slow download keeps only one copy waiting."""
    try:
        data = layout.message.FromString(zstandard.decompress(chunk.data))
    except (zstandard.ZstdError, DecodeError):
        return []  # The run has a warning that says so, and so has the export.
    groups: list[dict[str, Any]] = MessageToDict(data, use_integers_for_enums=True).get(OTLP_GROUPS[layout], [])
    scopes, items = ("scopeSpans", "spans") if layout is TRACES else ("scopeLogs", "logRecords")
    for group in groups:
        group[OTLP_MARK] = Mark(chunk.id, str(chunk.received_at))
        for item in (item for scope in group[scopes] for item in scope[items]):
            for holder in (item, *item.get("links", ())):
                holder |= {key: base64.b64decode(holder[key]).hex() for key in _IDS if key in holder}
    # JSON cannot carry the fields of a later OTLP than ours.
    data.DiscardUnknownFields()
    if data.ByteSize() != chunk.raw_size:
        groups[0][OTLP_MARK].data = chunk.data
    return [dumps(group) for group in groups]
