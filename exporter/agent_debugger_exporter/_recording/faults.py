"""A fault in recording costs the recording, never the agent."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_log = logging.getLogger("agent_debugger_exporter")
_MOST_WARNINGS = 100
_said: set[str] = set()


@contextmanager
def never_raising(subject: str) -> Iterator[None]:
    """Only ever around our own code."""
    try:
        yield
    except Exception as fault:
        with suppress(Exception):  # Logging needs stack too, and the fault may be that there is none left.
            warn_once(f"Could not record {subject}.", fault)


def warn_once(message: str, fault: Exception | None = None) -> None:
    if message not in _said and len(_said) < _MOST_WARNINGS:
        _said.add(message)
        _log.warning(message, exc_info=fault)
