"""Keeps a background thread's storage failure where /health can see it."""

import logging

from agent_debugger.model.errors import Unavailable

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0


class Trouble:
    """Work is retried every second, but each failure is logged once."""

    def __init__(self, work: str = "Indexing") -> None:
        self._work = work
        self.message: str | None = None

    def report(self, error: Exception) -> None:
        expected = isinstance(error, Unavailable)
        message = str(error) if expected else f"{self._work} failed ({type(error).__name__}); see the server's log."
        if message != self.message:
            log.error("%s", message, exc_info=None if expected else error)
        self.message = message

    def clear(self) -> None:
        self.message = None
