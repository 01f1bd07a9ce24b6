"""The settings that people change while the server runs. One that is unset falls back to its variable."""

import re
import secrets
import threading
from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from agent_debugger.access.config import TOKEN_PATTERN, Config, is_loopback
from agent_debugger.access.redaction_settings import REDACTION_KEY, RedactionSettings
from agent_debugger.access.vault import Vault
from agent_debugger.debug.model_client import Endpoint
from agent_debugger.ingest.bodies import checked
from agent_debugger.model.erasure import MOST_DAYS, MOST_GIGABYTES, RetentionLimits
from agent_debugger.model.errors import Invalid
from agent_debugger.model.json_values import as_text, loads
from agent_debugger.model.prices import Price, Prices
from agent_debugger.model.settings import SecretState, SettingsView
from agent_debugger.store.protocols import Settings
from agent_debugger.whatif.forks.webhook import Webhook

Value = Annotated[str, Meta(max_length=8192)] | None
Days = Annotated[float, Meta(gt=0, le=MOST_DAYS)] | None

_SECRETS = ("ingest_token", "model_key", "tool_webhook_key")
# The origin that the model had when its key was saved. MODEL_URL may name another at the next start.
_KEY_ORIGIN = "model_key_origin"
_EXAMPLE_URLS = {"model_url": "http://localhost:11434/v1", "tool_webhook_url": "http://localhost:8000/tools"}
_LIMITS = tuple(RetentionLimits.__dataclass_fields__)
_NOT_TEXT = ("prices", "redact", *_LIMITS)
_MOST_PRICES = 1000
_HIGHEST_PRICE = 10**6


class SettingsChange(Struct, forbid_unknown_fields=True):
    """Only the fields that are present change; null or a blank string clears one."""

    ingest_token: Value = None
    model_url: Value = None
    model_key: Value = None
    model_name: Value = None
    tool_webhook_url: Value = None
    tool_webhook_key: Value = None
    prices: Annotated[Prices, Meta(max_length=_MOST_PRICES)] | None = None
    redact: list[str] | None = None
    retention_days: Days = None
    retention_no_agent_days: Days = None
    retention_gb: Annotated[float, Meta(gt=0, le=MOST_GIGABYTES)] | None = None
    audit_days: Days = None


