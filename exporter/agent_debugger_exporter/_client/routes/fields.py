"""Values and groups of keyword arguments that several routes take."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, TypedDict

from agent_debugger_exporter._client.requests import Json, Repeated, known, path

Outcome = Literal["success", "failure"]
StepType = Literal["llm_call", "tool_call", "tool_result", "sub_agent", "event"]
Time = datetime | str


class RunFilters(TypedDict, total=False):
    agent: str | None
    status: Literal["running", "completed", "failed", "paused", "incomplete"] | None
    outcome: Outcome | None
    session_id: str | None
    user_id: str | None
    model: str | None
    tool: str | None
    version: str | None
    prompt_version: str | None
    tag: str | None
    service: str | None
    environment: str | None
    forked_from: str | None
    fork_id: str | None
    forks: bool | None
    metadata: Mapping[str, Any] | None
    since: Time | None
    until: Time | None
    problems: bool
    all: bool
    passed: bool | None
    id_prefix: str | None
    trait: str | None
    without_trait: str | None
    lacks: str | Sequence[str] | None
    flagged: Literal["any", "breach", "unusual"] | None
    rule: str | None


class CountedFilters(RunFilters, total=False):
    """For figures over many runs, which leave forks out unless they are asked for."""

    q: str | None
    include_forks: bool


class StepFields(TypedDict, total=False):
    input: Any
    output: Any
    error: str | Mapping[str, Any] | None
    step_id: str | None
    parent_id: str | None
    started_at: Time | None
    duration_ms: float | None
    input_tokens: int | None
    output_tokens: int | None
    metadata: Mapping[str, Any] | None
    reasoning: str | None
    confidence: float | None
    alternatives: Any
    state: Any
    state_patch: Any
    caused_by: Sequence[str] | None
    reads: Sequence[str] | None
    changes: Sequence[Mapping[str, Any]] | None


def filter_query(filters: Mapping[str, Any], shape: type = RunFilters) -> Json:
    """It also takes `metadata.<key>`, so that the `filter` of a group or a pattern can be passed as it is."""
    spelt_out = {name: value for name, value in filters.items() if name.startswith("metadata.")}
    query = known({name: value for name, value in filters.items() if name not in spelt_out}, shape) | spelt_out
    if not isinstance(query.get("lacks"), str | None):
        query["lacks"] = Repeated(query["lacks"])
    metadata = query.pop("metadata", None) or {}
    times = {name: zoned(query.get(name)) for name in ("since", "until")}
    return query | times | {f"metadata.{key}": value for key, value in metadata.items()}


def timeline_path(name: str, run_id: str | None, session_id: str | None) -> str:
    """A route that exists both below a run and below a session."""
    if run_id is not None and session_id is None:
        return path(f"/api/runs/{{}}/{name}", run_id)
    if session_id is not None and run_id is None:
        return path(f"/api/sessions/{{}}/{name}", session_id)
    raise TypeError("Give either a run's id or `session_id`.")


def zoned(time: Time | None) -> Time | None:
    """To Python a datetime with no zone is local, and the server would take it for UTC."""
    return time.astimezone() if isinstance(time, datetime) and time.tzinfo is None else time
