"""Writes the audit trail. A reader never waits for it, so a full disk does not stop people from looking."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from cachetools import TTLCache

from agent_debugger.index.gist import cut
from agent_debugger.index.trouble import Trouble
from agent_debugger.model.access import Caller
from agent_debugger.model.audit import Action, AuditEntry, AuditFilter, AuditPage
from agent_debugger.model.errors import Unavailable
from agent_debugger.store.protocols import Audit

# An open page asks again every few seconds. That is one look.
ONE_LOOK_SECONDS = 300
LOOKS = ("view", "search")
MAX_TEXT_LENGTH = 1000

_NAMED_BY_SENDERS = ("session", "user")
_GATHERING_SECONDS = 0.5
_MOST_WAITING = 100_000
# In ONE_LOOK_SECONDS, so that strangers cannot fill the disk.
_MOST_FROM_STRANGERS = 100


class Deed(NamedTuple):
    """Who asked, from where, and with what result. `caller` is None for a wrong token."""

    caller: Caller | None
    address: str | None = None
    route: str | None = None
    status: int | None = None

    def entry(self, action: Action, target: str, detail: str | None = None) -> AuditEntry:
        return AuditEntry(
            id=secrets.token_hex(16),
            at=datetime.now(UTC),
            actor=self.caller.name if self.caller else None,
            action=action,
            target=target,
            detail=detail,
            token_id=self.caller.token_id if self.caller else None,
            role=self.caller.role if self.caller else None,
            address=self.address,
            route=self.route,
            status=self.status and int(self.status),
        )


class Trail:
    def __init__(self, audit: Audit, redact: Callable[[str], str]) -> None:
        self._audit = audit
        self._redact = redact
        self._waiting: list[AuditEntry] = []
        self._looks: TTLCache[object, bool] = TTLCache(_MOST_WAITING, ONE_LOOK_SECONDS)
        self._strangers: TTLCache[str | None, bool] = TTLCache(_MOST_FROM_STRANGERS, ONE_LOOK_SECONDS)
        self._lock, self._writing_lock = threading.Lock(), threading.Lock()
        self._trouble = Trouble()
        self._work_came, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="audit", daemon=True)
        self._thread.start()

    def add(self, entry: AuditEntry) -> None:
        """It is on disk within a second, or on return from `flush`."""
        with self._lock:
            if self._is_news(entry) and len(self._waiting) < _MOST_WAITING:
                self._waiting.append(entry)
                self._work_came.set()

    def flush(self) -> None:
        """What cannot be written stays for the next try."""
        with self._writing_lock:
            if not (entries := list(self._waiting)):
                return
            try:
                self._audit.append(list(map(self._fit_to_keep, entries)))
            except Unavailable as error:
                self._trouble.report(error)
                self._work_came.set()
                return
            self._trouble.clear()
            with self._lock:
                del self._waiting[: len(entries)]

    def page(self, where: AuditFilter, limit: int, cursor: str | None) -> AuditPage:
        self.flush()
        return self._audit.page(where, limit, cursor)

    def close(self) -> None:
        self._stopping.set()
        self._work_came.set()
        self._thread.join()
        self.flush()

    def _run(self) -> None:
        while self._work_came.wait() and not self._stopping.wait(_GATHERING_SECONDS):
            self._work_came.clear()
            self.flush()
            if self._stopping.is_set():
                return

    def _is_news(self, entry: AuditEntry) -> bool:
        if entry.actor is None:
            if entry.address in self._strangers or len(self._strangers) >= _MOST_FROM_STRANGERS:
                return False
            self._strangers[entry.address] = True
        elif entry.action in LOOKS or (entry.status or 0) >= 400:
            who = entry.actor, entry.token_id, entry.address
            if (look := hash((who, entry.action, entry.target, entry.detail, entry.status))) in self._looks:
                return False
            self._looks[look] = True
        return True

    def _fit_to_keep(self, entry: AuditEntry) -> AuditEntry:
        kind, _, name = entry.target.partition(" ")
        target = f"{kind} {self._redact(name)}" if kind in _NAMED_BY_SENDERS else entry.target
        return replace(entry, target=_fit(target), detail=entry.detail and _fit(self._redact(entry.detail)))


def _fit(text: str) -> str:
    return cut(text.encode(errors="replace").decode(), MAX_TEXT_LENGTH)
