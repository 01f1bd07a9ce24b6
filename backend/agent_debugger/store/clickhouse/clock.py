"""The revisions of rows. A later write must have a higher one, whichever backend makes it."""

import threading
import time


class Clock:
    """Nanoseconds that follow ClickHouse's own clock, and never repeat or go back."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._offset = self._last = 0

    def tick(self) -> int:
        with self._lock:
            self._last = max(time.time_ns() + self._offset, self._last + 1)
            return self._last

    def here(self, revision: int) -> int:
        """As a time of this machine."""
        return revision - self._offset

    def pass_over(self, revision: int) -> None:
        with self._lock:
            self._last = max(self._last, revision)

    def follow(self, server_time: int, asked_at: int, answered_at: int) -> None:
        """The server's time was read between those two of this machine. It moves no further than that proves."""
        self._offset = min(max(self._offset, server_time - answered_at), server_time - asked_at)
