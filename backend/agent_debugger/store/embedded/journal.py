"""The journal and the settings, in SQLite."""

import json
import sqlite3
import time
from collections.abc import Collection, Sequence

from agent_debugger.store.embedded.chunks import SqliteChunks
from agent_debugger.store.embedded.packing import SMALL_BYTES
from agent_debugger.store.embedded.record import IN_LIST, Record
from agent_debugger.store.protocols import Backlog, Chunk, Holding, Pending

_QUEUE = "INSERT INTO pending (run_id, chunk_id, spans, raw_size, queued_at, background)"
_NOT_AMONG = "ticket NOT IN (SELECT value FROM json_each(:but))"
_OF_RUNS = "INDEXED BY pending_by_run WHERE run_id IN (SELECT value FROM json_each(:run_ids)) AND"
_APPEND = "INSERT OR IGNORE INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL)"
_ADD_UP = """INSERT INTO totals VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (run_id) DO UPDATE SET
    spans = spans + ?2, raw_size = raw_size + ?3, size = size + ?4, received_at = ?5, stored_at = ?6, loose = loose + ?7
"""


class SqliteJournal(SqliteChunks):
    def __init__(self, record: Record) -> None:
        super().__init__(record)
        self._record = record

    def append(self, chunks: Sequence[Chunk]) -> None:
        now = time.time_ns()
        with self._record.writing() as record:
            barred = _barred(record, {chunk.run_id for chunk in chunks})
            for chunk in (chunk for chunk in chunks if chunk.run_id not in barred):
                row = (chunk.run_id, chunk.id, chunk.signal, chunk.received_at, chunk.spans, chunk.raw_size, chunk.data)
                if not record.execute(_APPEND, row).rowcount:
                    continue
                work = (chunk.run_id, chunk.id, chunk.spans, chunk.raw_size, now)
                record.execute(f"{_QUEUE} VALUES (?, ?, ?, ?, ?, 0)", work)
                sums = chunk.spans, chunk.raw_size, len(chunk.data)
                record.execute(_ADD_UP, (chunk.run_id, *sums, chunk.received_at, now, chunk.raw_size <= SMALL_BYTES))

    def pending(
        self, limit: int, run_id: str | None = None, but: Collection[str] = (), own: bool = False
    ) -> list[Pending]:
        return self._pending(None if run_id is None else [run_id], but, limit)

    def pending_of(self, run_ids: Collection[str], but: Collection[str] = ()) -> list[Pending]:
        return self._pending(list(run_ids), but, -1) if run_ids else []

    def background_count(self) -> int:
        with self._record.reading() as record:
            return int(record.execute("SELECT count(*) FROM pending WHERE background = 1").fetchone()[0])

    def backlog(self, but: Collection[str] = (), own: bool = False) -> Backlog:
        query = f"SELECT sum(spans), sum(raw_size), min(queued_at) FROM pending WHERE background = 0 AND {_NOT_AMONG}"
        with self._record.reading() as record:
            spans, raw_size, oldest = record.execute(query, {"but": _as_list(but)}).fetchone()
        return Backlog(spans or 0, raw_size or 0, oldest)

    def done(self, tickets: Collection[str]) -> None:
        with self._record.writing() as record:
            record.execute(f"DELETE FROM pending WHERE ticket {IN_LIST}", (_as_list(tickets),))

    def requeue(self) -> None:
        with self._record.writing() as record:
            record.execute("DELETE FROM pending WHERE background")
            newest_first = "SELECT run_id, NULL, spans, raw_size, ?, 1 FROM totals ORDER BY received_at DESC"
            record.execute(f"{_QUEUE} {newest_first}", (time.time_ns(),))

    def requeue_run(self, run_id: str) -> str:
        with self._record.writing() as record:
            return str(record.execute(f"{_QUEUE} VALUES (?, NULL, 0, 0, ?, 1)", (run_id, time.time_ns())).lastrowid)

    def span_counts(self, run_ids: Collection[str]) -> dict[str, int]:
        with self._record.reading() as record:
            query = f"SELECT run_id, spans FROM totals WHERE run_id {IN_LIST}"
            return dict(record.execute(query, (json.dumps(list(run_ids)),)).fetchall())

    def sizes(self) -> dict[str, int]:
        with self._record.reading() as record:
            return dict(record.execute("SELECT run_id, size FROM totals").fetchall())

    def stored_before(self, moment: int) -> list[str]:
        with self._record.reading() as record:
            return [run_id for (run_id,) in record.execute("SELECT run_id FROM totals WHERE stored_at < ?", (moment,))]

    def without_spans(self) -> list[str]:
        with self._record.reading() as record:
            return [run_id for (run_id,) in record.execute("SELECT run_id FROM totals WHERE spans = 0")]

    def holdings(self, run_ids: Collection[str] | None = None) -> dict[str, Holding]:
        condition, values = ("", ()) if run_ids is None else (f"WHERE run_id {IN_LIST}", (json.dumps(list(run_ids)),))
        with self._record.reading() as record:
            rows = record.execute(f"SELECT run_id, size, stored_at FROM totals {condition}", values).fetchall()
        return {run_id: Holding(*rest) for run_id, *rest in rows}

    def chunk_holdings(self, run_id: str) -> dict[str, Holding]:
        with self._record.reading() as record:
            query = "SELECT id, length(data), received_at FROM chunks WHERE run_id = ?"
            return {chunk_id: Holding(*rest) for chunk_id, *rest in record.execute(query, (run_id,))}

    def erase(self, run_ids: Collection[str]) -> None:
        listed = json.dumps(list(run_ids))
        with self._record.writing() as record:
            for table in ("chunks", "totals", "pending"):
                record.execute(f"DELETE FROM {table} WHERE run_id {IN_LIST}", (listed,))
            record.execute(f"{_QUEUE} SELECT value, NULL, 0, 0, ?, 0 FROM json_each(?)", (time.time_ns(), listed))

    def erase_chunks(self, run_id: str, ids: Collection[str]) -> None:
        chosen, values = f"FROM chunks WHERE run_id = ? AND id {IN_LIST}", (run_id, json.dumps(list(ids)))
        with self._record.writing() as record:
            sums = record.execute(f"SELECT total(spans), total(raw_size), total(length(data)) {chosen}", values)
            record.execute(
                "UPDATE totals SET spans = spans - ?, raw_size = raw_size - ?, size = size - ? WHERE run_id = ?",
                (*map(int, sums.fetchone()), run_id),
            )
            record.execute("DELETE FROM totals WHERE run_id = ? AND size = 0", (run_id,))
            record.execute(f"{_QUEUE} SELECT run_id, id, 0, 0, ?, 0 {chosen}", (time.time_ns(), *values))
            record.execute(f"DELETE {chosen}", values)

    def bar(self, run_ids: Collection[str], until: int) -> None:
        with self._record.writing() as record:
            record.execute("DELETE FROM tombstones WHERE until <= ?", (time.time_ns(),))
            record.executemany("INSERT OR REPLACE INTO tombstones VALUES (?, ?)", [(each, until) for each in run_ids])

    def barred(self, run_ids: Collection[str]) -> set[str]:
        with self._record.reading() as record:
            return _barred(record, run_ids)

    def admit(self, run_ids: Collection[str]) -> None:
        if barred := self.barred(run_ids):
            with self._record.writing() as record:
                record.execute(f"DELETE FROM tombstones WHERE run_id {IN_LIST}", (json.dumps(list(barred)),))

    def bars(self) -> dict[str, int]:
        """Until when each run is barred."""
        with self._record.reading() as record:
            return dict(record.execute("SELECT run_id, until FROM tombstones WHERE until > ?", (time.time_ns(),)))

    def _pending(self, run_ids: list[str] | None, but: Collection[str], limit: int) -> list[Pending]:
        with self._record.reading() as record:
            rows = record.execute(
                f"""SELECT ticket, run_id, chunk_id, spans, raw_size FROM pending {_OF_RUNS if run_ids else "WHERE"}
                {_NOT_AMONG} ORDER BY background, ticket LIMIT :limit""",
                {"run_ids": json.dumps(run_ids), "limit": limit, "but": _as_list(but)},
            ).fetchall()
        return [Pending(str(ticket), *rest) for ticket, *rest in rows]


