"""The dashboard's cookie. It names a token without holding it, and is worth nothing once that token is gone."""

import hmac
import secrets
import threading
import time
from typing import NamedTuple

from agent_debugger.access.vault import Vault
from agent_debugger.model.json_values import loads
from agent_debugger.store.protocols import Settings

SIGN_IN_SECONDS = 30 * 24 * 3600

# Each has a key of its own, so that no backend writes over another's. Earlier releases kept them all under one.
_SIGNED_OUT, _ALL_SIGNED_OUT = "signed_out.", "signed_out"
_MOST_SIGNED_OUT = 5000


class Cookie(NamedTuple):
    """`token_id` is empty for the admin token."""

    expiry: str
    token_id: str
    nonce: str


class SignIns:
    def __init__(self, settings: Settings, vault: Vault, admin_token: str | None) -> None:
        self._settings = settings
        self._vault = vault
        self._admin_token = admin_token
        self._lock = threading.Lock()
        self._signed_out: dict[str, int] = {}
        self._unsaved: set[str] = set()
        self.load()

    def load(self) -> None:
        with self._lock:
            saved = self._settings.read()
            found = {key.removeprefix(_SIGNED_OUT): int(saved[key]) for key in saved if key.startswith(_SIGNED_OUT)}
            self._signed_out = loads(saved.get(_ALL_SIGNED_OUT, "{}")) | found | self._signed_out

    def begin(self, token_id: str | None) -> str:
        return self._signed(Cookie(str(int(time.time()) + SIGN_IN_SECONDS), token_id or "", secrets.token_hex(8)))

    def read(self, value: str | None) -> Cookie | None:
        """None unless it is ours, and still good."""
        if not value or not value.isascii() or value.count(".") != len(Cookie._fields):
            return None
        cookie = Cookie(*value.split(".")[:-1])
        if not hmac.compare_digest(value, self._signed(cookie)) or cookie.nonce in self._signed_out:
            return None
        return cookie if int(cookie.expiry) > time.time() else None

    def end(self, value: str | None) -> None:
        """So that a copy of the cookie stops working too."""
        if not (cookie := self.read(value)):
            return
        with self._lock:
            self._signed_out[cookie.nonce] = int(cookie.expiry)
            self._unsaved.add(cookie.nonce)
        self.save()

    def save(self) -> None:
        """Also a chore, for those that could not be saved at once."""
        with self._lock:
            if not self._unsaved:
                return
            kept = dict([each for each in self._signed_out.items() if each[1] > time.time()][-_MOST_SIGNED_OUT:])
            changes: dict[str, str | None] = {_SIGNED_OUT + nonce: None for nonce in self._signed_out.keys() - kept}
            changes |= {_SIGNED_OUT + nonce: str(kept[nonce]) for nonce in self._unsaved & kept.keys()}
            self._settings.write(changes)
            self._signed_out, self._unsaved = kept, set()

    def _signed(self, cookie: Cookie) -> str:
        text = ".".join(cookie)
        return f"{text}.{self._vault.sign(text if cookie.token_id else f'{text}:{self._admin_token}')}"
