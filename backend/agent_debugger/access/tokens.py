"""Named tokens. A token is its id and 192 random bits, so a plain hash of it is safe to store."""

import hashlib
import hmac
import secrets
import threading
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from agent_debugger.model.access import Caller, Role, Token
from agent_debugger.model.errors import Conflict, Invalid, NotFound
from agent_debugger.model.json_values import as_text
from agent_debugger.store.protocols import Settings

MAX_TOKENS = 1000

# It lets secret scanners, our own among them, know a token when they see one.
_MARK = "adb"
_PREFIX = "token."
# Apart from the token, or one backend could write again what another has just revoked.
_USED = "token_used."


class TokenRequest(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=100)]
    role: Role
    expires_in_days: Annotated[float, Meta(gt=0, le=36_500)] | None = None


@dataclass(slots=True)
class _Stored:
    token: Token
    sha256: str


class Tokens:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._unsaved_uses: set[str] = set()
        self._stored: dict[str, _Stored] = {}
        self.load()

    def load(self) -> None:
        with self._lock:
            saved = self._settings.read()
            found = [msgspec.json.decode(saved[key], type=_Stored) for key in saved if key.startswith(_PREFIX)]
            for token in (each.token for each in found):
                known, used = self._stored.get(token.id), saved.get(_USED + token.id)
                uses = (token.last_used_at, known and known.token.last_used_at, used and datetime.fromisoformat(used))
                token.last_used_at = max((each for each in uses if isinstance(each, datetime)), default=None)
            self._stored = {each.token.id: each for each in found}

    def all(self) -> list[Token]:
        """Newest first."""
        tokens = [replace(each.token) for each in list(self._stored.values())]
        return sorted(tokens, key=lambda token: token.created_at, reverse=True)

    def create(self, request: TokenRequest, creator: Caller) -> tuple[Token, str]:
        """Also gives the secret, this once."""
        name, now = request.name.strip(), datetime.now(UTC)
        if not name or not name.isprintable():
            raise Invalid("`name` must be printable text, such as the person or the service that will use the token.")
        token = Token(id=secrets.token_hex(6), name=name, role=request.role, created_at=now, created_by=creator.name)
        if request.expires_in_days:
            token.expires_at = now + timedelta(days=request.expires_in_days)
        secret = f"{_MARK}_{token.id}_{secrets.token_hex(24)}"
        stored = _Stored(token, _hash(secret))
        with self._lock:
            if len(self._stored) >= MAX_TOKENS:
                raise Conflict(f"There may be {MAX_TOKENS:,} tokens. Revoke one that is no longer used.")
            self._settings.write({_PREFIX + token.id: as_text(stored)})
            self._stored[token.id] = stored
        return token, secret

    def revoke(self, token_id: str) -> Token:
        with self._lock:
            if token_id not in self._stored:
                # The id is not repeated, in case it is the token itself.
                raise NotFound("There is no token with this id. GET /api/tokens lists them.")
            self._settings.write({_PREFIX + token_id: None, _USED + token_id: None})
            return self._stored.pop(token_id).token

    def holder_of(self, secret: str) -> Caller | None:
        token_id = secret.removeprefix(f"{_MARK}_").partition("_")[0]
        stored = self._stored.get(token_id)
        is_genuine = hmac.compare_digest(_hash(secret), stored.sha256 if stored else "")
        return self.holder(token_id) if is_genuine else None

    def holder(self, token_id: str) -> Caller | None:
        """None once the token is revoked or has expired. Counts as a use."""
        stored, now = self._stored.get(token_id), datetime.now(UTC)
        if stored is None or (stored.token.expires_at and stored.token.expires_at <= now):
            return None
        stored.token.last_used_at = now
        self._unsaved_uses.add(token_id)
        return Caller(stored.token.name, stored.token.role, token_id)

    def save_uses(self) -> None:
        """Now and then, so that no request waits for the disk."""
        with self._lock:
            used, self._unsaved_uses = self._unsaved_uses, set()
            if live := [self._stored[each].token for each in self._stored.keys() & used.copy()]:
                self._settings.write({_USED + each.id: str(each.last_used_at) for each in live if each.last_used_at})


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
