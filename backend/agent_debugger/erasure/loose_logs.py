"""Logs that the index does not list: those of a trace with no span, and those of no run at all."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from google.protobuf.message import DecodeError
from zstandard import ZstdError

from agent_debugger.dialects.values import first, mapping, text
from agent_debugger.index import otlp_values
from agent_debugger.ingest.chunks import Entry, cut, open_chunk
from agent_debugger.ingest.signals import LOGS
from agent_debugger.model.ids import NO_RUN
from agent_debugger.model.runs import RunFilter
from agent_debugger.store.protocols import Chunk, Journal, Store, Ties

_USER_KEYS = ("user.id", "enduser.id", "gen_ai.user", "user_id", "userId")
_SESSION_KEYS = ("session.id", "gen_ai.conversation.id", "conversation.id", "session_id", "sessionId")
_READ_AT_ONCE = 64


class Names(NamedTuple):
    """Whom and what a log record is about."""

    user_id: str | None
    session_id: str | None
    response_id: str | None


def unlisted_runs(store: Store) -> list[Ties]:
    journal, runs = store.journal, []
    logs_alone = journal.without_spans()
    for run_id in set(logs_alone) - {NO_RUN, *store.runs.ids(RunFilter(all=True, ids=logs_alone))}:
        run = Ties(run_id)
        for chunk in _chunks(journal, run_id, journal.chunk_ids(run_id)):
            for names in map(_names_in, _entries(chunk)):
                run.user_id, run.session_id = run.user_id or names.user_id, run.session_id or names.session_id
        runs.append(run)
    return runs


def erase_records(
    journal: Journal, chunk_ids: Collection[str], must_go: Callable[[Names], bool], beforehand: Callable[[], None]
) -> None:
    """From chunks of no run. One holds many people's records, so the rest of it is written again before it goes."""
    chunk_ids = list(chunk_ids)
    for start in range(0, len(chunk_ids), _READ_AT_ONCE):
        stale, rest = [], []
        for chunk in journal.chunks(NO_RUN, chunk_ids[start : start + _READ_AT_ONCE]):
            entries = _entries(chunk)
            kept = [entry for entry in entries if not must_go(_names_in(entry))]
            if len(kept) < len(entries):
                stale.append(chunk.id)
                rest += [replace(each, received_at=chunk.received_at) for each in cut(LOGS, {NO_RUN: kept})]
        if stale:
            beforehand()
            journal.append(rest)
            journal.erase_chunks(NO_RUN, stale)


def _chunks(journal: Journal, run_id: str, ids: list[str]) -> Iterator[Chunk]:
    for start in range(0, len(ids), _READ_AT_ONCE):
        yield from journal.chunks(run_id, ids[start : start + _READ_AT_ONCE])


def _entries(chunk: Chunk) -> list[Entry]:
    try:
        groups = open_chunk(chunk) if chunk.signal == "logs" else ()
        return [Entry(resource, scope, item) for resource, scope, items in groups for item in items]
    except (ZstdError, DecodeError):
        return []  # Nobody can read it any more.


def _names_in(entry: Entry) -> Names:
    event = otlp_values.to_event(entry.item)
    fields = otlp_values.attributes(entry.resource.resource.attributes) | mapping(event.body) | event.attributes
    user_id, session_id = text(first(fields, *_USER_KEYS)), text(first(fields, *_SESSION_KEYS))
    return Names(user_id, session_id, text(fields.get("gen_ai.response.id")))
