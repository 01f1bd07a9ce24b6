"""Tells who is asking."""

import base64
import hashlib
import hmac
import secrets
from contextlib import suppress
from typing import NamedTuple

from agent_debugger.access.attempts import Attempts
from agent_debugger.access.config import Config
from agent_debugger.access.preferences import Preferences
from agent_debugger.access.sign_ins import SignIns
from agent_debugger.access.tokens import Tokens
from agent_debugger.access.vault import Vault
from agent_debugger.model.access import Caller, Permission
from agent_debugger.model.errors import CannotStart, Unauthenticated
from agent_debugger.store.protocols import Settings

ADMIN = Caller("admin", "admin")
SENDER = Caller("ingest", "ingest")
# Whoever asks a server that needs no token.
LOCAL = Caller("local", "admin")

_HOW = "in the header `Authorization: Bearer TOKEN`"


class Credentials(NamedTuple):
    authorization: str | None = None
    cookie: str | None = None
    address: str | None = None


def new_token() -> str:
    return secrets.token_hex(24)


class Gate:
    def __init__(self, config: Config, settings: Settings, vault: Vault, preferences: Preferences) -> None:
        self._config = config
        self._settings = settings
        self._vault = vault
        self._preferences = preferences
        self._admin_token = config.admin_token
        # Off loopback the server never starts open.
        self.generated_token: str | None = None
        if not self._admin_token and not config.is_on_loopback:
            self._admin_token = vault.read().get("admin_token")
            if not self._admin_token and config.may_have_peers:
                raise CannotStart("With ClickHouse, set AGENT_ADMIN_TOKEN, to the same token for every backend.")
            if not self._admin_token:
                self._admin_token = self.generated_token = new_token()
        self.tokens = Tokens(settings)
        self.sign_ins = SignIns(settings, vault, self._admin_token)
        self._attempts = Attempts()
        self.failed_sign_ins = 0

    @property
    def has_admin_token(self) -> bool:
        return self._admin_token is not None

    @property
    def ingest_needs_token(self) -> bool:
        return self.has_admin_token or bool(self._ingest_tokens())

    def token_for_ingest(self) -> str | None:
        """For the server's own use."""
        return next(filter(None, [self._admin_token, *self._ingest_tokens()]), None)

    def save_generated_token(self) -> None:
        """Called when it is about to be printed, so that a start that fails does not use up its one showing."""
        if self.generated_token:
            self._settings.write(self._vault.sealed({"admin_token": self.generated_token}))

    def identify(self, permission: Permission, given: Credentials) -> Caller:
        """Raises Unauthenticated or TooMany. Whether the caller's role has the permission is for the caller to say."""
        token = _bearer(given.authorization)
        caller = self._holder_of(token) if token else self.signed_in(given.cookie)
        if not (self.ingest_needs_token if permission == "ingest" else self.has_admin_token):
            return caller or LOCAL
        if token:
            self._judge(given.address, token, caller)
        if caller:
            return caller
        if token:
            raise Unauthenticated(f"The token is wrong, revoked or expired. Send a current one {_HOW}.")
        which = "the ingest token, or another that may write runs," if permission == "ingest" else "one"
        raise Unauthenticated(f"A token is needed. Send {which} {_HOW}.")

    def identify_typed(self, token: str, address: str | None) -> Caller:
        """For signing in. Raises Unauthenticated or TooMany."""
        if not self.has_admin_token:
            return LOCAL
        caller = self._holder_of(token.strip())
        self._judge(address, token.strip(), caller, is_typed=True)
        if caller is None:
            raise Unauthenticated(
                "That token is wrong, revoked or expired. Ask an admin for one, or use the admin token: "
                "AGENT_ADMIN_TOKEN, or the one printed at first start."
            )
        return caller

    def signed_in(self, cookie: str | None) -> Caller | None:
        if not (self.has_admin_token and (found := self.sign_ins.read(cookie))):
            return None
        return self.tokens.holder(found.token_id) if found.token_id else ADMIN

    def still_admits(self, caller: Caller) -> bool:
        """For an answer that goes on and on."""
        return caller.token_id is None or self.tokens.holder(caller.token_id) is not None

    def _judge(self, address: str | None, token: str, caller: Caller | None, is_typed: bool = False) -> None:
        self.failed_sign_ins += caller is None
        self._attempts.judge(address, token, is_right=caller is not None, is_typed=is_typed)

    def _holder_of(self, token: str) -> Caller | None:
        if _is_one_of(token, [self._admin_token]):
            return ADMIN
        if _is_one_of(token, self._ingest_tokens()):
            return SENDER if self.has_admin_token else LOCAL
        return self.tokens.holder_of(token)

    def _ingest_tokens(self) -> list[str | None]:
        return [token for token in (self._config.ingest_token, self._preferences.saved("ingest_token")) if token]


def _bearer(authorization: str | None) -> str | None:
    """Or the password of Basic authentication, which is all that Langfuse's SDKs can send."""
    scheme, _, token = (authorization or "").strip().partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(token).decode().partition(":")[2] or None
    return (token.strip() or None) if scheme.lower() == "bearer" else None


def _is_one_of(given: str, tokens: list[str | None]) -> bool:
    """By their hashes, so that the time taken does not tell a token's length either."""
    attempt = hashlib.sha256(given.encode(errors="replace")).digest()
    return any(token and hmac.compare_digest(attempt, hashlib.sha256(token.encode()).digest()) for token in tokens)
