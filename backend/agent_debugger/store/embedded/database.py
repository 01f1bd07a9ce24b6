"""The connection to runs.duckdb."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from agent_debugger.model.errors import Unavailable
from agent_debugger.store.embedded import disk

log = logging.getLogger(__name__)

_STORAGE_VERSION = "v1.4.0"
_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "storage_compatibility_version": _STORAGE_VERSION,
    "memory_limit": "256MB",
}
# These are faults of a query, and say nothing of the file.
_QUERY_ERRORS = (duckdb.ProgrammingError, duckdb.DataError)
# New queries wait for as long as the file waits for those that are under way.
_SWAP_PATIENCE_SECONDS = 10.0


class Database:
    """After a failed checkpoint, as on a full disk, the next use opens the file again. A damaged one starts anew."""

    def __init__(self, path: Path, schema: str, on_loss: Callable[[], None]) -> None:
        self._path = path
        self._schema = schema
        self._on_loss = on_loss
        self._changed = threading.Condition()
        self._users = 0
        self._disabled = self._damaged = self._swapping = False
        self._successor = path.with_name(f"{path.name}.new")
        self.drop_successor()
        self._connection = self._connect()

    @contextmanager
    def cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with self._in_use(), self._connection.cursor() as cursor:
                yield cursor
        except _QUERY_ERRORS:
            raise
        except (duckdb.Error, OSError) as error:
            message = disk.describe_failure("use", self._path, error)
            raise Unavailable(disk.describe_damage(self._path) if disk.is_damage(error) else message) from error

    @contextmanager
    def beside_successor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A cursor to which the file that is to replace this one is `successor`."""
        quoted = str(self._successor.absolute()).replace("'", "''")
        with self.cursor() as cursor:
            cursor.execute(f"ATTACH '{quoted}' AS successor (TYPE duckdb, STORAGE_VERSION '{_STORAGE_VERSION}')")
            try:
                yield cursor
                cursor.execute("CHECKPOINT successor")
            finally:
                cursor.execute("DETACH successor")

    def swap_in_successor(self) -> None:
        """Nothing may have been written since it was last brought up to date."""
        with self._changed:
            self._swapping = True
            try:
                if not self._changed.wait_for(lambda: not self._users, _SWAP_PATIENCE_SECONDS):
                    raise Unavailable(f"{self._path} is held by a long query. It is rewritten at the next try.")
                self._disabled = True  # The next use opens whichever file is there.
                self._connection.close()
                # Closing empties the log, and the new file must never meet the old one's.
                if self._path.with_name(f"{self._path.name}.wal").exists():
                    raise OSError("its log could not be written back")
                disk.remove(self._path.with_name(f"{self._path.name}.tmp"))
                disk.replace_durably(self._successor, self._path)
            except (duckdb.Error, OSError) as error:
                raise Unavailable(disk.describe_failure("rewrite", self._path, error)) from error
            finally:
                self._swapping = False
                self._changed.notify_all()

    def rows_at_start(self, table: str) -> int:
        """From the catalogue, so it reads none of the table's blocks."""
        query = "SELECT estimated_size FROM duckdb_tables() WHERE table_name = ?"
        return int(self._connection.execute(query, [table]).fetchall()[0][0])

    def drop_successor(self) -> None:
        disk.remove(self._successor)

    def close(self) -> None:
        self._connection.close()

    def _connect(self) -> duckdb.DuckDBPyConnection:
        connection = duckdb.connect(self._path, config=_CONFIG)
        try:
            connection.execute(self._schema)
        except duckdb.Error:
            connection.close()
            raise
        return connection

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not (self._swapping or (self._disabled and self._users)))
            if self._disabled:
                self._reopen()
            self._users += 1
        try:
            yield
        except duckdb.Error as error:
            if not isinstance(error, _QUERY_ERRORS):
                self._damaged |= disk.is_damage(error)
                self._disabled |= self._damaged or isinstance(error, duckdb.FatalException)
            raise
        finally:
            with self._changed:
                self._users -= 1
                self._changed.notify_all()
                if self._damaged and not self._users:
                    self._reopen()

    def _reopen(self) -> None:
        self._connection.close()
        if self._damaged:
            log.warning("%s is damaged; rebuilding it from the record.", self._path)
            self._on_loss()
            disk.remove(self._path)
        self._damaged = False
        self._connection = self._connect()
        self._disabled = False
