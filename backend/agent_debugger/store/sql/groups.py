"""The figures of groups of runs."""

from collections.abc import Collection
from typing import Any

from agent_debugger.model.batches import Trials
from agent_debugger.model.json_values import as_text
from agent_debugger.model.runs import RunFilter
from agent_debugger.model.stats import CallFigures, Group, Percentiles, Spread
from agent_debugger.model.times import from_ns
from agent_debugger.store.analytics import GroupBy
from agent_debugger.store.sql.filters import AMONG, FAILED, PASSED, Query, conditions_of
from agent_debugger.store.sql.keys import key_of, read_key
from agent_debugger.store.sql.scores import RUN_SCORES

_PERCENTILES = "quantile_cont(duration_ms, [0.5, 0.9, 0.95, 0.99])"
_SUMMED = ("input_tokens", "output_tokens", "total_tokens", "cache_read_tokens")
_COUNTED = ("llm_calls", "tool_calls", "tool_errors", "apparent_tool_errors")
_SPREADS = {
    "cost_per_run": "cost_usd",
    "tokens_per_run": "total_tokens",
    "steps_per_run": "step_count",
    "duration_ms": "duration_ms",
    "confidence": "confidence",
}


def _ratio(part: str, whole: str) -> str:
    """Over the runs that have both."""
    known = f"FILTER (WHERE {part} IS NOT NULL AND {whole} > 0)"
    return f"sum({part}) {known} / sum({whole}) {known}"


def _spread(column: str) -> str:
    return f"(count({column}), avg({column}), stddev_samp({column}))"


_FIGURES = {
    "runs": "count(*)",
    "users": "count(DISTINCT user_id)",
    "successes": f"count(*) FILTER (WHERE {PASSED})",
    "failures": f"count(*) FILTER (WHERE {FAILED})",
    "assumed_successes": f"count(*) FILTER (WHERE {PASSED} AND outcome IS NULL)",
    "cost_usd": "round(sum(cost_usd), 12)",
    **{name: f"sum({name})" for name in _SUMMED},
    **{name: f"coalesce(sum({name}), 0)" for name in _COUNTED},
    "cache_hit_rate": _ratio("cache_read_tokens", "input_tokens"),
    "tokens_per_step": _ratio("total_tokens", "llm_calls"),
    "tool_error_rate": _ratio("tool_errors", "tool_calls"),
    "latency_ms": _PERCENTILES,
    **{name: _spread(column) for name, column in _SPREADS.items()},
    "first_at": "min(listed_at)",
    "last_at": "max(listed_at)",
}


def groups(
    query: Query, where: RunFilter, by: GroupBy | None, limit: int, offset: int, latest_first: bool
) -> tuple[dict[str | None, Group], int]:
    """By their stored keys."""
    keyed, values = _keyed(where, by)
    order = "max(listed_at) DESC, key DESC" if latest_first else "count(*) DESC, key"
    grouping = "" if by is None else f"GROUP BY key ORDER BY {order} LIMIT {limit:d} OFFSET {offset:d}"
    sql = f"SELECT any_value(key), count(*) OVER (), {', '.join(_FIGURES.values())} FROM {keyed} {grouping}"
    rows = query(sql, values)
    found = {key: _group(read_key(by, key), dict(zip(_FIGURES, figures, strict=True))) for key, _, *figures in rows}
    return found, rows[0][1] if rows else 0


def add_scores(query: Query, where: RunFilter, by: GroupBy | None, found: dict[str | None, Group]) -> None:
    keyed, values = _keyed(where, by)
    rows = query(
        f"""SELECT key, score, {_spread("value")} FROM {keyed} JOIN {RUN_SCORES} ON run_id = id
        WHERE key IS NULL OR key {AMONG} GROUP BY key, score ORDER BY score""",
        [*values, as_text(list(found))],
    )
    for key, name, spread in rows:
        if key in found:
            found[key].scores[name] = Spread(*spread)


def calls(query: Query, where: RunFilter, by: str, names: Collection[str]) -> dict[str, CallFigures]:
    conditions, values = conditions_of(where)
    types = "'llm_call'" if by == "model" else "'tool_call', 'tool_result'"
    steps = f"steps WHERE type IN ({types}) AND name {AMONG} AND run_id IN (SELECT id FROM runs WHERE {conditions})"
    values = [as_text(list(names)), *values]
    rows = query(
        f"""SELECT name, count(*) FILTER (WHERE type = 'tool_result'), count(*),
            count(*) FILTER (WHERE status = 'error'), sum(total_tokens), round(sum(cost_usd), 12), {_PERCENTILES}
        FROM {steps} GROUP BY name""",
        values,
    )
    found = {
        name: CallFigures(count, errors, tokens, cost, Percentiles(*latency or ()))
        for name, _, count, errors, tokens, cost, latency in rows
    }
    if any(results for _, results, *_ in rows):
        for name, count, errors in _paired_counts(query, steps, values):
            if figures := found.get(name):
                figures.calls, figures.errors = count, errors
    return found


def _paired_counts(query: Query, steps: str, values: list[Any]) -> list[Any]:
    """A native run may record a call, its result or both, and the error on either. Within a run they pair up."""
    sql = f"""SELECT name, sum(calls), sum(errors) FROM (
        SELECT name, max(calls) AS calls, max(errors) AS errors FROM (
            SELECT name, run_id, count(*) AS calls, count(*) FILTER (WHERE status = 'error') AS errors
            FROM {steps} GROUP BY name, run_id, type
        ) GROUP BY name, run_id
    ) GROUP BY name"""
    return query(sql, values)


def trials(query: Query, where: RunFilter, by: str) -> dict[str | None, Trials]:
    keyed, values = _keyed(where, by)
    latest = "arg_max(nullif(id, ''), listed_at)"  # Of no runs, ClickHouse gives null only for what may be null.
    rows = query(
        f"""SELECT key, count(*), count(*) FILTER (WHERE {PASSED}), count(*) FILTER (WHERE {FAILED}),
            {latest} FILTER (WHERE {PASSED}), {latest} FILTER (WHERE {FAILED}), {latest},
            arg_max(left(request, 200), listed_at)
        FROM {keyed} GROUP BY key""",
        values,
    )
    return {read_key(by, key): Trials(*figures) for key, *figures in rows}


def _keyed(where: RunFilter, by: GroupBy | None) -> tuple[str, list[Any]]:
    (key, key_values), (conditions, values) = key_of(by), conditions_of(where)
    return f"(SELECT *, {key} AS key FROM runs WHERE {conditions})", key_values + values


def _group(key: str | None, figures: dict[str, Any]) -> Group:
    figures |= {name: Spread(*figures[name]) for name in _SPREADS}
    figures |= {name: from_ns(figures[name]) for name in ("first_at", "last_at")}
    figures["latency_ms"] = Percentiles(*figures["latency_ms"] or ())
    return Group(key=key, **figures)
