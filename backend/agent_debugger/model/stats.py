"""Figures over many runs. A `filter` is the parameters that, added to those of the request, list just those runs."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from agent_debugger.model.proportions import Interval
from agent_debugger.model.steps import Notice

Leaning = Literal["higher", "lower", "no evidence", "too small"]


@dataclass(slots=True)
class Spread:
    """Over the `runs` for which the figure is known."""

    runs: int = 0
    mean: float | None = None
    deviation: float | None = None


@dataclass(slots=True)
class Percentiles:
    p50: float | None = None
    p90: float | None = None
    p95: float | None = None
    p99: float | None = None


@dataclass(slots=True)
class CallFigures:
    """Of the calls of one tool or model, where the other figures are of the whole runs that made them."""

    calls: int
    errors: int
    total_tokens: int | None
    cost_usd: float | None
    latency_ms: Percentiles


@dataclass(slots=True, kw_only=True)
class Gap:
    """A group's success rate less that of all other runs. The interval allows for the number of groups."""

    difference: float | None
    interval: Interval | None
    verdict: Leaning


@dataclass(slots=True, kw_only=True)
class Group:
    """`successes` include `assumed_successes`: completed runs with no outcome. Runs that are not over are neither.

    `tokens_per_step` is for one model call. `confidence` and each score count a run once, by its mean.
    """

    key: str | None
    filter: dict[str, str] = field(default_factory=dict)
    runs: int
    users: int
    successes: int
    failures: int
    assumed_successes: int
    success_rate: float | None = None
    success_interval: Interval | None = None
    too_small: bool = False
    gap: Gap | None = None
    cost_usd: float | None
    input_tokens: int | None
    output_tokens: int | None
    total_tokens: int | None
    cache_read_tokens: int | None
    cache_hit_rate: float | None
    tokens_per_step: float | None
    llm_calls: int
    tool_calls: int
    tool_errors: int
    apparent_tool_errors: int
    tool_error_rate: float | None
    latency_ms: Percentiles
    cost_per_run: Spread
    tokens_per_run: Spread
    steps_per_run: Spread
    duration_ms: Spread
    confidence: Spread
    scores: dict[str, Spread] = field(default_factory=dict)
    calls: CallFigures | None = None
    first_at: datetime | None
    last_at: datetime | None


@dataclass(slots=True, kw_only=True)
class Stats:
    """The largest groups first. A run with several models, tools or tags is in the group of each."""

    group_by: str | None
    groups: list[Group]
    group_count: int
    next_cursor: str | None
    total: Group
    assumed_successes: int


@dataclass(slots=True)
class Series:
    """Each point's `key` is the start of its period. A period with no run has no point."""

    key: str | None
    points: list[Group]


@dataclass(slots=True)
class History:
    period_seconds: int
    series: list[Series]


@dataclass(slots=True, kw_only=True)
class Difference:
    """B less A, with a 95% interval that makes no allowance for the number of figures."""

    figure: str
    a: float | None
    b: float | None
    difference: float | None
    interval: Interval | None
    verdict: Leaning


@dataclass(slots=True)
class Prompt:
    """The system prompt of a group's latest run."""

    text: str
    run_id: str
    step_id: str


@dataclass(slots=True, kw_only=True)
class GroupComparison:
    group_by: str
    a: Group
    b: Group
    differences: list[Difference]
    a_prompt: Prompt | None
    b_prompt: Prompt | None
    warnings: list[Notice]


@dataclass(slots=True)
class Dimension:
    """Something to group by, with the runs that have it and its number of values."""

    name: str
    runs: int
    values: int


@dataclass(slots=True)
class Dimensions:
    dimensions: list[Dimension]


@dataclass(slots=True)
class Score:
    """From an evaluation. With `response_id`, it is of the run that has that model call, if there is one."""

    name: str
    value: float
    run_id: str | None = None
    response_id: str | None = None
