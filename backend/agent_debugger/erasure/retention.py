"""Applies retention's limits, as a chore."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from agent_debugger.access.audit import Deed, Trail
from agent_debugger.erasure.clock import DAY_NS, WaryClock
from agent_debugger.erasure.eraser import Eraser
from agent_debugger.erasure.expiry import GIGABYTE, Bookmarks, Lot, bookmarks_in, expiry_of, lots_in
from agent_debugger.erasure.purge import Purge
from agent_debugger.index.follower import Follower
from agent_debugger.model.access import Caller
from agent_debugger.model.erasure import RetentionLimits, RetentionPreview
from agent_debugger.store.protocols import Store

_LOTS_AT_ONCE = 1000
# A look goes over every run, so it is put off to take a hundredth of the time at most.
_REST = 100
_ITSELF = Caller("retention", "admin")


class Retention:
    def __init__(
        self,
        store: Store,
        follower: Follower,
        eraser: Eraser,
        purge: Purge,
        trail: Trail,
        limits: Callable[[], RetentionLimits],
    ) -> None:
        self.clock = WaryClock(store.settings)
        self._store, self._follower, self._eraser, self._purge = store, follower, eraser, purge
        self._trail, self._limits = trail, limits
        self._applied = limits()
        self._resting_until = 0.0
        self._trimmed_at = 0

    def preview(self, limits: RetentionLimits) -> RetentionPreview:
        self._follower.catch_up_with_unindexed()
        store, now = self._store, time.time_ns()
        stored_bytes = store.disk_space()[0]
        expiry = expiry_of(lots_in(store, bookmarks_in(store), limits, now), limits, now, stored_bytes)
        size = round(sum(lot.size for lot in expiry.going) * stored_bytes / max(1, store.record_bytes()[0]))
        return RetentionPreview(_runs_in(expiry.going), size, _runs_in(expiry.spared), stored_bytes)

    def apply(self) -> None:
        """It waits out a rebuild, during which an agent's run could pass for a trace with none."""
        if (limits := self._limits()) != self._applied:
            self.clock.trust()
            self._applied, self._resting_until, self._trimmed_at = limits, 0.0, 0
        if limits == RetentionLimits() or time.monotonic() < self._resting_until:
            return
        now = self.clock.now()
        if limits.audit_days:
            self._trim_trail(now, limits.audit_days)
        if self._follower.is_rebuilding():
            return
        if limits.retention_days or limits.retention_no_agent_days:
            self._remove(replace(limits, retention_gb=None), now)
        if limits.retention_gb and self._store.disk_space()[0] > limits.retention_gb * GIGABYTE:
            self._fit(RetentionLimits(retention_gb=limits.retention_gb))

    def _fit(self, limits: RetentionLimits) -> None:
        """Files keep their size when runs go, so they are shrunk before the measure that counts, and after."""
        if not self._look(limits, time.time_ns())[0]:
            return
        began = time.monotonic()
        self._purge.shrink()
        if self._remove(limits, time.time_ns()):
            self._purge.shrink()
        self._resting_until = time.monotonic() + 4 * (time.monotonic() - began)

    def _look(self, limits: RetentionLimits, now: int) -> tuple[list[Lot], Bookmarks]:
        self._follower.catch_up_with_unindexed()
        began, bookmarks = time.monotonic(), bookmarks_in(self._store)
        lots = lots_in(self._store, bookmarks, limits, now)
        going = expiry_of(lots, limits, now, self._store.disk_space()[0]).going
        self._resting_until = time.monotonic() + _REST * (time.monotonic() - began)
        return going, bookmarks

    def _remove(self, limits: RetentionLimits, now: int) -> bool:
        """Says whether it removed anything. It stops for a new bookmark, or a limit that was corrected."""
        going, bookmarks = self._look(limits, now)
        removed: list[Lot] = []
        try:
            for start in range(0, len(going), _LOTS_AT_ONCE):
                is_outdated = self._limits() != self._applied or bookmarks_in(self._store) != bookmarks
                if is_outdated or self._purge.stopping.is_set():
                    break
                removed += self._erase(going[start : start + _LOTS_AT_ONCE])
        finally:
            self._tell(removed, limits)
        return bool(removed)

    def _erase(self, lots: list[Lot]) -> list[Lot]:
        """Not one that got more meanwhile."""
        current = self._store.journal.holdings([run_id for lot in lots for run_id in lot.runs])
        lots = [lot for lot in lots if all(current.get(run_id) == held for run_id, held in lot.runs.items())]
        if run_ids := [run_id for lot in lots for run_id in lot.runs]:
            self._eraser.expire(run_ids)
        if chunk_ids := [lot.loose_chunk_id for lot in lots if lot.loose_chunk_id]:
            self._eraser.erase_loose_chunks(chunk_ids)
        return lots

    def _trim_trail(self, now: int, days: float) -> None:
        """Once a day, since it leaves an entry of its own."""
        if abs(now - self._trimmed_at) < min(days, 1) * DAY_NS:
            return
        before = datetime.fromtimestamp(max(0, now - days * DAY_NS) / 1e9, UTC)
        if count := self._store.audit.remove_before(before):
            detail = f"audit_days={days:g}; {count:,} from before {before:%Y-%m-%d %H:%M} UTC"
            self._trail.add(Deed(_ITSELF).entry("delete", "audit entries", detail))
        self._trimmed_at = now

    def _tell(self, removed: list[Lot], limits: RetentionLimits) -> None:
        for reason in dict.fromkeys(lot.reason for lot in removed):
            lots = [lot for lot in removed if lot.reason == reason]
            latest = datetime.fromtimestamp(max(lot.stored_at for lot in lots) / 1e9, UTC)
            detail = f"{reason}={getattr(limits, str(reason)):g}; last active up to {latest:%Y-%m-%d %H:%M} UTC"
            if chunks := sum(not lot.runs for lot in lots):
                detail += f"; also {chunks:,} of the batches of logs that have no run"
            runs = _runs_in(lots)
            self._trail.add(Deed(_ITSELF).entry("delete", f"{runs:,} run{'s' * (runs != 1)}", detail))
        self._trail.flush()


def _runs_in(lots: list[Lot]) -> int:
    return sum(len(lot.runs) for lot in lots)
