"""Reads one run's spans back out of the journal."""

import hashlib
import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cachetools import LRUCache
from google.protobuf.message import DecodeError
from zstandard import ZstdError

from agent_debugger.dialects.coding_agents.records import as_span, record_name
from agent_debugger.dialects.own import PENDING
from agent_debugger.dialects.values import flag
from agent_debugger.index import otlp_values
from agent_debugger.index.notes import Note
from agent_debugger.ingest.chunks import open_chunk
from agent_debugger.model.native import NOTE_PREFIX
from agent_debugger.model.spans import Span
from agent_debugger.model.steps import SpanAddress
from agent_debugger.store.protocols import Chunk, Chunks

log = logging.getLogger(__name__)

_OPEN_BYTES = 96 << 20
_FETCHED_AT_ONCE = 128


class _Recorded(NamedTuple):
    item: Any
    resource: dict[str, Any]
    scope: str


@dataclass
class OpenChunk:
    """A chunk's spans and logs by span id, still as protobuf."""

    id: str
    received_at: int
    size: int
    spans: dict[str, list[_Recorded]] = field(default_factory=lambda: defaultdict(list))
    logs: dict[str, list[_Recorded]] = field(default_factory=lambda: defaultdict(list))
    notes: list[Note] = field(default_factory=list)
    damaged: bool = False


class RunRecord:
    """Keeps the chunks that it opened lately, so it is made for one task and then dropped."""

    def __init__(self, journal: Chunks, run_id: str, fetched: Sequence[Chunk] = ()) -> None:
        self._journal = journal
        self._run_id = run_id
        self._fetched = {chunk.id: chunk for chunk in fetched}
        self._open: LRUCache[str, OpenChunk] = LRUCache(_OPEN_BYTES, lambda chunk: min(chunk.size, _OPEN_BYTES))
        self._last: tuple[list[str], list[OpenChunk]] = [], []

    def chunks(self, ids: Sequence[str]) -> Iterator[OpenChunk]:
        """Those that still exist, in the order asked for."""
        for start in range(0, len(ids), _FETCHED_AT_ONCE):
            wanted = ids[start : start + _FETCHED_AT_ONCE]
            ready = {each: self._open[each] for each in wanted if each in self._open}
            fetched = self._fetched
            if missing := [each for each in wanted if each not in ready and each not in fetched]:
                fetched = fetched | {chunk.id: chunk for chunk in self._journal.chunks(self._run_id, missing)}
            for chunk_id in wanted:
                if chunk_id in ready:
                    yield ready[chunk_id]
                elif chunk_id in fetched:
                    self._open[chunk_id] = opened = _opened(fetched[chunk_id])
                    yield opened

    def all_spans(self) -> Iterator[Span]:
        """Every copy, without logs."""
        for chunk in self.chunks(self._journal.chunk_ids(self._run_id)):
            yield from (otlp_values.to_span(*copy) for copies in chunk.spans.values() for copy in copies)

    def span(self, address: SpanAddress, sized: bool = False) -> Span | None:
        """The span's latest copy with its logs among its events, or what its logs alone tell.

        Its size is known only if asked for, since protobuf serialises a message to measure it.
        """
        copies: list[tuple[Span, Any]] = []
        log_groups: list[list[_Recorded]] = []
        for chunk in self._chunks_of(address):
            for item, resource, scope in chunk.spans.get(address.span_id, ()):
                copies.append((otlp_values.to_span(item, resource, scope), item))
            if address.span_id in chunk.logs:
                log_groups.append(chunk.logs[address.span_id])
        if len(copies) == 1 and not log_groups:
            span, item = copies[0]
            span.size = item.ByteSize() if sized else 0
            return span
        logs = _without_resends(log_groups)
        if not copies and not logs:
            return None
        sent = [each.item for each in logs]
        if copies:
            span, item = max(reversed(copies), key=lambda copy: _finality(copy[0]))
            sent.append(item)
            span.events += [otlp_values.to_event(each.item) for each in logs]
        else:
            span = _from_logs(address.span_id, logs)
        if sized:
            span.size = sum(item.ByteSize() for item in sent)
        return span

    def _chunks_of(self, address: SpanAddress) -> list[OpenChunk]:
        """Neighbouring spans mostly lie in the same chunks."""
        if address.chunk_ids != self._last[0]:
            self._last = address.chunk_ids, list(self.chunks(address.chunk_ids))
        return self._last[1]


