"""Cuts decoded OTLP into the record's chunks, and opens them again."""

import hashlib
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import zstandard

from agent_debugger.ingest.limits import MAX_REQUEST_BYTES
from agent_debugger.ingest.signals import LAYOUTS, TRACES, Layout, Rejections
from agent_debugger.model.errors import TooLarge
from agent_debugger.model.ids import NO_RUN, run_id_for
from agent_debugger.store.protocols import Chunk

CHUNK_BYTES = 4 << 20
# Each chunk repeats its resource, so a request can grow as it is cut.
_MAX_CUT_BYTES = 8 * MAX_REQUEST_BYTES

_SESSION_KEYS = ("session.id", "conversation.id", "gen_ai.conversation.id")
_PROMPT_KEYS = ("prompt.id", "prompt_id")


class Entry(NamedTuple):
    """A span or log record, with the groups that it came in."""

    resource: Any
    scope: Any
    item: Any


class _Codecs(threading.local):
    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codecs = _Codecs()


def by_run(layout: Layout, data: Any, rejections: Rejections) -> dict[str, list[Entry]]:
    runs = defaultdict(list)
    for resource, scope, items in layout.groups(data):
        for item in items:
            if layout is not TRACES:
                runs[_run_of_log(item)].append(Entry(resource, scope, item))
            elif _is_id(item.trace_id, 16) and _is_id(item.span_id, 8):
                runs[item.trace_id.hex()].append(Entry(resource, scope, item))
            else:
                rejections.add("A span needs a trace id of 16 bytes and a span id of 8, neither all zero.")
    return runs


def cut(layout: Layout, runs: dict[str, list[Entry]]) -> list[Chunk]:
    chunks, total, now = [], 0, time.time_ns()
    for run_id, entries in runs.items():
        for raw, count in _in_pieces(layout, entries):
            total += len(raw)
            if total > _MAX_CUT_BYTES:
                raise TooLarge("The request's resource is too large to keep with each of its runs. Send fewer at once.")
            chunk_id, data = packed(raw)
            chunks.append(Chunk(chunk_id, run_id, layout.signal, now, count if layout is TRACES else 0, len(raw), data))
    return chunks


def cut_one_run(layout: Layout, run_id: str, items: list[Any]) -> list[Chunk]:
    """For items that we made ourselves, and that have no resource or scope."""
    resource = getattr(layout.message(), layout.resources).add()
    scope = getattr(resource, layout.scopes).add()
    return cut(layout, {run_id: [Entry(resource, scope, item) for item in items]})


def open_chunk(chunk: Chunk) -> Iterator[tuple[Any, Any, Any]]:
    """Each resource, scope and that scope's items."""
    return LAYOUTS[chunk.signal].groups(unpacked(chunk))


def packed(raw: bytes) -> tuple[str, bytes]:
    """A chunk's id and data."""
    data = _codecs.compress(raw)
    return hashlib.sha256(data).hexdigest()[:32], data


def unpacked(chunk: Chunk) -> Any:
    return LAYOUTS[chunk.signal].message.FromString(_codecs.decompress(chunk.data))


def _in_pieces(layout: Layout, entries: list[Entry]) -> Iterator[tuple[bytes, int]]:
    if not entries:
        return
    raw = serialized(layout, entries)
    if len(raw) <= CHUNK_BYTES or len(entries) == 1:
        yield raw, len(entries)
        return
    share = max(1, len(entries) * CHUNK_BYTES // len(raw) * 3 // 4)
    del raw
    for start in range(0, len(entries), share):
        yield from _in_pieces(layout, entries[start : start + share])


def serialized(layout: Layout, entries: list[Entry]) -> bytes:
    data = layout.message()
    last_resource = last_scope = None
    for resource, scope, item in entries:
        if resource is not last_resource:
            resource_copy = getattr(data, layout.resources).add(
                resource=resource.resource, schema_url=resource.schema_url
            )
        if scope is not last_scope:
            scope_copy = getattr(resource_copy, layout.scopes).add(scope=scope.scope, schema_url=scope.schema_url)
            items = getattr(scope_copy, layout.items)
        items.add().CopyFrom(item)
        last_resource, last_scope = resource, scope
    return data.SerializeToString()


def _is_id(value: bytes, length: int) -> bool:
    return len(value) == length and any(value)


def _run_of_log(record: Any) -> str:
    """Coding agents log outside any trace; one prompt of one session is then a run."""
    if _is_id(record.trace_id, 16):
        return str(record.trace_id.hex())
    texts = {
        each.key: each.value.string_value for each in record.attributes if each.key in _SESSION_KEYS + _PROMPT_KEYS
    }
    session = next((texts[key] for key in _SESSION_KEYS if texts.get(key)), None)
    prompt = next((texts[key] for key in _PROMPT_KEYS if texts.get(key)), "")
    return run_id_for(f"logs/{session}/{prompt}") if session else NO_RUN
