"""Ids of runs and steps. A run's id is its trace id; a step's id is that, a dash and its span id."""

import hashlib
import re

_RUN_ID = re.compile("[0-9a-fA-F]{32}")
_STEP_ID = re.compile("([0-9a-f]{32})-([0-9a-f]{16})")

# The record files logs that belong to no run under this id, which no trace may have.
NO_RUN = "0" * 32


def run_id_for(given: str) -> str:
    """The id of a run, given either that id or the name that a client chose for it."""
    if _RUN_ID.fullmatch(given) and given != NO_RUN:
        return given.lower()
    return _digest(given)[:32]


def span_id_for(given: str) -> str:
    """The span id of a step, given either the step's id or the name that a client chose for it."""
    parts = split_step_id(given)
    return parts[1] if parts else _digest(given)[:16]


def step_id(run_id: str, span_id: str) -> str:
    return f"{run_id}-{span_id}"


def split_step_id(given: str) -> tuple[str, str] | None:
    """The run id and span id, or None for a string that is no step id."""
    match = _STEP_ID.fullmatch(given)
    return (match[1], match[2]) if match else None


def cause_id(run_id: str, given: str, native: bool) -> str:
    """A cause may be named by its step id, by its span id or, natively, by the id that the client chose."""
    if split_step_id(given):
        return given
    if native:
        return step_id(run_id, span_id_for(given))
    as_span = step_id(run_id, given.lower())
    return as_span if split_step_id(as_span) else given


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
