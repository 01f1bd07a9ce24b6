"""Where the encryption key is kept."""

import json
import secrets
from pathlib import Path

from agent_debugger.access.config import KEY_PATTERN, Config
from agent_debugger.model.errors import CannotStart
from agent_debugger.store.private_files import hand_to_owner_of_folder, put_in_place, write_private

KEY_FILE = "encryption.key"

_LONGEST_FILE = 4096


def new_key() -> str:
    return secrets.token_hex(32)


def key_in(path: Path) -> str | None:
    """None for a file that is missing or holds none. Raises CannotStart."""
    try:
        with path.open("rb") as file:
            raw = file.read(_LONGEST_FILE)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise _unusable(path, error) from None
    key = raw.decode(json.detect_encoding(raw), errors="replace").strip()
    return key if KEY_PATTERN.fullmatch(key) else None


def known_keys(config: Config) -> list[str]:
    """The one in use, and the one that a rotation is changing to."""
    if config.encryption_key:
        keys = [config.encryption_key, config.new_encryption_key]
    else:
        file = KeyFile(config.data_dir)
        keys = [key_in(file.path), key_in(file.next_path)]
    return [key for key in keys if key]


class KeyFile:
    """The next key lies beside the current one before anything is sealed with it, so that no crash loses it."""

    def __init__(self, directory: Path) -> None:
        self.path = directory / KEY_FILE
        self._target = self.path.resolve() if self.path.exists() else self.path
        self.next_path = self._target.with_name(f"{self._target.name}.new")

    def prepare(self, key: str) -> None:
        try:
            write_private(self.next_path, [f"{key}\n".encode()])
        except OSError as error:
            raise _unusable(self.path, error) from None
        hand_to_owner_of_folder(self.next_path)

    def settle_on(self, key: str) -> None:
        """Finishes a change that came as far as this key, and drops any other."""
        try:
            if key_in(self.next_path) == key:
                put_in_place(self.next_path, self._target)
            elif self.next_path.exists():
                self.next_path.unlink()
        except OSError as error:
            raise _unusable(self.path, error) from None

    def write(self, key: str) -> None:
        self.prepare(key)
        self.settle_on(key)


def _unusable(path: Path, error: OSError) -> CannotStart:
    return CannotStart(f"Cannot use {path}: {error.strerror}. Check the disk and permissions.")
