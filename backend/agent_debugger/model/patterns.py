"""What goes with failure, success, cost and scores across runs, and the errors that recur."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from agent_debugger.model.proportions import Interval
from agent_debugger.model.steps import Notice

PatternKind = Literal["failure", "success", "efficiency", "satisfaction"]


@dataclass(slots=True)
class Side:
    """`hits` of the `runs` failed, succeeded, or were above a number's split. `value` is that rate, or a mean."""

    runs: int
    hits: int
    value: float


@dataclass(slots=True, kw_only=True)
class Pattern:
    """An association, which need not be a cause. `filter` is the parameters that list the runs that have it.

    `measure` is `outcome`, `cost_usd`, `total_tokens`, `duration_ms` or a score's name. `effect` is the difference
    between the two sides' values. `similar` are weaker patterns that this one accounts for.
    """

    kind: PatternKind
    description: str
    agent: str | None
    measure: str
    filter: dict[str, str]
    with_it: Side
    without_it: Side
    effect: float
    effect_interval: Interval
    p_value: float
    adjusted_p_value: float
    tasks: int | None
    example_run_ids: list[str]
    similar: list[str] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class Patterns:
    """Each p-value is adjusted for all that were `tried`."""

    patterns: list[Pattern]
    next_cursor: str | None
    runs: int
    tried: int
    assumed_successes: int
    warnings: list[Notice]


@dataclass(slots=True, kw_only=True)
class ErrorGroup:
    """`message` has its variable parts taken out, and `example` is a whole one, from the first example run.

    `is_apparent` says that it is a tool's result that only reads like an error.
    """

    message: str
    filter: dict[str, str]
    runs: int
    failed_runs: int
    first_at: datetime | None
    last_at: datetime | None
    example_run_ids: list[str]
    example: str | None = None
    example_step_id: str | None = None
    example_step_name: str | None = None
    is_apparent: bool = False


@dataclass(slots=True)
class ErrorGroups:
    errors: list[ErrorGroup]
    next_cursor: str | None
