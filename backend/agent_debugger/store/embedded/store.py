"""Opens a data directory."""

import logging
import os
import shutil
import sqlite3
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import duckdb
from filelock import FileLock, Timeout

from agent_debugger.model.errors import CannotStart, DirectoryInUse, Unavailable
from agent_debugger.model.runs import RunFilter
from agent_debugger.store.embedded import scrubbing
from agent_debugger.store.embedded.alone import Alone
from agent_debugger.store.embedded.analytics import DuckdbAnalytics
from agent_debugger.store.embedded.annotations import SqliteAnnotations
from agent_debugger.store.embedded.audit import SqliteAudit
from agent_debugger.store.embedded.chunks import open_chunks
from agent_debugger.store.embedded.disk import describe_failure, is_damage, is_disk_full, remove
from agent_debugger.store.embedded.forks import SqliteForks
from agent_debugger.store.embedded.journal import SqliteJournal, SqliteSettings
from agent_debugger.store.embedded.migrations import refuse_newer_format
from agent_debugger.store.embedded.narrations import SqliteNarrations
from agent_debugger.store.embedded.packing import pack_quiet_runs
from agent_debugger.store.embedded.record import Record
from agent_debugger.store.embedded.runs import DuckdbRuns
from agent_debugger.store.embedded.search import TantivySearch
from agent_debugger.store.embedded.snapshots import remove_unfinished_snapshots, take_snapshot
from agent_debugger.store.protocols import Chunks, Snapshot

log = logging.getLogger(__name__)

# Raise this when a derived file's columns or fields change: it is then thrown away and rebuilt.
DERIVED_LAYOUT = "9"

Derived = TypeVar("Derived")


class EmbeddedStore:
    def __init__(self, directory: Path) -> None:
        """Raises CannotStart."""
        self._directory = directory
        self.peers = Alone()
        with ExitStack() as opened:
            try:
                self._open(directory, opened)
            except Timeout:
                raise DirectoryInUse(
                    f"Another agent-debugger is using {directory}. Stop it, or set AGENT_DATA_DIR to another directory."
                ) from None
            except Unavailable as error:
                raise CannotStart(str(error)) from error
            except (OSError, ValueError, sqlite3.OperationalError, duckdb.Error) as error:
                raise CannotStart(describe_failure("write to", directory, error)) from error
            except sqlite3.DatabaseError as error:
                raise CannotStart(f"{directory / 'record.sqlite'} is damaged ({error}). Restore a backup.") from error
            self._opened = opened.pop_all()

    def snapshot(self) -> Snapshot:
        return take_snapshot(self._directory)

    def disk_space(self) -> tuple[int, int]:
        used = 0
        for pattern in ("record.sqlite*", "runs.duckdb*", "search/*"):
            for file in self._directory.glob(pattern):
                with suppress(FileNotFoundError):  # Merged away meanwhile.
                    used += file.stat().st_size
        return used, shutil.disk_usage(self._directory).free

    def record_bytes(self) -> tuple[int, int]:
        sizes = self.journal.sizes()
        return sum(sizes.values()), sum(sizes.get(run_id, 0) for run_id in self.runs.ids(RunFilter()))

    def chunk_opener(self) -> Callable[[], Chunks]:
        return partial(open_chunks, self._directory / "record.sqlite")

    def compact(self, quiet_since: int, stopping: threading.Event) -> bool:
        if packed := pack_quiet_runs(self._record, quiet_since, stopping):
            scrubbing.hand_back_free_pages(self._record, stopping)
        return bool(packed)

    def shrink(self, stopping: threading.Event) -> None:
        scrubbing.shrink(self._record, stopping)  # First, since the others need room for a moment.
        self.runs.rewrite()
        self.search.purge(stopping)

    def purge(self, stopping: threading.Event) -> None:
        scrubbing.scrub(self._record, stopping)
        self.shrink(stopping)

    def close(self) -> None:
        self._opened.close()

    def _open(self, directory: Path, opened: ExitStack) -> None:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        refuse_newer_format(directory / "record.sqlite")
        _refuse_foreign_files(directory)
        opened.enter_context(FileLock(directory / "lock", timeout=0, thread_local=False))
        remove_unfinished_snapshots(directory)
        _refuse_read_only(directory / "record.sqlite")
        record = self._record = Record(directory / "record.sqlite")
        opened.callback(record.close)
        self.journal, self.settings = SqliteJournal(record), SqliteSettings(record)
        self.forks, self.audit = SqliteForks(record), SqliteAudit(record)
        self.annotations, self.narrations = SqliteAnnotations(record), SqliteNarrations(record)

        outdated = self.settings.read().get("derived_layout") != DERIVED_LAYOUT
        self.runs = self._open_derived(DuckdbRuns, directory / "runs.duckdb", outdated)
        opened.callback(self.runs.close)
        self.analytics = DuckdbAnalytics(self.runs.database, self.annotations.scores)
        self.search = self._open_derived(partial(TantivySearch, ids_of=self.runs.ids), directory / "search", outdated)
        opened.callback(self.search.close)
        if outdated:
            self.settings.write({"derived_layout": DERIVED_LAYOUT})

    def _open_derived(
        self, engine: Callable[[Path, Callable[[], None]], Derived], path: Path, outdated: bool
    ) -> Derived:
        if not outdated and (path / "meta.json" if path.is_dir() else path).exists():
            try:
                return engine(path, self.journal.requeue)
            except BaseException as error:
                if not isinstance(error, ValueError | duckdb.Error) and not is_damage(error):
                    raise
                if is_disk_full(path, error) or _is_not_damage(error):
                    raise
                log.warning("%s is damaged; rebuilding it from the record.", path)
        # The work is queued first, so that a crash here cannot leave an empty file that looks finished.
        self.journal.requeue()
        remove(path)
        return engine(path, self.journal.requeue)


def _refuse_foreign_files(directory: Path) -> None:
    """Derived files get deleted and rebuilt, which must never happen to someone else's files of the same name."""
    taken = [name for name in ("runs.duckdb", "search") if (directory / name).exists()]
    if taken and not (directory / "record.sqlite").exists():
        raise CannotStart(
            f"{directory} holds {' and '.join(taken)} but no record.sqlite. "
            "Restore that file, or set AGENT_DATA_DIR to an empty directory."
        )


def _refuse_read_only(record: Path) -> None:
    """SQLite would make its side files read-only too, and they would still be so after the user's fix."""
    if record.exists() and not os.access(record, os.W_OK):
        raise CannotStart(f"Cannot write to {record}: it is read-only. Check its permissions, or set AGENT_DATA_DIR.")


def _is_not_damage(error: BaseException) -> bool:
    return any(words in str(error).lower() for words in ("permission denied", "read-only", "could not set lock"))
