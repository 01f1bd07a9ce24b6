"""Where the spool keeps its files: a private folder, or memory when that fails."""

import os
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_UNFINISHED = ".tmp"
_ABANDONED_AFTER_SECONDS = 3600


class Folder:
    """Shared by processes. A file appears whole, by a rename, and never changes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_private = False

    def put(self, name: str, content: bytes) -> None:
        if not (self._is_private and self.path.is_dir()):
            self._make_private()
        unfinished = self.path / (name + _UNFINISHED)
        try:
            with open(unfinished, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(content)
            unfinished.replace(self.path / name)
        except OSError:
            self.remove(unfinished.name)
            raise

    def names(self) -> list[str]:
        try:
            if sys.platform != "win32" and self.path.stat().st_uid != os.geteuid():
                return []
            return os.listdir(self.path)  # noqa: PTH208 (There may be very many.)
        except OSError:
            return []

    def read(self, name: str) -> bytes:
        return (self.path / name).read_bytes()

    def claim(self, name: str, claims: ExitStack) -> bytes | None:
        """The content, which no other process can claim until `claims` closes. None if one has."""
        try:
            file = claims.enter_context((self.path / name).open("r+b"))
        except FileNotFoundError:
            return None
        except OSError:
            return self.read(name)
        if not _lock(file) or not (self.path / name).exists():
            return None
        content = file.read()
        if sys.platform == "win32":  # An open file could not be removed.
            file.close()
        return content

    def remove(self, name: str) -> bool:
        """True for only one of the processes that try."""
        try:
            (self.path / name).unlink()
        except OSError:
            return False
        return True

    def sweep(self, ending: str = _UNFINISHED, seconds: float = _ABANDONED_AFTER_SECONDS) -> None:
        """Removes old files: by default, what processes left when they were killed while writing."""
        for name in self.names():
            with suppress(OSError):
                if name.endswith(ending):
                    age = time.time() - (self.path / name).stat().st_mtime
                    if age > seconds:
                        self.remove(name)

    def _make_private(self) -> None:
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        self.path.mkdir(0o700, exist_ok=True)
        if sys.platform != "win32" and self.path.lstat().st_uid != os.geteuid():
            raise PermissionError("it belongs to another user")
        self.path.chmod(0o700)
        self._is_private = True


class Memory:
    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def put(self, name: str, content: bytes) -> None:
        self._files[name] = content

    def names(self) -> list[str]:
        return list(self._files)

    def read(self, name: str) -> bytes:
        return self._files.get(name, b"")

    def claim(self, name: str, claims: ExitStack) -> bytes | None:
        return self._files.get(name)

    def remove(self, name: str) -> bool:
        return self._files.pop(name, None) is not None


def _lock(file: BinaryIO) -> bool:
    """A POSIX lock ends with its process, and a fork does not inherit it.

    Where there are no locks two processes may send one file, which the server stores once.
    """
    if sys.platform != "win32":
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return False
        except OSError:
            pass
    return True
