"""The connection to record.sqlite, the one file that cannot be rebuilt."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue

from agent_debugger.model.errors import Unavailable
from agent_debugger.store.embedded.disk import describe_failure
from agent_debugger.store.embedded.migrations import migrate

# Takes a JSON array, which may be longer than SQLite's limit on parameters.
IN_LIST = "IN (SELECT value FROM json_each(?))"


class Readers:
    """As many as are wanted, in any process."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._readers: SimpleQueue[sqlite3.Connection] = SimpleQueue()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._translating("read from"):
            try:
                reader = self._readers.get_nowait()
            except Empty:
                reader = self._connect()
            try:
                yield reader
            finally:
                self._readers.put(reader)

    def close(self) -> None:
        while not self._readers.empty():
            self._readers.get().close()

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)

    @contextmanager
    def _translating(self, action: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise Unavailable(describe_failure(action, self._path, error)) from error


class Record(Readers):
    """With the one writer. In WAL mode it and the readers do not wait for each other."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._lock = threading.Lock()
        self._writer = self._connect()
        try:
            self._writer.execute("PRAGMA auto_vacuum = INCREMENTAL")
            self._writer.execute("PRAGMA journal_mode = WAL")
            self._writer.execute("PRAGMA synchronous = FULL")
            self._writer.execute("PRAGMA fullfsync = ON")  # On macOS a plain fsync stops at the drive's cache.
            self._writer.execute("PRAGMA secure_delete = ON")
            self._writer.execute("PRAGMA journal_size_limit = 16777216")
            self._writer.execute("PRAGMA foreign_keys = ON")
            migrate(self._writer, path.parent)
        except BaseException:
            self._writer.close()
            raise

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that is on disk when the block ends."""
        with self._lock, self._translating("write to"), self._writer:
            self._writer.execute("BEGIN IMMEDIATE")
            yield self._writer

    @contextmanager
    def alone(self) -> Iterator[sqlite3.Connection]:
        """The writer, for what cannot be done within a transaction."""
        with self._lock, self._translating("write to"):
            yield self._writer

    def close(self) -> None:
        super().close()
        with self._lock:
            self._writer.close()
