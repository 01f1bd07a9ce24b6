"""Restores a backup into a data directory. Runs always come back; saved secrets do when their key is at hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path

from agent_debugger.access.audit import Deed
from agent_debugger.access.backups import Manifest, unpacked
from agent_debugger.access.config import Config
from agent_debugger.access.gate import LOCAL
from agent_debugger.access.keys import KEY_FILE, KeyFile, key_in, known_keys
from agent_debugger.access.tokens import Tokens
from agent_debugger.access.vault import AWAITS_KEY, fitting_key, needs_key, sealed_names
from agent_debugger.model.errors import CannotStart, Invalid
from agent_debugger.store.embedded.restoring import STAGING, held, restoring
from agent_debugger.store.embedded.snapshots import ENGINE, RECORD
from agent_debugger.store.protocols import Settings

# A directory with only these is as good as empty.
_NO_DATA = {"lock", "address", "address.pem", KEY_FILE, f"{KEY_FILE}.new", STAGING, "lost+found", ".env", ".DS_Store"}


@dataclass
class Restored:
    """`locked` are the saved secrets whose key was not at hand."""

    manifest: Manifest
    named_tokens: int
    locked: list[str]


def restore(config: Config, file: BufferedReader, key_file: Path | None, replace: bool) -> Restored:
    """Raises Invalid for what is wrong with the file, and otherwise CannotStart."""
    if config.store_url:
        raise CannotStart(
            "A backup is restored into a data directory. Unset AGENT_STORE_URL, and `migrate` afterwards."
        )
    directory, given_key = config.data_dir, _given_key(config, key_file) if key_file else None
    with unpacked(file) as (manifest, content), held(directory):
        if manifest.engine != ENGINE:
            raise Invalid(f"It is of the store {manifest.engine[:40]!a}, which this version lacks. Upgrade.")
        if not replace:
            _refuse_unless_empty(directory, Path(str(file.name)))
        with restoring(directory, content) as (settings, audit):
            locked = _bring_key(config, settings, given_key)
            audit.append([Deed(LOCAL).entry("change", "record", f"restored from a backup of {manifest.created_at}")])
            restored = Restored(manifest, len(Tokens(settings).all()), locked)
        if given_key:
            KeyFile(directory).settle_on(given_key)
    return restored


def _given_key(config: Config, key_file: Path) -> str:
    if config.encryption_key:
        raise CannotStart("AGENT_ENCRYPTION_KEY would win over --key-file. Give the key in only one of them.")
    if key_file.is_dir():
        key_file /= KEY_FILE
    if not (key := key_in(key_file)):
        raise CannotStart(f"{key_file} is missing, or does not hold 64 hex digits. Give the old server's {KEY_FILE}.")
    return key


def _bring_key(config: Config, settings: Settings, given_key: str | None) -> list[str]:
    stored = settings.read()
    if given_key:
        if not fitting_key(stored, [given_key]):
            raise CannotStart("--key-file is not this backup's key. Give the one of that time, or leave it out.")
        KeyFile(config.data_dir).prepare(given_key)
    elif needs_key(stored) and not fitting_key(stored, known_keys(config)):
        settings.write({AWAITS_KEY: "1"})
        return sealed_names(stored)
    return []


def _refuse_unless_empty(directory: Path, backup: Path) -> None:
    if not (names := sorted(_data_in(directory, backup))):
        return
    if RECORD in names:
        raise CannotStart(
            f"{directory} is not empty: it holds a record. Name an empty directory with --data-dir, "
            "or give --replace to discard its runs and settings."
        )
    raise CannotStart(
        f"{directory} is not empty: it holds {names[0]}. Name an empty directory with --data-dir, "
        "or give --replace, which leaves other programs' files alone."
    )


def _data_in(directory: Path, backup: Path) -> Iterator[str]:
    return (each.name for each in directory.iterdir() if each.name not in _NO_DATA and each != backup.absolute())
