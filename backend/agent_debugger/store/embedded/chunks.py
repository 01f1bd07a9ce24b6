"""Reads chunks out of the record, whether or not they have been packed."""

import json
import sqlite3
import threading
from collections.abc import Collection, Mapping
from pathlib import Path

import zstandard
from cachetools import LRUCache

from agent_debugger.store.embedded.record import IN_LIST, Readers
from agent_debugger.store.protocols import Chunk

# The `signal` of a row that is no chunk, but holds the content of several.
PACK = "pack"

_OPEN_PACK_BYTES = 16 << 20
# Not ordered here, since SQLite would copy the data to sort it.
_WANTED = """SELECT chunks.rowid, pack, start, chunks.id, run_id, signal, received_at, spans, raw_size, data
    FROM json_each(?) AS runs CROSS JOIN json_each(runs.value) AS ids CROSS JOIN chunks
    WHERE run_id = runs.key AND chunks.id = ids.value AND signal != ?"""


class SqliteChunks:
    def __init__(self, readers: Readers) -> None:
        self._readers = readers
        # A pack is named by its content, so one that is kept here is never out of date.
        self._open_packs: LRUCache[tuple[str, str], bytes] = LRUCache(_OPEN_PACK_BYTES, len)
        self._open_packs_lock = threading.Lock()

    def chunk_ids(self, run_id: str) -> list[str]:
        return self.chunk_ids_of([run_id]).get(run_id, [])

    def chunks(self, run_id: str, ids: Collection[str]) -> list[Chunk]:
        return self.chunks_of({run_id: ids})

    def chunk_ids_of(self, run_ids: Collection[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        query = f"SELECT run_id, id FROM chunks WHERE run_id {IN_LIST} AND signal != ? ORDER BY rowid"
        with self._readers.reading() as record:
            for run_id, chunk_id in record.execute(query, (json.dumps(list(run_ids)), PACK)).fetchall():
                found.setdefault(run_id, []).append(chunk_id)
        return found

    def chunks_of(self, ids: Mapping[str, Collection[str]]) -> list[Chunk]:
        wanted = json.dumps({run_id: list(set(each)) for run_id, each in ids.items()})
        with self._readers.reading() as record, record:
            record.execute("BEGIN")  # Or a pack could be replaced between the two reads.
            chunks, compressor = [], None
            for _, pack, start, *fields in sorted(record.execute(_WANTED, (wanted, PACK))):
                chunks.append(chunk := Chunk(*fields))
                if pack and (raw := self._opened(record, chunk.run_id, pack)[start : start + chunk.raw_size]):
                    compressor = compressor or zstandard.ZstdCompressor(level=1, write_checksum=True)
                    chunk.data = compressor.compress(raw)
        return chunks

    def close(self) -> None:
        self._readers.close()

    def _opened(self, record: sqlite3.Connection, run_id: str, pack: str) -> bytes:
        """Empty for a damaged one, whose chunks then read as damaged too."""
        with self._open_packs_lock:
            if raw := self._open_packs.get((run_id, pack)):
                return raw
        raw = content_of(record, run_id, pack)
        with self._open_packs_lock:
            self._open_packs[run_id, pack] = raw
        return raw


def content_of(record: sqlite3.Connection, run_id: str, row_id: str) -> bytes:
    """Of a pack or a loose chunk. Empty if it is gone or damaged."""
    rows = record.execute("SELECT data FROM chunks WHERE run_id = ? AND id = ?", (run_id, row_id)).fetchall()
    try:
        return zstandard.decompress(rows[0][0]) if rows else b""
    except zstandard.ZstdError:
        return b""


def open_chunks(record: Path) -> SqliteChunks:
    """For another process than the store's."""
    return SqliteChunks(Readers(record))
