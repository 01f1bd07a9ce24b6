"""The time that ages are counted from. A clock that jumps a year ahead must not make every run a year old."""

import logging
import time

from agent_debugger.store.protocols import Settings

log = logging.getLogger(__name__)

HOUR_NS = 3600 * 10**9
DAY_NS = 24 * HOUR_NS

_KEY = "retention.clock"
# After a jump or a long stop, a day is made up at the start and another in each hour.
_CATCHING_UP = 24


class WaryClock:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._saved = int(settings.read().get(_KEY, 0))
        self._believed = min(self._saved + DAY_NS, max(self._saved, time.time_ns())) if self._saved else time.time_ns()
        self._read_at = time.monotonic_ns()
        self._has_warned = False

    def now(self) -> int:
        """Never later than the system's."""
        system, read_at = time.time_ns(), time.monotonic_ns()
        reach = self._believed + _CATCHING_UP * (read_at - self._read_at)
        self._believed, self._read_at = max(self._believed, min(system, reach)), read_at
        if abs(self._believed - self._saved) > HOUR_NS:
            self._save()
        if (days := (system - self._believed) // DAY_NS) > 0 and not self._has_warned:
            log.warning("The clock is %d days past retention's last look. It catches up by a day each hour.", days)
        self._has_warned = days > 0
        return min(system, self._believed)

    def trust(self) -> None:
        """For when someone sets a limit, who has seen what it would remove."""
        self._believed = time.time_ns()
        self._save()

    def _save(self) -> None:
        self._settings.write({_KEY: str(self._believed)})
        self._saved = self._believed
