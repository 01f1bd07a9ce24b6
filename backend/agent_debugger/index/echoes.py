"""Double instrumentation can report a model call again as a trace of its own. That trace must not be billed."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from typing import Any

from agent_debugger.index.summary import TOKEN_FIELDS
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import Notice, Step, StepRow
from agent_debugger.store.protocols import Runs, RunVersion

_LONGEST_CALL_NS = 3600 * 10**9
_SLACK_MS = 2
_WARNING = "duplicate_call"
_RUN_ID = re.compile("[0-9a-f]{32}")
_UNCOUNTED: dict[str, Any] = dict.fromkeys([*TOKEN_FIELDS, "cost_usd"])


def find_echoes(runs: Runs, written: list[RunVersion]) -> list[RunVersion]:
    """New versions of the runs that turn out to be echoes, whichever of the two traces came first.

    Ids alone prove nothing, since caches and mocks reuse them. The echo also comes from another instrumentation,
    lies within the call, and is the root and the only call of its trace.
    """
    calls = [row for version in written for row in version.steps if row.response_id]
    if not calls:
        return []
    times = [row.begins for row in calls]
    response_ids = {row.response_id for row in calls if row.response_id}
    by_id = defaultdict(list)
    for row in runs.calls_answered_by(response_ids, min(times) - _LONGEST_CALL_NS, max(times) + _LONGEST_CALL_NS):
        by_id[row.response_id].append(row)

    original_of = {}
    for rows in by_id.values():
        for row in (row for row in rows if row.step.parent_id is None):
            others = (other for other in rows if other.sources.scope != row.sources.scope)
            if original := next((other for other in others if _holds(other.step, row.step)), None):
                original_of[row.step.run_id] = original.step.run_id
    echoes = [run for run in runs.get(original_of).values() if run.llm_calls == 1] if original_of else []
    return [_as_echo(run, runs.step_rows(run.id), original_of[run.id]) for run in echoes]


def may_be_echo(run: Run, rows: list[StepRow]) -> bool:
    return run.llm_calls == 1 and any(row.response_id and row.step.parent_id is None for row in rows)


def originals(runs: Runs) -> dict[str, str]:
    """The run that each echo repeats a call of."""
    return {echo: named[0] for echo, message in runs.warned(_WARNING).items() if (named := _RUN_ID.search(message))}


def _holds(call: Step, echo: Step) -> bool:
    if call.run_id == echo.run_id or not (call.started_at and echo.started_at):
        return False
    starts_first = (call.started_at, call.run_id) < (echo.started_at, echo.run_id)
    echo_ends_after_ms = (echo.started_at - call.started_at) / timedelta(milliseconds=1) + (echo.duration_ms or 0)
    return starts_first and echo_ends_after_ms <= (call.duration_ms or 0) + _SLACK_MS


def _as_echo(run: Run, rows: list[StepRow], original_run_id: str) -> RunVersion:
    message = f"This trace repeats a model call of run {original_run_id}, where it is counted. Two libraries report it."
    warnings = [Notice(_WARNING, message)]
    rows = [row for row in rows if not row.step.inferred]
    for row in rows:
        if row.step.type == "llm_call":
            row.step = replace(row.step, type="event", plumbing=True, warnings=warnings, **_UNCOUNTED)
            row.response_id = None
    run = replace(run, llm_calls=0, models=[], has_agent=False, warnings=warnings, **_UNCOUNTED)
    run.step_count, run.tool_calls = len(rows), sum(row.step.type == "tool_call" for row in rows)
    return RunVersion(run, rows, [], whole=True)
