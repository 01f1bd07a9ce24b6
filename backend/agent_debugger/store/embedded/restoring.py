"""Makes a snapshot the record of a data directory."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from agent_debugger.model.errors import CannotStart, DirectoryInUse
from agent_debugger.store.embedded.audit import SqliteAudit
from agent_debugger.store.embedded.disk import describe_failure, remove
from agent_debugger.store.embedded.journal import SqliteSettings
from agent_debugger.store.embedded.migrations import MIGRATIONS
from agent_debugger.store.embedded.record import Record
from agent_debugger.store.embedded.snapshots import RECORD, damage_in
from agent_debugger.store.private_files import hand_to_owner_of_folder, put_in_place, write_private
from agent_debugger.store.protocols import Audit, Settings

# Named as a snapshot is, so that the next start clears away one that was cut off.
STAGING = ".snapshot-restored"


@contextmanager
def held(directory: Path) -> Iterator[None]:
    """Keeps servers and other commands out."""
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(directory / "lock", timeout=0).acquire()
    except Timeout:
        raise DirectoryInUse(f"Another agent-debugger is using {directory}. Stop it first.") from None
    except OSError as error:
        raise CannotStart(describe_failure("write to", directory, error)) from error
    with lock:
        hand_to_owner_of_folder(directory / "lock")
        yield


@contextmanager
def restoring(directory: Path, content: Iterable[bytes]) -> Iterator[tuple[Settings, Audit]]:
    """Gives the snapshot's own. Nothing in the directory, which must be `held`, changes until the block ends well."""
    staged = directory / STAGING / RECORD
    _refuse_foreign_search(directory)
    try:
        remove(staged.parent)
        staged.parent.mkdir(mode=0o700)
        write_private(staged, content)
        _check(staged)
        with closing(Record(staged)) as record:
            yield SqliteSettings(record), SqliteAudit(record)
        _clear_for_another_record(directory)
        put_in_place(staged, directory / RECORD)
        hand_to_owner_of_folder(directory / RECORD)
    except (OSError, sqlite3.Error) as error:
        raise CannotStart(describe_failure("write to", directory, error)) from error
    finally:
        with suppress(OSError):
            remove(staged.parent)


def _check(staged: Path) -> None:
    if damage := damage_in(staged):
        raise CannotStart(f"The record in the backup is damaged ({damage}). Use another backup.")
    with closing(sqlite3.connect(staged)) as record:
        (found,) = record.execute("PRAGMA user_version").fetchone()
    if found > len(MIGRATIONS):
        raise CannotStart(
            f"The backup is in data format {found}, from a newer agent-debugger; this one reads up to "
            f"{len(MIGRATIONS)}. Upgrade agent-debugger."
        )
    if found < 1:
        raise CannotStart("The backup holds no record of agent-debugger. Use another backup.")


def _refuse_foreign_search(directory: Path) -> None:
    search = directory / "search"
    if search.exists() and not (directory / RECORD).exists() and not (search / "meta.json").exists():
        raise CannotStart(f"{search} is not agent-debugger's, and would be lost. Move it, or choose another directory.")


def _clear_for_another_record(directory: Path) -> None:
    """In an order that leaves the old record whole, should this be cut off."""
    for derived in ("runs.duckdb", "runs.duckdb.new", "runs.duckdb.tmp", "search"):
        remove(directory / derived)
    if (directory / RECORD).exists():
        with suppress(sqlite3.Error), closing(sqlite3.connect(directory / RECORD)) as old:
            old.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for ending in ("-wal", "-shm", "-journal"):
        (directory / (RECORD + ending)).unlink(missing_ok=True)
