"""Reads record.sqlite from outside: beside a store that is writing, or with none open. It migrates nothing."""

import hashlib
import os
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from agent_debugger.model.errors import CannotStart, Conflict, Unavailable
from agent_debugger.model.ids import NO_RUN
from agent_debugger.store.embedded.disk import describe_failure
from agent_debugger.store.protocols import Snapshot

ENGINE = "embedded"
RECORD = "record.sqlite"

_UNFINISHED = ".snapshot-"
# Left free for what arrives meanwhile.
_SPARE_BYTES = 64 << 20

_one_at_a_time = threading.Lock()


def take_snapshot(directory: Path) -> Snapshot:
    """It is one read transaction, for which no writer waits. Free pages, and so deleted text, are not copied."""
    with _one_at_a_time, _reading(directory / RECORD) as record:
        remove_unfinished_snapshots(directory)
        room = _folder_with_room(directory, _bytes_in_use(record))
        with tempfile.TemporaryDirectory(prefix=_prefix_of(directory), dir=room, ignore_cleanup_errors=True) as folder:
            copy = Path(folder, RECORD)
            record.execute("VACUUM INTO ?", (str(copy),))
            if damage := damage_in(copy):
                raise Conflict(f"The copy of the record is damaged ({damage}). Run `agent-debugger doctor`.")
            with _reading(copy) as copied:
                query = "SELECT count(*), coalesce(sum(spans), 0) FROM totals WHERE run_id != ?"
                runs, spans = copied.execute(query, (NO_RUN,)).fetchone()
            return Snapshot(ENGINE, copy.open("rb"), runs, spans)


def require_record(directory: Path) -> None:
    """So that a mistyped directory is not taken for an empty one."""
    try:
        (directory / RECORD).stat()
    except (FileNotFoundError, NotADirectoryError):
        raise CannotStart(f"{directory} holds no record. Check --data-dir or AGENT_DATA_DIR.") from None
    except OSError as error:
        raise CannotStart(describe_failure("read", directory, error)) from error


def remove_unfinished_snapshots(directory: Path) -> None:
    """One that a crash left would keep what is erased later."""
    for folder in directory.glob(f"{_UNFINISHED}*"):
        shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        for folder in Path(tempfile.gettempdir()).glob(f"{_prefix_of(directory)}*"):
            shutil.rmtree(folder, ignore_errors=True)


def damage_in(record: Path) -> str | None:
    """It reads every page."""
    try:
        with _reading(record) as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except Conflict as error:
        return str(error.__cause__)
    return None if verdict == "ok" else str(verdict).splitlines()[-1]


def settings_in(directory: Path) -> dict[str, str]:
    with _reading(directory / RECORD) as record:
        return dict(record.execute("SELECT key, value FROM settings").fetchall())


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, isolation_level=None)) as record:
            yield record
    except (sqlite3.OperationalError, OSError) as error:
        raise Unavailable(describe_failure("read", path, error)) from error
    except sqlite3.DatabaseError as error:
        raise Conflict(f"{path} is damaged ({error}). Restore a backup.") from error


def _prefix_of(directory: Path) -> str:
    """Other data directories may use the same temporary folder."""
    return f"{_UNFINISHED}{hashlib.sha256(os.fsencode(directory.resolve())).hexdigest()[:16]}-"


def _bytes_in_use(record: sqlite3.Connection) -> int:
    pragmas = "pragma_page_count, pragma_freelist_count, pragma_page_size"
    return int(record.execute(f"SELECT (page_count - freelist_count) * page_size FROM {pragmas}").fetchone()[0])


def _folder_with_room(directory: Path, size: int) -> Path:
    """A backup must never be what fills the disk."""
    needed = size + _SPARE_BYTES
    if shutil.disk_usage(directory).free >= needed:
        return directory
    with suppress(OSError):
        if shutil.disk_usage(tempfile.gettempdir()).free >= needed:
            return Path(tempfile.gettempdir())
    raise Conflict(
        f"A backup needs {needed >> 20:,} MiB for a moment, and neither {directory} nor the temporary folder has that. "
        "Free some space, or set TMPDIR to a larger disk."
    )
