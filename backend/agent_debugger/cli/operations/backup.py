"""`agent-debugger backup`."""

import secrets
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from agent_debugger.access.backups import Manifest, gzipped, packed, unpacked
from agent_debugger.access.config import Config
from agent_debugger.access.keys import KEY_FILE
from agent_debugger.cli.addresses import running_server
from agent_debugger.cli.api import over_http
from agent_debugger.cli.figures import counted, size
from agent_debugger.cli.interrupts import stop_on_interrupt
from agent_debugger.cli.output import Output
from agent_debugger.cli.serving import configure
from agent_debugger.cli.session import Flags
from agent_debugger.model.errors import CannotStart, Invalid, NoBackups
from agent_debugger.store.embedded.restoring import held
from agent_debugger.store.embedded.snapshots import require_record, take_snapshot
from agent_debugger.store.private_files import put_in_place, write_private

_NO_KEY = (
    f"The encryption key ({KEY_FILE}, or AGENT_ENCRYPTION_KEY) is not in it: keep a copy somewhere else. "
    "Without it, runs still come back, but saved secrets do not."
)
_STORE_FILES = ("record.sqlite", "runs.duckdb", KEY_FILE)
_PARTIAL = ".agent-debugger-{}.part"
_ABANDONED_SECONDS = 3600


def run_backup(flags: Flags, file: str) -> None:
    stop_on_interrupt()
    config, out = configure(flags), Output(flags["as_json"])
    try:
        if file == "-" or Path(file).is_fifo() or Path(file).is_char_device():
            _pipe(config, file, out)
            return
        target = _target(file)
        with _backup(config) as (source, content):
            path, manifest = _save(content, target)
    except OSError as error:
        raise CannotStart(f"Could not write {file}: {error.strerror}. No backup was saved.") from error
    held_in_it = f"{counted(manifest.runs, 'run')} and {counted(manifest.spans, 'span')}"
    out.say(f"Saved {held_in_it} of {source} to {path} ({size(path.stat().st_size)}), and verified the file.")
    out.paragraph(_NO_KEY)
    out.result({"file": str(path), **msgspec.to_builtins(manifest)})


@contextmanager
def _backup(config: Config) -> Iterator[tuple[str, Iterator[bytes]]]:
    """A stopped server's directory is only read, so this needs no key and leaves an old format as it is."""
    if url := running_server(config):
        with over_http(url, config) as api, api.stream("/api/backup", {}) as reply:
            yield url, reply.iter_bytes()
        return
    if config.store_url:
        raise NoBackups
    require_record(config.data_dir)
    with held(config.data_dir):
        snapshot = take_snapshot(config.data_dir)
    with snapshot.file:
        yield str(config.data_dir), packed(snapshot).content


def _target(file: str) -> Path:
    target = Path(file).expanduser().resolve()
    if not (target if file.endswith(("/", "\\")) else target.parent).is_dir():
        raise CannotStart(f"The folder for {file} does not exist. Make it first.")
    if target.name.startswith(_STORE_FILES) and (target.parent / "lock").exists():
        raise CannotStart(f"{target} is a data directory's own file. Give another name.")
    return target


def _save(content: Iterator[bytes], target: Path) -> tuple[Path, Manifest]:
    """An earlier file of that name is replaced only by one that was read back whole."""
    folder = target if target.is_dir() else target.parent
    _remove_abandoned(folder)
    partial = folder / _PARTIAL.format(secrets.token_hex(4))
    if target != folder and target.suffix.lower() in (".gz", ".tgz"):
        content = gzipped(content)
    try:
        write_private(partial, content)
        with partial.open("rb") as file, unpacked(file) as (manifest, snapshot):
            deque(snapshot, maxlen=0)
        path = target / manifest.file_name if target.is_dir() else target
        put_in_place(partial, path)
    except Invalid as error:
        raise CannotStart(f"The backup failed its check, and was not saved. {error}") from error
    finally:
        partial.unlink(missing_ok=True)
    return path, manifest


def _remove_abandoned(folder: Path) -> None:
    """What a killed backup left would keep what is erased later, and nobody sees it."""
    for partial in folder.glob(_PARTIAL.format("*")):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > _ABANDONED_SECONDS:
                partial.unlink()


def _pipe(config: Config, file: str, out: Output) -> None:
    if out.as_json or (file == "-" and sys.stdout.isatty()):
        raise CannotStart("A backup cannot share its stream with a terminal or --json. Give a file.")
    with _backup(config) as (_, content):
        if file == "-":
            sys.stdout.buffer.writelines(content)
            sys.stdout.buffer.flush()
        else:
            with Path(file).open("wb") as pipe:
                pipe.writelines(content)
    out.note(_NO_KEY)