def records_of(journal: Chunks, chunk_ids: dict[str, list[str]]) -> Iterator[tuple[str, RunRecord]]:
    """Those chunks of small runs are fetched together, since a query costs as much as reading several spans."""
    for group in _in_groups(chunk_ids):
        fetched = defaultdict(list)
        for chunk in journal.chunks_of(group) if len(group) > 1 else ():
            fetched[chunk.run_id].append(chunk)
        yield from ((run_id, RunRecord(journal, run_id, fetched[run_id])) for run_id in group)


def _in_groups(chunk_ids: dict[str, list[str]]) -> Iterator[dict[str, list[str]]]:
    group: dict[str, list[str]] = {}
    count = 0
    for run_id, ids in chunk_ids.items():
        if count + len(ids) > _FETCHED_AT_ONCE:
            yield group
            group, count = {}, 0
        group[run_id] = ids
        count += len(ids)
    yield group


def _opened(chunk: Chunk) -> OpenChunk:
    opened = OpenChunk(chunk.id, chunk.received_at, chunk.raw_size + 1000)
    try:
        groups = open_chunk(chunk)
    except (ZstdError, DecodeError):
        log.error("Chunk %s of run %s is damaged on disk. Restore the record from a backup.", chunk.id, chunk.run_id)
        opened.damaged = True
        return opened
    for resource_group, scope_group, items in groups:
        resource, scope = otlp_values.attributes(resource_group.resource.attributes), scope_group.scope.name
        for item in items[:]:
            if chunk.signal == "traces":
                opened.spans[item.span_id.hex()].append(_Recorded(item, resource, scope))
            elif item.event_name.startswith(NOTE_PREFIX):
                kind = item.event_name.removeprefix(NOTE_PREFIX)
                opened.notes.append(Note(kind, otlp_values.log_time(item), item.body.bytes_value))
            else:
                opened.logs[_span_id_of_log(item)].append(_Recorded(item, resource, scope))
    return opened


def _span_id_of_log(record: Any) -> str:
    """A log outside any span stands alone, and so does a coding agent's."""
    if len(record.span_id) == 8 and any(record.span_id) and not record_name(otlp_values.to_event(record)):
        return str(record.span_id.hex())
    return hashlib.sha256(record.SerializeToString()).hexdigest()[:16]


def _finality(copy: Span) -> tuple[bool, int]:
    return not flag(copy.attributes.get(PENDING)), copy.end


def _without_resends(groups: list[list[_Recorded]]) -> list[_Recorded]:
    """Equal records in one chunk were really logged twice; in two chunks, they were sent twice."""
    if not groups:
        return []
    logs: list[_Recorded] = []
    kept: Counter[bytes] = Counter()
    for group in groups:
        here: Counter[bytes] = Counter()
        for each in group:
            raw = each.item.SerializeToString()
            here[raw] += 1
            if here[raw] > kept[raw]:
                kept[raw] += 1
                logs.append(each)
    return sorted(logs, key=lambda each: otlp_values.log_time(each.item))


def _from_logs(span_id: str, logs: list[_Recorded]) -> Span:
    (record, resource, scope), events = logs[0], [otlp_values.to_event(each.item) for each in logs]
    span = Span(id=span_id, start=events[0].at, resource=resource, scope=scope, from_logs=True)
    span.inferred = record.span_id.hex() == span_id
    if name := record_name(events[0]):
        as_span(span, events[0], name)
        span.parent_id = record.span_id.hex() if any(record.span_id) else None
    else:
        span.events = events
    return span
