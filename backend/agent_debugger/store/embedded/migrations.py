"""The format version of the data directory, and the steps from each version to the next.

The version is record.sqlite's `user_version`, so a step and its new version commit together. Derived files need
no steps: they carry their own layout number and are rebuilt when it changes.
"""

import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path

from agent_debugger.model.errors import CannotStart

Migration = Callable[[sqlite3.Connection], None]

_SQLITE_MAGIC = b"SQLite format 3\0"
_USER_VERSION = slice(60, 64)


def _create(record: sqlite3.Connection) -> None:
    record.execute("""
        CREATE TABLE chunks (
            run_id TEXT NOT NULL,
            id TEXT NOT NULL,
            signal TEXT NOT NULL,
            received_at INTEGER NOT NULL,
            spans INTEGER NOT NULL,
            raw_size INTEGER NOT NULL,
            data BLOB NOT NULL,
            UNIQUE (run_id, id)
        )""")
    record.execute("""
        CREATE TABLE totals (
            run_id TEXT PRIMARY KEY,
            spans INTEGER NOT NULL,
            raw_size INTEGER NOT NULL,
            size INTEGER NOT NULL,
            received_at INTEGER NOT NULL
        ) WITHOUT ROWID""")
    record.execute("""
        CREATE TABLE pending (
            ticket INTEGER PRIMARY KEY AUTOINCREMENT,
            run_id TEXT NOT NULL,
            chunk_id TEXT,
            spans INTEGER NOT NULL,
            raw_size INTEGER NOT NULL,
            queued_at INTEGER NOT NULL,
            background INTEGER NOT NULL
        )""")
    record.execute("CREATE INDEX pending_by_run ON pending (run_id)")
    record.execute("CREATE INDEX pending_in_order ON pending (background, ticket)")
    record.execute("CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID")


def _add_annotations_and_narrations(record: sqlite3.Connection) -> None:
    record.execute("""
        CREATE TABLE annotations (
            number INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            run_id TEXT,
            session_id TEXT,
            step_id TEXT,
            reply_to TEXT,
            kind TEXT NOT NULL,
            author TEXT,
            resolved INTEGER NOT NULL,
            created_at INTEGER NOT NULL,
            updated_at INTEGER NOT NULL,
            words TEXT NOT NULL,
            body TEXT NOT NULL
        )""")
    record.execute("CREATE INDEX annotations_by_run ON annotations (run_id)")
    record.execute("CREATE INDEX annotations_by_session ON annotations (hex(session_id))")
    record.execute("CREATE INDEX annotations_by_step ON annotations (step_id)")
    record.execute("CREATE INDEX annotations_by_thread ON annotations (reply_to)")
    record.execute("CREATE INDEX annotations_in_order ON annotations (created_at, id)")
    record.execute("""
        CREATE TABLE annotation_words (
            word TEXT NOT NULL,
            number INTEGER NOT NULL REFERENCES annotations ON DELETE CASCADE,
            PRIMARY KEY (word, number)
        ) WITHOUT ROWID""")
    record.execute("CREATE INDEX words_by_annotation ON annotation_words (number)")
    record.execute("""
        CREATE TABLE narrations (
            run_id TEXT NOT NULL,
            key TEXT NOT NULL,
            sentence TEXT NOT NULL,
            PRIMARY KEY (run_id, key)
        ) WITHOUT ROWID""")


def _add_forks(record: sqlite3.Connection) -> None:
    record.execute("""
        CREATE TABLE forks (
            id TEXT PRIMARY KEY,
            run_id TEXT NOT NULL,
            created_at INTEGER NOT NULL,
            is_running INTEGER NOT NULL,
            body BLOB NOT NULL,
            resumption BLOB
        )""")
    record.execute("CREATE INDEX forks_by_run ON forks (run_id, created_at)")
    record.execute("CREATE INDEX running_forks ON forks (is_running) WHERE is_running")


def _add_audit(record: sqlite3.Connection) -> None:
    record.execute("""
        CREATE TABLE audit (
            at INTEGER NOT NULL,
            id TEXT NOT NULL,
            actor TEXT,
            action TEXT NOT NULL,
            is_refused INTEGER NOT NULL,
            subject TEXT NOT NULL,
            body TEXT NOT NULL,
            PRIMARY KEY (at, id)
        ) WITHOUT ROWID""")


def _add_tombstones_and_times_of_storing(record: sqlite3.Connection) -> None:
    record.execute("CREATE TABLE tombstones (run_id TEXT PRIMARY KEY, until INTEGER NOT NULL) WITHOUT ROWID")
    record.execute("ALTER TABLE totals ADD COLUMN stored_at INTEGER NOT NULL DEFAULT 0")
    record.execute("UPDATE totals SET stored_at = received_at")


def _add_packs(record: sqlite3.Connection) -> None:
    record.execute("ALTER TABLE chunks ADD COLUMN pack TEXT")
    record.execute("ALTER TABLE chunks ADD COLUMN start INTEGER")
    record.execute("ALTER TABLE totals ADD COLUMN loose INTEGER NOT NULL DEFAULT 0")
    record.execute("UPDATE totals SET loose = (SELECT count(*) FROM chunks WHERE run_id = totals.run_id)")
    record.execute("CREATE INDEX totals_to_pack ON totals (stored_at) WHERE loose >= 3")


# Step n takes format n to format n + 1. A step that was released never changes.
MIGRATIONS: Sequence[Migration] = (
    _create,
    _add_annotations_and_narrations,
    _add_forks,
    _add_audit,
    _add_tombstones_and_times_of_storing,
    _add_packs,
)


def refuse_newer_format(path: Path) -> None:
    """Reads the file's header by hand, since opening it with SQLite would write beside it."""
    if path.exists():
        with path.open("rb") as file:
            header = file.read(_USER_VERSION.stop)
        if header.startswith(_SQLITE_MAGIC):
            _check(int.from_bytes(header[_USER_VERSION], "big"), len(MIGRATIONS), path.parent)


def migrate(record: sqlite3.Connection, directory: Path, migrations: Sequence[Migration] = MIGRATIONS) -> None:
    (found,) = record.execute("PRAGMA user_version").fetchone()
    _check(found, len(migrations), directory)
    for version, step in enumerate(migrations[found:], start=found + 1):
        with record:
            record.execute("BEGIN IMMEDIATE")
            step(record)
            record.execute(f"PRAGMA user_version = {version}")
        record.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # Puts the new version where an older release looks.


def _check(found: int, known: int, directory: Path) -> None:
    if found > known:
        raise CannotStart(
            f"{directory} is in data format {found}, from a newer agent-debugger; this one reads up to {known}. "
            "Nothing was changed. Upgrade agent-debugger, or set AGENT_DATA_DIR to another directory."
        )
