"""What only the embedded engine has: a format version, and derived files beside the record."""

import sqlite3
from contextlib import closing

import pytest

from agent_debugger.model.errors import CannotStart
from agent_debugger.store.embedded.migrations import MIGRATIONS, migrate
from agent_debugger.store.embedded.store import EmbeddedStore
from agent_debugger.store.protocols import Chunk


@pytest.fixture
def record(tmp_path):
    with closing(EmbeddedStore(tmp_path)) as store:
        store.journal.append([Chunk("c", "a" * 32, "traces", 1, 1, 6, b"secret")])
    with closing(sqlite3.connect(tmp_path / "record.sqlite", isolation_level=None)) as connection:
        yield connection


def version(record):
    return record.execute("PRAGMA user_version").fetchone()[0]


def add_table(record):
    record.execute("CREATE TABLE added AS SELECT id FROM chunks")


def test_a_migration_runs_once_and_keeps_the_data(record, tmp_path):
    for _ in range(2):
        migrate(record, tmp_path, [*MIGRATIONS, add_table])
    assert version(record) == len(MIGRATIONS) + 1
    assert record.execute("SELECT id FROM added").fetchall() == [("c",)]


def test_a_migration_that_fails_leaves_the_version_before_it(record, tmp_path):
    def fail_midway(record):
        record.execute("DELETE FROM chunks")
        raise OSError

    with pytest.raises(OSError):
        migrate(record, tmp_path, [*MIGRATIONS, add_table, fail_midway])
    assert version(record) == len(MIGRATIONS) + 1
    assert record.execute("SELECT count(*) FROM chunks").fetchone() == (1,)


def test_a_newer_format_is_refused_untouched(record, tmp_path):
    migrate(record, tmp_path, [*MIGRATIONS, add_table])
    record.close()
    files = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    with pytest.raises(CannotStart, match="newer"):
        EmbeddedStore(tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()} == files


def test_someone_elses_folder_named_search_is_never_deleted(tmp_path):
    (tmp_path / "search").mkdir()
    (tmp_path / "search" / "notes.txt").write_text("mine")
    with pytest.raises(CannotStart, match="search"):
        EmbeddedStore(tmp_path)
    assert (tmp_path / "search" / "notes.txt").read_text() == "mine"


def test_an_erased_chunk_leaves_the_record(record, tmp_path):
    record.close()
    with closing(EmbeddedStore(tmp_path)) as store:
        store.journal.erase(["a" * 32])
    assert not any(b"secret" in file.read_bytes() for file in tmp_path.glob("record.sqlite*"))
