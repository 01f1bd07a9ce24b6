"""Remembers, over restarts and for all backends, that something was erased and is not purged yet."""

import time
from datetime import datetime, timedelta

from agent_debugger.model.times import from_ns
from agent_debugger.store.protocols import Settings

PURGED_WITHIN = timedelta(hours=24)

# A purge rewrites everything, so erasures are gathered. The hours that are left are for a slow or failed one.
_GATHERING_NS = 20 * 3600 * 10**9
_SINCE, _PAID = "purge.owed_since", "purge.done_at"
# The time of the latest erasure, and what that was when the last purge began.
_LATEST, _COVERED = "purge.latest_erasure", "purge.covered_erasure"


class Debt:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @property
    def latest(self) -> int:
        """It changes with each erasure."""
        return int(self._settings.read().get(_LATEST, 0))

    @property
    def due_by(self) -> datetime | None:
        since = from_ns(self._since())
        return since and since + PURGED_WITHIN

    @property
    def paid_at(self) -> datetime | None:
        return from_ns(int(self._settings.read().get(_PAID, 0)))

    @property
    def is_due(self) -> bool:
        return _is_due(self._since())

    def incur(self, is_urgent: bool = False) -> None:
        """Before anything is erased."""
        now, since = time.time_ns(), self._since()
        if not since or (is_urgent and not _is_due(since)):
            since = now - (_GATHERING_NS if is_urgent else 0)
        self._settings.write({_SINCE: str(since), _LATEST: str(now)})

    def pay(self, latest: int) -> None:
        """`latest` is as it was when the purge began. What was erased since then needs another."""
        self._settings.write({_SINCE: None, _COVERED: str(latest), _PAID: str(time.time_ns())})

    def _since(self) -> int:
        saved = self._settings.read()
        is_uncovered = saved.get(_LATEST, "0") != saved.get(_COVERED, "0")
        return int(saved.get(_SINCE) or (saved[_LATEST] if is_uncovered else 0))


def _is_due(since: int) -> bool:
    """Also when the clock was set back, which could put it off for years."""
    return bool(since) and not 0 <= time.time_ns() - since < _GATHERING_NS
