"""Remembers, over restarts, that something was erased and is not purged yet."""

import threading
import time
from datetime import datetime, timedelta

from agent_debugger.model.times import from_ns
from agent_debugger.store.protocols import Settings

PURGED_WITHIN = timedelta(hours=24)

# A purge rewrites everything, so erasures are gathered. The hours that are left are for a slow or failed one.
_GATHERING_NS = 20 * 3600 * 10**9
_SINCE, _PAID = "purge.owed_since", "purge.done_at"


class Debt:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        saved = settings.read()
        self._since, self._paid_at = int(saved.get(_SINCE, 0)), int(saved.get(_PAID, 0))
        self.times_incurred = 0

    @property
    def due_by(self) -> datetime | None:
        since = from_ns(self._since)
        return since and since + PURGED_WITHIN

    @property
    def paid_at(self) -> datetime | None:
        return from_ns(self._paid_at)

    @property
    def is_due(self) -> bool:
        """Also when the clock was set back, which could put it off for years."""
        return bool(self._since) and not 0 <= time.time_ns() - self._since < _GATHERING_NS

    def incur(self, is_urgent: bool = False) -> None:
        """Before anything is erased."""
        with self._lock:
            self.times_incurred += 1
            if not self._since or (is_urgent and not self.is_due):
                since = time.time_ns() - (_GATHERING_NS if is_urgent else 0)
                self._settings.write({_SINCE: str(since)})
                self._since = since

    def pay(self, times_incurred: int, began_at: int) -> None:
        """Both as they were when the purge began. What was erased since then needs another."""
        with self._lock:
            since, now = began_at if self.times_incurred > times_incurred else 0, time.time_ns()
            self._settings.write({_SINCE: str(since) if since else None, _PAID: str(now)})
            self._since, self._paid_at = since, now
