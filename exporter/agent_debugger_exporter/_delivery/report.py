"""Counts what was sent and dropped, and tells the user without flooding their log."""

import logging
import time
from collections import Counter
from dataclasses import dataclass

log = logging.getLogger("agent_debugger_exporter")

_REPEAT_SECONDS = 60


@dataclass(frozen=True, kw_only=True)
class Stats:
    """Finished spans and log records, counted together. `sent` and `dropped` are this process's doing."""

    sent: int
    waiting: int
    dropped: int
    problem: str | None


class Report:
    def __init__(self) -> None:
        self.sent = 0
        self.dropped = 0
        self.problem: str | None = None
        self._said: set[str] = set()
        self._untold: Counter[str] = Counter()
        self._told_at = -float("inf")

    def once(self, topic: str, message: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            log.warning("agent-debugger: %s", printable(message))

    def drop(self, count: int, reason: str) -> None:
        self.dropped += count
        self._untold[reason] += count

    def tell_drops(self, at_once: bool = False) -> None:
        if not self._untold or (not at_once and time.monotonic() - self._told_at < _REPEAT_SECONDS):
            return
        untold, self._untold, self._told_at = self._untold, Counter(), time.monotonic()
        for reason, count in list(untold.items()):
            log.warning("agent-debugger: dropped %d spans or log records. %s", count, printable(reason))


def printable(text: str) -> str:
    """What a server says must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
