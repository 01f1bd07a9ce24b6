"""Sessions have no table: each is summed up from its runs when it is asked for."""

import re
from collections.abc import Callable
from datetime import UTC, timedelta
from typing import Any

from agent_debugger.model.errors import BadCursor
from agent_debugger.model.runs import RunFilter, status_now
from agent_debugger.model.sessions import Session
from agent_debugger.model.times import LATEST_NS
from agent_debugger.store.embedded.filters import conditions_of
from agent_debugger.store.protocols import SessionPage

Query = Callable[[str, list[Any]], list[Any]]

_CURSOR = re.compile("([0-9]{1,19})-([0-9a-f]{32})")
_IN_ORDER = "ORDER BY listed_at, id"
_TEXT_LENGTH = 2000
_SUMMED = ("error_count", "step_count", "llm_calls", "tool_calls", "input_tokens", "output_tokens", "total_tokens")


def _first(column: str) -> str:
    return f"first({column} {_IN_ORDER}) FILTER ({column} IS NOT NULL)"


def _last(column: str) -> str:
    return f"last({column} {_IN_ORDER})"


def _distinct(column: str) -> str:
    return f"coalesce(list(DISTINCT {column} ORDER BY {column}) FILTER ({column} IS NOT NULL), [])"


_FIELDS = {
    "id": "session_id",
    "run_ids": f"list(id {_IN_ORDER})",
    "user_id": _first("user_id"),
    "agents": _distinct("agent"),
    "prompt_versions": _distinct("prompt_version"),
    "status": _last("status"),
    "outcome": f"{_last('outcome')} FILTER (outcome IS NOT NULL)",
    "failed_runs": "count(*) FILTER (outcome = 'failure')",
    "started_at": "min(started_at)",
    "ended_at": "max(ended_at)",
    **{name: f"sum({name})" for name in _SUMMED},
    "cost_usd": "round(sum(cost_usd), 12)",
    "request": _first(f"left(request, {_TEXT_LENGTH})"),
    "output": _last(f"left(output, {_TEXT_LENGTH})"),
    "received_at": _last("received_at"),
    "listed_at": "max(listed_at)",
}


def page(query: Query, where: RunFilter, limit: int, cursor: str | None) -> SessionPage:
    conditions, values = conditions_of(where)
    rows = query(
        f"""WITH page AS (
            SELECT session_id, max((listed_at, id)) AS latest FROM runs
            WHERE has_agent AND session_id IN (SELECT session_id FROM runs WHERE {conditions})
            GROUP BY session_id HAVING latest < (?::BIGINT, ?) ORDER BY latest DESC LIMIT {limit + 1:d}
        )
        SELECT {", ".join(_FIELDS.values())} FROM runs JOIN page USING (session_id) WHERE has_agent
        GROUP BY session_id, latest ORDER BY latest DESC""",
        [*values, *_after(cursor)],
    )
    sessions = [_session(dict(zip(_FIELDS, row, strict=True))) for row in rows[:limit]]
    return SessionPage(sessions, f"{rows[limit - 1][-1]}-{sessions[-1].run_ids[-1]}" if len(rows) > limit else None)


def _after(cursor: str | None) -> tuple[int, str]:
    if not cursor:
        return 2**63 - 1, ""
    parts = _CURSOR.fullmatch(cursor)
    if not parts or int(parts[1]) > LATEST_NS:
        raise BadCursor
    return int(parts[1]), parts[2]


def _session(fields: dict[str, Any]) -> Session:
    del fields["listed_at"]
    fields["status"] = status_now(fields["status"], fields.pop("received_at").replace(tzinfo=UTC))
    start, end = (moment and moment.replace(tzinfo=UTC) for moment in (fields["started_at"], fields["ended_at"]))
    if fields["status"] in ("running", "incomplete"):
        end = None
    duration_ms = (end - start) / timedelta(milliseconds=1) if start and end and end >= start else None
    fields.update(started_at=start, ended_at=end, duration_ms=duration_ms)
    return Session(**fields)
