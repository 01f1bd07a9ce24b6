"""Sessions have no table: each is summed up from its runs when it is asked for."""

from datetime import timedelta
from typing import Any

from agent_debugger.model.runs import RunFilter, status_now
from agent_debugger.model.sessions import Session
from agent_debugger.model.times import from_ns
from agent_debugger.store.protocols import SessionPage
from agent_debugger.store.sql.cursors import read_cursor
from agent_debugger.store.sql.filters import Query, conditions_of

_PLACE = "(listed_at, id)"
_TEXT_LENGTH = 2000
_SUMMED = ("error_count", "step_count", "llm_calls", "tool_calls", "input_tokens", "output_tokens", "total_tokens")

# arg_min and arg_max pass over nulls, but not over a list that holds one.
_FIELDS = {
    "id": "session_id",
    "run_ids": f"list({_PLACE})",
    "user_id": f"arg_min(user_id, {_PLACE})",
    "agents": "list(DISTINCT agent)",
    "prompt_versions": "list(DISTINCT prompt_version)",
    "status": f"arg_max(status, {_PLACE})",
    "outcome": f"arg_max(outcome, {_PLACE})",
    "failed_runs": "count(*) FILTER (WHERE outcome = 'failure')",
    "started_at": "epoch_us(min(started_at))",
    "ended_at": "epoch_us(max(ended_at))",
    **{name: f"sum({name})" for name in _SUMMED},
    "cost_usd": "round(sum(cost_usd), 12)",
    "request": f"arg_min(left(request, {_TEXT_LENGTH}), {_PLACE})",
    "output": f"arg_max([left(output, {_TEXT_LENGTH})], {_PLACE})[1]",
    "received_at": f"epoch_us(arg_max(received_at, {_PLACE}))",
    "listed_at": "max(listed_at)",
}


def page(query: Query, where: RunFilter, limit: int, cursor: str | None) -> SessionPage:
    conditions, values = conditions_of(where)
    rows = query(
        f"""SELECT {", ".join(_FIELDS.values())} FROM runs WHERE has_agent AND session_id IN (
            SELECT session_id FROM runs
            WHERE has_agent AND session_id IN (SELECT session_id FROM runs WHERE {conditions})
            GROUP BY session_id HAVING max({_PLACE}) < (?::BIGINT, ?) ORDER BY max({_PLACE}) DESC LIMIT {limit + 1:d}
        ) GROUP BY session_id ORDER BY max({_PLACE}) DESC""",
        [*values, *(read_cursor(cursor) if cursor else (2**63 - 1, ""))],
    )
    sessions = [_session(dict(zip(_FIELDS, row, strict=True))) for row in rows[:limit]]
    return SessionPage(sessions, f"{rows[limit - 1][-1]}-{sessions[-1].run_ids[-1]}" if len(rows) > limit else None)


def _session(fields: dict[str, Any]) -> Session:
    del fields["listed_at"]
    fields["run_ids"] = [run_id for _, run_id in sorted(fields["run_ids"])]
    fields |= {name: sorted(set(fields[name]) - {None}) for name in ("agents", "prompt_versions")}
    fields |= {name: from_ns(1000 * (fields[name] or 0)) for name in ("started_at", "ended_at", "received_at")}
    fields["status"] = status_now(fields["status"], fields.pop("received_at"))
    start, end = fields["started_at"], None if fields["status"] in ("running", "incomplete") else fields["ended_at"]
    duration_ms = (end - start) / timedelta(milliseconds=1) if start and end and end >= start else None
    fields.update(ended_at=end, duration_ms=duration_ms)
    return Session(**fields)