def _as_list(tickets: Collection[str]) -> str:
    return f"[{','.join(tickets)}]"


def _barred(record: sqlite3.Connection, run_ids: Collection[str]) -> set[str]:
    query = f"SELECT run_id FROM tombstones WHERE run_id {IN_LIST} AND until > ?"
    return {run_id for (run_id,) in record.execute(query, (json.dumps(list(run_ids)), time.time_ns()))}


class SqliteSettings:
    def __init__(self, record: Record) -> None:
        self._record = record

    def read(self) -> dict[str, str]:
        with self._record.reading() as record:
            return dict(record.execute("SELECT key, value FROM settings").fetchall())

    def write(self, changes: dict[str, str | None]) -> None:
        with self._record.writing() as record:
            for key, value in changes.items():
                if value is None:
                    record.execute("DELETE FROM settings WHERE key = ?", (key,))
                else:
                    record.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (key, value))

    def rewrite(self, changes: dict[str, str | None]) -> None:
        with self._record.writing() as record:
            values = dict(record.execute("SELECT key, value FROM settings").fetchall()) | changes
            # Emptying the table zeroes its pages whole, with any stale copy that moving a row had left.
            record.execute("DELETE FROM settings")
            kept = [(key, value) for key, value in values.items() if value is not None]
            record.executemany("INSERT INTO settings VALUES (?, ?)", kept)
        with self._record.reading() as record:
            record.execute("PRAGMA wal_checkpoint(TRUNCATE)")
