"""Rids record.sqlite of what was deleted from it, in short transactions and with no second file.

`secure_delete` overwrites a row where it lies. But when SQLite evens out its pages it leaves copies of the rows that it
moved in their unused middles: 4 of 4,000 deleted rows stayed readable so. Only a page that is freed is wiped whole.
"""

import sqlite3
import threading
from collections.abc import Iterator

from agent_debugger.model.errors import Unavailable
from agent_debugger.model.ids import NO_RUN
from agent_debugger.store.embedded.disk import pause
from agent_debugger.store.embedded.record import Record

# With a table come those that refer to it.
_WRITTEN_TABLES = (("annotations", "annotation_words"), ("narrations",), ("forks",), ("settings",))
_BATCH_BYTES = 8 << 20
_BATCH_PAGES = 2000
_LOG_TRIES = 100
# SQLite evens out three neighbouring pages at a time. A row that leaves these bytes of a page fills it.
_SPACERS = 3
_PAGE_OVERHEAD = 47


def scrub(record: Record, stopping: threading.Event) -> None:
    for tables in _WRITTEN_TABLES:
        pause(stopping)
        with record.writing() as writer:
            _make_anew(writer, tables)
    _move_chunks(record, stopping)


def shrink(record: Record, stopping: threading.Event) -> None:
    """Hands back the free pages, and empties the write-ahead log."""
    hand_back_free_pages(record, stopping)
    for _ in range(_LOG_TRIES):
        if _empty_log(record):
            return
        pause(stopping, 0.1)
    raise Unavailable("record.sqlite is held by a long read, such as a backup. Its log is emptied at the next try.")


def hand_back_free_pages(record: Record, stopping: threading.Event) -> None:
    with record.reading() as reader:
        (free_pages,) = reader.execute("PRAGMA freelist_count").fetchone()
    for _ in range(0, free_pages, _BATCH_PAGES):
        pause(stopping)
        with record.alone() as writer:
            writer.executescript(f"PRAGMA incremental_vacuum({_BATCH_PAGES})")


def _make_anew(writer: sqlite3.Connection, tables: tuple[str, ...]) -> None:
    query = "SELECT sql FROM sqlite_master WHERE tbl_name = ? AND sql IS NOT NULL ORDER BY type = 'index'"
    definitions = [sql for table in tables for (sql,) in writer.execute(query, (table,)).fetchall()]
    for table in reversed(tables):
        writer.execute(f"CREATE TEMP TABLE kept_{table} AS SELECT * FROM {table}")
        writer.execute(f"DROP TABLE {table}")
    for definition in definitions:
        writer.execute(definition)
    for table in tables:
        writer.execute(f"INSERT INTO {table} SELECT * FROM kept_{table}")
        writer.execute(f"DROP TABLE kept_{table}")


def _move_chunks(record: Record, stopping: threading.Event) -> None:
    """Each goes to the table's end, so that every old page is freed. Spacers keep old pages and new ones apart."""
    with record.writing() as writer:
        filling = writer.execute("PRAGMA page_size").fetchone()[0] - _PAGE_OVERHEAD
        writer.execute("DELETE FROM chunks WHERE run_id = ''")
        spacers = [(str(number), filling) for number in range(_SPACERS)]
        writer.executemany("INSERT INTO chunks VALUES ('', ?, '', 0, 0, 0, zeroblob(?), NULL, NULL)", spacers)
    try:
        for batch in _batches(record):
            pause(stopping)
            with record.writing() as writer:
                # A run moves at once, since the order of its rows is their order of arrival.
                rows = [row for place in batch for row in writer.execute(*place).fetchall()]
                writer.executemany(
                    "UPDATE chunks SET rowid = (SELECT max(rowid) + 1 FROM chunks) WHERE rowid = ?", rows
                )
    finally:
        with record.writing() as writer:
            writer.execute("DELETE FROM chunks WHERE run_id = ''")


def _batches(record: Record) -> Iterator[list[tuple[str, tuple[str, ...]]]]:
    """Of queries for rows. Logs that have no run have no order either, and may be too many to move at once."""
    with record.reading() as reader:
        runs = reader.execute("SELECT run_id, size FROM totals WHERE run_id != ? ORDER BY stored_at", (NO_RUN,))
        places: list[tuple[str, tuple[str, ...], int]] = [("", (run_id,), size) for run_id, size in runs]
        loose = reader.execute("SELECT id, length(data) FROM chunks WHERE run_id = ?", (NO_RUN,))
        places += [("AND id = ?", (NO_RUN, chunk_id), size) for chunk_id, size in loose]
    batch, total = [], 0
    for condition, values, size in places:
        batch.append((f"SELECT rowid FROM chunks WHERE run_id = ? {condition} ORDER BY rowid", values))
        total += size + 4096
        if total >= _BATCH_BYTES:
            yield batch
            batch, total = [], 0
    yield batch


def _empty_log(record: Record) -> bool:
    """Ingest waits for as long as this waits for readers."""
    with record.alone() as writer:
        (patience,) = writer.execute("PRAGMA busy_timeout").fetchone()
        writer.execute("PRAGMA busy_timeout = 100")
        try:
            return not writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            writer.execute(f"PRAGMA busy_timeout = {patience}")
