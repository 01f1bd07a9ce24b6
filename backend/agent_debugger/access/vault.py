"""Keeps secret settings encrypted, with AES-GCM."""

import base64
import hashlib
import hmac
import logging
import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from agent_debugger.access.config import Config
from agent_debugger.access.keys import KeyFile, key_in, known_keys, new_key
from agent_debugger.access.secrecy import keep_secret
from agent_debugger.model.errors import CannotStart
from agent_debugger.store.protocols import Settings

log = logging.getLogger(__name__)

# Set by a restore that lacked the key. The next start takes the key if it has come by then, or does without.
AWAITS_KEY = "awaits_key"

_PREFIX = "secret."
# Stored under the key on first start, so that a wrong key is noticed before it is used.
_CHECK = "key_check"
_NONCE_BYTES = 12
_IF_LOST = "If the key is lost, start once with --forget-secrets: runs stay, saved tokens and keys go."


class Vault:
    def __init__(self, settings: Settings, config: Config, forget_secrets: bool = False) -> None:
        """Raises CannotStart."""
        self._settings, self._config = settings, config
        require_shared_key(config)
        stored, keys = settings.read(), known_keys(config)
        if AWAITS_KEY in stored and not fitting_key(stored, keys):
            forget_secrets = True
            if names := sealed_names(stored):
                log.warning("The backup was restored without its key, so these were dropped: %s.", ", ".join(names))
        if forget_secrets or AWAITS_KEY in stored:
            settings.write(dict.fromkeys([AWAITS_KEY, *(_sealed_in(stored) if forget_secrets else [])]))
            stored = settings.read()
        self._use(self._key_of(stored, keys))
        if _PREFIX + _CHECK not in stored:
            settings.write(self.sealed({_CHECK: _CHECK}))

    def read(self) -> dict[str, str]:
        opened = _opened(self._settings.read(), self._key)
        keep_secret(*(value for name, value in opened.items() if name != _CHECK))
        return opened

    def sealed(self, changes: dict[str, str | None]) -> dict[str, str | None]:
        """The same changes, ready for the settings store."""
        keep_secret(*(value for name, value in changes.items() if name != _CHECK))
        return _sealed(changes, self._key)

    def sign(self, message: str) -> str:
        signing_key = hmac.digest(self._key, b"signing", hashlib.sha256)
        return hmac.digest(signing_key, message.encode(), hashlib.sha256).hex()

    def rotate(self, key: str) -> None:
        """For when no server runs. Cut off at any point, it leaves all under the old key or all under the new."""
        if not self._config.encryption_key:
            KeyFile(self._config.data_dir).prepare(key)
        self._settings.rewrite(_sealed(self.read(), bytes.fromhex(key)))
        self._use(key)

    def _key_of(self, stored: Mapping[str, str], keys: list[str]) -> str:
        if key := fitting_key(stored, keys):
            return key
        if _sealed_in(stored):
            raise CannotStart(why_no_key_fits(self._config))
        KeyFile(self._config.data_dir).prepare(key := new_key())
        return key

    def _use(self, key: str) -> None:
        keep_secret(key)
        if not self._config.encryption_key:
            KeyFile(self._config.data_dir).settle_on(key)
        self._key = bytes.fromhex(key)


def require_shared_key(config: Config) -> None:
    if config.may_have_peers and not config.encryption_key:
        path = KeyFile(config.data_dir).path
        source = f"This data directory's is in {path}." if path.exists() else "`openssl rand -hex 32` makes one."
        raise CannotStart(f"With ClickHouse, set AGENT_ENCRYPTION_KEY, to the same key for every backend. {source}")


def sealed_names(stored: Mapping[str, str]) -> list[str]:
    return sorted({name.removeprefix(_PREFIX) for name in _sealed_in(stored)} - {_CHECK})


def needs_key(stored: Mapping[str, str]) -> bool:
    return bool(_sealed_in(stored))


def fitting_key(stored: Mapping[str, str], keys: Iterable[str]) -> str | None:
    """The first that opens all that is sealed in these settings."""
    for key in keys:
        with suppress(InvalidTag, ValueError):
            _opened(stored, bytes.fromhex(key))
            return key
    return None


def why_no_key_fits(config: Config) -> str:
    path = KeyFile(config.data_dir).path
    if config.encryption_key or key_in(path):
        source = "AGENT_ENCRYPTION_KEY" if config.encryption_key else f"The key in {path}"
        remedy = "Use the original key, or the one that it was rotated to."
        return f"{source} is not the key of {config.store_name}. {remedy} {_IF_LOST}"
    problem = "does not hold 64 hex digits" if path.exists() else "is missing"
    return f"{path} {problem}. Restore it, or set AGENT_ENCRYPTION_KEY to the original key. {_IF_LOST}"


def _sealed_in(stored: Mapping[str, str]) -> list[str]:
    return [name for name in stored if name.startswith(_PREFIX)]


def _sealed(changes: Mapping[str, str | None], key: bytes) -> dict[str, str | None]:
    return {_PREFIX + name: value and _seal(_PREFIX + name, value, key) for name, value in changes.items()}


def _opened(stored: Mapping[str, str], key: bytes) -> dict[str, str]:
    return {name.removeprefix(_PREFIX): _open(name, stored[name], key) for name in _sealed_in(stored)}


def _seal(name: str, value: str, key: bytes) -> str:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return base64.b64encode(nonce + AESGCM(key).encrypt(nonce, value.encode(), name.encode())).decode()


def _open(name: str, sealed: str, key: bytes) -> str:
    raw = base64.b64decode(sealed)
    return AESGCM(key).decrypt(raw[:_NONCE_BYTES], raw[_NONCE_BYTES:], name.encode()).decode()
