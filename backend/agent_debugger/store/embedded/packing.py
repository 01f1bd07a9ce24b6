"""Compaction: compresses a quiet run's small chunks together, as if they had come in one request.

Each chunk keeps its row, its id and its place, and only points into the pack. So steps still find their spans, a resent
request is still known, and nothing has to be indexed again.
"""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import zstandard

from agent_debugger.model.ids import NO_RUN
from agent_debugger.store.embedded.chunks import PACK, content_of
from agent_debugger.store.embedded.disk import pause
from agent_debugger.store.embedded.record import IN_LIST, Record

# A pack of this size is packed again, with what has come since.
SMALL_BYTES = 1 << 20

# The index totals_to_pack has the same figure. A run in two chunks was only cut by the end of a batch.
_FEWEST_LOOSE = 3
_PACK_BYTES = 4 << 20
_RUNS_AT_ONCE = 200
_PARAMETERS = zstandard.ZstdCompressionParameters.from_level(6, window_log=22, write_checksum=True)
_INSERT = """INSERT INTO chunks (rowid, run_id, id, signal, received_at, spans, raw_size, data, pack, start)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""


class _Row(NamedTuple):
    rowid: int
    id: str
    signal: str
    received_at: int
    spans: int
    raw_size: int
    size: int
    pack: str | None
    start: int | None


class _Piece(NamedTuple):
    """A loose chunk, or a small pack."""

    id: str
    raw: bytes


def pack_quiet_runs(record: Record, quiet_since: int, stopping: threading.Event) -> int:
    """Some of them, so that a purge need not wait for a whole store. Gives how many."""
    query = f"SELECT run_id, loose FROM totals WHERE loose >= {_FEWEST_LOOSE} AND stored_at <= ? LIMIT {_RUNS_AT_ONCE}"
    with record.reading() as reader:
        runs = reader.execute(query, (quiet_since,)).fetchall()
    for run_id, loose in runs:
        if run_id != NO_RUN:  # Logs that have no run are erased chunk by chunk.
            for pieces in _groups(record, run_id):
                pause(stopping, 0)
                _pack(record, run_id, pieces)
        with record.writing() as writer:
            writer.execute("UPDATE totals SET loose = max(0, loose - ?) WHERE run_id = ?", (loose, run_id))
    return len(runs)


def _groups(record: Record, run_id: str) -> Iterator[list[_Piece]]:
    with record.reading() as reader:
        query = "SELECT id, raw_size FROM chunks WHERE run_id = ? AND pack IS NULL AND raw_size <= ? ORDER BY rowid"
        small = reader.execute(query, (run_id, SMALL_BYTES)).fetchall()
    group: list[_Piece] = []
    size = 0
    for row_id, raw_size in small:
        if size + raw_size > _PACK_BYTES:
            yield group
            group, size = [], 0
        with record.reading() as reader:
            raw = content_of(reader, run_id, row_id)
        if raw and len(raw) == raw_size:  # A damaged one stays as it is.
            group.append(_Piece(row_id, raw))
            size += raw_size
    if len(group) > 1:
        yield group


def _pack(record: Record, run_id: str, pieces: list[_Piece]) -> None:
    raw = b"".join(piece.raw for piece in pieces)
    data = zstandard.ZstdCompressor(compression_params=_PARAMETERS).compress(raw)
    pack_id = hashlib.sha256(data).hexdigest()[:12]
    ends = accumulate(len(piece.raw) for piece in pieces)
    starts = {piece.id: end - len(piece.raw) for piece, end in zip(pieces, ends, strict=True)}
    with record.writing() as writer:
        if not (rows := _rows_of(writer, run_id, pieces)):
            return
        # SQLite joins the pages that a deletion leaves nearly empty, but not those that an update does.
        writer.executemany("DELETE FROM chunks WHERE rowid = ?", [(row.rowid,) for row in rows])
        for row in (row for row in rows if row.signal != PACK):
            fields = row.rowid, run_id, row.id, row.signal, row.received_at, row.spans, row.raw_size
            writer.execute(_INSERT, (*fields, b"", pack_id, starts[row.pack or row.id] + (row.start or 0)))
        writer.execute(_INSERT, (None, run_id, pack_id, PACK, 0, 0, len(raw), data, None, None))
        saved = sum(row.size for row in rows) - len(data)
        writer.execute("UPDATE totals SET size = size - ? WHERE run_id = ?", (saved, run_id))


def _rows_of(writer: sqlite3.Connection, run_id: str, pieces: list[_Piece]) -> list[_Row]:
    """With the chunks that point into them. None if the run was erased meanwhile."""
    ids = json.dumps([piece.id for piece in pieces])
    select = "SELECT rowid, id, signal, received_at, spans, raw_size, length(data), pack, start FROM chunks"
    rows = list(map(_Row._make, writer.execute(f"{select} WHERE run_id = ? AND id {IN_LIST}", (run_id, ids))))
    if len(rows) < len(pieces):
        return []
    if any(row.signal == PACK for row in rows):
        rows += map(_Row._make, writer.execute(f"{select} WHERE run_id = ? AND pack {IN_LIST}", (run_id, ids)))
    return rows
