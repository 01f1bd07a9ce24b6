"""A run filter as SQL."""

from datetime import UTC, datetime, timedelta
from typing import Any

from agent_debugger.model.runs import SILENCE, RunFilter
from agent_debugger.model.times import to_ns
from agent_debugger.store.embedded import tables

LIST_FILTERS = {"model": "models", "tool": "tools", "tag": "tags"}
# Takes ids joined by commas, which is far quicker to bind than a list.
LISTED = "IN (SELECT unnest(string_split(?, ',')))"

_EQUAL_FILTERS = (
    "agent",
    "outcome",
    "session_id",
    "user_id",
    "version",
    "prompt_version",
    "service",
    "environment",
    "forked_from",
    "fork_id",
)


def conditions_of(where: RunFilter) -> tuple[str, list[Any]]:
    terms: list[tuple[str, Any]] = [(f'"{name}" = ?', getattr(where, name)) for name in _EQUAL_FILTERS]
    terms += [(f"list_contains({column}, ?)", getattr(where, name)) for name, column in LIST_FILTERS.items()]
    terms += [("list_contains(metadata_pairs, ?)", tables.metadata_pair(*pair)) for pair in where.metadata.items()]
    if where.status in ("running", "incomplete"):
        comparison = ">=" if where.status == "running" else "<"
        silent_since = (datetime.now(UTC) - SILENCE).replace(tzinfo=None)
        condition = f"status = 'running' AND received_at {comparison} ?"
        terms.append(
            (condition if where.status == "running" else f"({condition} OR status = 'incomplete')", silent_since)
        )
    else:
        terms.append(("status = ?", where.status))
    if where.since:
        terms.append(("listed_at >= ?", to_ns(where.since)))
    if where.until:
        terms.append(("listed_at <= ?", to_ns(where.until)))
    if where.active_since:
        # A run that is still going may have been silent for a while.
        silence = f"CASE status WHEN 'running' THEN {SILENCE // timedelta(microseconds=1)} ELSE 0 END"
        terms.append((f"epoch_us(coalesce(ended_at, received_at)) + {silence} >= ?", to_ns(where.active_since) // 1000))
    if where.ids is not None:
        terms.append((f"id {LISTED}", ",".join(where.ids)))
    if where.problems:
        terms.append(("(error_count > 0 OR status = 'failed' OR outcome = ?)", "failure"))
    terms.append(("(forked_from IS NOT NULL) = ?", where.forks))
    if not where.all:
        terms.append(("has_agent = ?", True))
    given = [(condition, value) for condition, value in terms if value is not None]
    return " AND ".join(condition for condition, _ in given) or "true", [value for _, value in given]
