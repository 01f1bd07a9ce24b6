"""Files that only their owner can read, and that are never seen half written."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def write_private(path: Path, content: Iterable[bytes]) -> None:
    """Durable on return. It replaces what an earlier attempt left."""
    path.unlink(missing_ok=True)
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.writelines(content)
        file.flush()
        os.fsync(file.fileno())
    _sync_folder(path.parent)


def put_in_place(written: Path, path: Path) -> None:
    written.replace(path)
    _sync_folder(path.parent)


def hand_to_owner_of_folder(path: Path) -> None:
    """What root writes into a service's directory, the service must be able to read."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        folder = path.parent.stat()
        with suppress(OSError):
            os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network disks cannot.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
