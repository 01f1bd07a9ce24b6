"""Tells why a file could not be used, and says so in one line."""

import os
import shutil
import threading
from pathlib import Path

from agent_debugger.model.errors import Unavailable

_NEARLY_FULL = 8 << 20
_FULL_DISK_WORDS = ("disk is full", "no space left", "quota exceeded")
# DuckDB and Tantivy have no error types for damage.
_DAMAGE_WORDS = (
    "corrupt",
    "checksum",
    "footer",
    "could not read",
    "not a valid duckdb",
    "deserialize",
    "does not exist",
    "filedoesnotexist",
)


def describe_failure(action: str, path: Path, error: BaseException) -> str:
    if is_disk_full(path, error):
        return f"Cannot {action} {path}: the disk is full. Free some space; nothing that was acknowledged is lost."
    reason = error.strerror if isinstance(error, OSError) and error.strerror else str(error).partition("\n")[0]
    return f"Cannot {action} {path}: {reason.rstrip('.')}. Check the disk and permissions, or set AGENT_DATA_DIR."


def describe_damage(path: Path) -> str:
    return f"{path} was damaged, and is being rebuilt from the record. Retry in a moment."


def is_damage(error: BaseException) -> bool:
    return type(error).__name__ == "PanicException" or any(words in str(error).lower() for words in _DAMAGE_WORDS)


def is_disk_full(path: Path, error: BaseException) -> bool:
    """Engines often report a full disk as a bare I/O error, so the disk is asked too."""
    if any(words in str(error).lower() for words in _FULL_DISK_WORDS):
        return True
    try:
        return "i/o error" in str(error).lower() and shutil.disk_usage(path.parent).free < _NEARLY_FULL
    except OSError:
        return False


def remove(path: Path) -> None:
    """A derived file or folder, with its write-ahead log."""
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    path.with_name(f"{path.name}.wal").unlink(missing_ok=True)


def replace_durably(new: Path, old: Path) -> None:
    new.replace(old)
    if os.name == "posix":
        folder = os.open(old.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def pause(stopping: threading.Event, seconds: float = 0.005) -> None:
    """Between two steps of a long job, so that others get their turn."""
    if stopping.wait(seconds):
        raise Unavailable("The server is stopping.")