class Preferences:
    def __init__(self, settings: Settings, vault: Vault, config: Config) -> None:
        self._settings = settings
        self._vault = vault
        self._config = config
        self._lock = threading.Lock()
        if REDACTION_KEY not in vault.read():
            settings.write(vault.sealed({REDACTION_KEY: secrets.token_hex(32)}))
        self._load()

    def saved(self, name: str) -> str | None:
        return self._saved.get(name)

    @property
    def prices(self) -> Prices:
        return msgspec.json.decode(self.saved("prices") or "{}", type=Prices)

    def retention(self) -> RetentionLimits:
        saved = self._saved
        return RetentionLimits(**{name: loads(saved[name]) for name in _LIMITS if name in saved})

    def view(self) -> SettingsView:
        return SettingsView(
            ingest_token=self._secret_state("ingest_token"),
            model_url=self.saved("model_url") or _without_credentials(self._config.model_url),
            model_key=self._model_key(self._saved)[1],
            model_name=self.saved("model_name") or self._config.model_name,
            tool_webhook_url=self.saved("tool_webhook_url"),
            tool_webhook_key=self._secret_state("tool_webhook_key"),
            prices=self.prices,
            redact=self.redaction.choices,
            **asdict(self.retention()),
        )

    def model(self) -> Endpoint:
        """Raises Invalid when there is none that can be asked."""
        saved = self._saved  # One reading, so that a change cannot pair one URL with another's key.
        if not (url := self._model_url(saved)):
            raise Invalid("No model is configured. Give its URL in Settings, or set MODEL_URL.")
        if not origin_of(url):
            raise Invalid("MODEL_URL must be an http or https URL, such as http://localhost:11434/v1.")
        key, _ = self._model_key(saved)
        if key and not TOKEN_PATTERN.fullmatch(key):
            raise Invalid("MODEL_KEY goes into a header, so it must be printable ASCII.")
        parts = urlsplit(url)
        login, _, host = parts.netloc.rpartition("@")
        return Endpoint(
            url=parts._replace(netloc=host).geturl(),
            name=saved.get("model_name") or self._config.model_name,
            key=key,
            login=login or None,
            is_loopback=is_loopback(parts.hostname or ""),
        )

    def tool_webhook(self) -> Webhook | None:
        saved = self._saved
        if not (url := saved.get("tool_webhook_url")):
            return None
        return Webhook(url, saved.get("tool_webhook_key"), is_loopback(urlsplit(url).hostname or ""))

    def change(self, body: Any) -> None:
        """All or none."""
        wanted = checked(body, SettingsChange)
        changes = {name: (value or "").strip() or None for name, value in body.items() if name not in _NOT_TEXT}
        changes |= {name: body[name] and as_text(body[name]) for name in _LIMITS if name in body}
        if "prices" in body:
            _check_prices(body["prices"] or {})
            changes["prices"] = as_text(wanted.prices) if wanted.prices else None
        for name, value in changes.items():
            if value:
                _check(name, value)
        with self._lock:
            changes |= self._key_changes(changes)
            if "redact" in body:
                changes |= self.redaction.changes_for(wanted.redact or [])
            if changes.get("tool_webhook_url", webhook := self.saved("tool_webhook_url")) != webhook:
                changes.setdefault("tool_webhook_key", None)
            secret = {name: value for name, value in changes.items() if name in _SECRETS}
            plain = {name: value for name, value in changes.items() if name not in _SECRETS}
            self._settings.write(plain | self._vault.sealed(secret))
            self._load()

    def load(self) -> None:
        with self._lock:
            self._load()

    def _load(self) -> None:
        self._saved = self._settings.read() | self._vault.read()
        self.redaction = RedactionSettings(self._saved)

    def _model_url(self, saved: Mapping[str, str | None]) -> str | None:
        return saved.get("model_url") or self._config.model_url

    def _model_key(self, saved: Mapping[str, str]) -> tuple[str | None, SecretState]:
        """Each key goes only where it was meant to."""
        origin = origin_of(self._model_url(saved))
        if (key := saved.get("model_key")) and saved.get(_KEY_ORIGIN) in (None, origin):
            return key, SecretState(True, "settings")
        if self._config.model_key and origin == origin_of(self._config.model_url):
            return self._config.model_key, SecretState(True, "environment")
        return None, SecretState(False, None)

    def _key_changes(self, changes: dict[str, str | None]) -> dict[str, str | None]:
        """A new URL clears the saved key, unless a key comes with it."""
        old, new = self._model_url(self._saved), self._model_url({**self._saved, **changes})
        if "model_key" in changes:
            return {_KEY_ORIGIN: origin_of(new) if changes["model_key"] else None}
        if old and old.rstrip("/") != (new or "").rstrip("/"):
            return {"model_key": None, _KEY_ORIGIN: None}
        return {}

    def _secret_state(self, name: str) -> SecretState:
        if self.saved(name):
            return SecretState(True, "settings")
        return SecretState(True, "environment") if getattr(self._config, name, None) else SecretState(False, None)


def _without_credentials(url: str | None) -> str | None:
    return url and re.sub("(?<=//)[^/]*@", "", url, count=1)


def origin_of(text: str | None) -> str | None:
    """The scheme, host and port of an http or https URL."""
    try:
        url = urlsplit(text or "")
        port = url.port or (443 if url.scheme == "https" else 80)
    except ValueError:
        return None
    return f"{url.scheme}://{url.hostname}:{port}" if url.scheme in ("http", "https") and url.hostname else None


def _check_prices(prices: dict[str, dict[str, Any]]) -> None:
    for model, rates in prices.items():
        if not model.strip():
            raise Invalid("Each of `prices` needs the name of a model.")
        for name, rate in rates.items():
            if name not in Price.__dataclass_fields__:
                known = ", ".join(Price.__dataclass_fields__)
                raise Invalid(f"`prices` has {name[:40]!r} for {model[:80]!r}. The rates are {known}.")
            if rate is not None and not 0 <= rate <= _HIGHEST_PRICE:
                raise Invalid(
                    f"`{name}` of {model[:80]!r} must be from 0 to {_HIGHEST_PRICE:,} dollars a million tokens."
                )


def _check(name: str, value: str) -> None:
    if name in _SECRETS and not TOKEN_PATTERN.fullmatch(value):
        raise Invalid(f"`{name}` goes into a header, so it must be printable ASCII.")
    if name not in _EXAMPLE_URLS:
        return
    if not origin_of(value):
        raise Invalid(f"`{name}` must be an http or https URL, such as {_EXAMPLE_URLS[name]}.")
    if urlsplit(value).password:
        key = name.replace("_url", "_key")
        raise Invalid(f"`{name}` is not kept secret, so it must hold no password. Put that in `{key}`.")
