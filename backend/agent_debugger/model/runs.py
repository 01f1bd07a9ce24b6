"""A run: one trace."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from agent_debugger.model.rules import Flag, Rule
from agent_debugger.model.steps import Notice

RunStatus = Literal["running", "completed", "failed", "paused", "incomplete"]
Outcome = Literal["success", "failure"]
SortKey = Literal["started_at", "duration_ms", "cost_usd", "total_tokens", "step_count", "llm_calls", "error_count"]

# What a metadata key is prefixed with, as a filter or a grouping.
METADATA = "metadata."

# A run with no end is `incomplete` once nothing has arrived for this long.
SILENCE = timedelta(minutes=10)


def status_now(stored: RunStatus, received_at: datetime) -> RunStatus:
    return "incomplete" if stored == "running" and received_at < datetime.now(UTC) - SILENCE else stored


@dataclass(slots=True, kw_only=True)
class Run:
    id: str
    agent: str | None = None
    name: str | None = None
    status: RunStatus = "running"
    outcome: Outcome | None = None
    error: str | None = None
    error_count: int = 0
    started_at: datetime | None = None
    ended_at: datetime | None = None
    received_at: datetime
    duration_ms: float | None = None
    step_count: int = 0
    llm_calls: int = 0
    tool_calls: int = 0
    tool_errors: int = 0
    # Beside those: results that only read like errors.
    apparent_tool_errors: int = 0
    # The mean of what its steps declared.
    confidence: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    total_tokens: int | None = None
    cost_usd: float | None = None
    session_id: str | None = None
    user_id: str | None = None
    version: str | None = None
    prompt_version: str | None = None
    service: str | None = None
    environment: str | None = None
    models: list[str] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)
    request: str | None = None
    output: str | None = None
    # Of a fork's sample: the run and the step that were forked, and the fork.
    forked_from: str | None = None
    forked_at: str | None = None
    fork_id: str | None = None
    has_agent: bool = True
    warnings: list[Notice] = field(default_factory=list)
    # Set where runs are listed or one is asked for, and null within other answers.
    flags: list[Flag] | None = None


@dataclass(slots=True, kw_only=True)
class RunFilter:
    """Every condition that is set must hold."""

    agent: str | None = None
    status: RunStatus | None = None
    outcome: Outcome | None = None
    session_id: str | None = None
    user_id: str | None = None
    model: str | None = None
    tool: str | None = None
    version: str | None = None
    prompt_version: str | None = None
    tag: str | None = None
    service: str | None = None
    environment: str | None = None
    forked_from: str | None = None
    fork_id: str | None = None
    # Only the samples of forks, or none of them.
    forks: bool | None = None
    since: datetime | None = None
    until: datetime | None = None
    # Runs that are going on, or that ended or were last heard of since then.
    active_since: datetime | None = None
    # Runs that failed, did not do their task, or survived an error.
    problems: bool = False
    # Runs that did their task or completed with no outcome, or else runs that did not.
    passed: bool | None = None
    trait: str | None = None
    without_trait: str | None = None
    # The names of filters that a run has no value for.
    lacks: list[str] = field(default_factory=list)
    # Runs that break at least one of these.
    breaking: list[Rule] | None = None
    all: bool = False
    metadata: dict[str, str] = field(default_factory=dict)
    ids: list[str] | None = None
    id_prefix: str | None = None
    # A condition that the store's search has set, in its engine's own terms.
    found_by_search: tuple[str, list[Any]] | None = None


@dataclass(slots=True, frozen=True)
class Order:
    key: SortKey
    descending: bool


NEWEST_FIRST = Order("started_at", descending=True)


@dataclass(slots=True)
class FacetValue:
    value: str
    runs: int


@dataclass(slots=True)
class Facets:
    """The commonest values of each run filter."""

    agent: list[FacetValue]
    model: list[FacetValue]
    tool: list[FacetValue]
    tag: list[FacetValue]
    service: list[FacetValue]
    environment: list[FacetValue]
    version: list[FacetValue]
    prompt_version: list[FacetValue]
