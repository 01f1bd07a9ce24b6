"""Two batches of the same tasks."""

from dataclasses import dataclass
from typing import Literal

from agent_debugger.model.stats import Group

# `flaky` is a task that both passed and failed within a batch. `undecided` has no finished run in one of them.
Change = Literal["regressed", "fixed", "flaky", "failing", "passing", "undecided", "only_a", "only_b"]


@dataclass(slots=True)
class Trials:
    """One task's runs in one batch, with the latest of each kind."""

    runs: int = 0
    passed: int = 0
    failed: int = 0
    passing_run_id: str | None = None
    failing_run_id: str | None = None
    latest_run_id: str | None = None
    request: str | None = None


@dataclass(slots=True, kw_only=True)
class Task:
    """`diff` is the two runs to compare, the passing one first."""

    key: str
    change: Change
    a: Trials
    b: Trials
    diff: tuple[str, str] | None


@dataclass(slots=True, kw_only=True)
class Batches:
    """`p_value` is a sign test's, of the tasks whose pass rate fell against those whose rate rose."""

    group_by: str
    task_key: str
    a: Group
    b: Group
    counts: dict[str, int]
    runs_without_task: int
    worse: int
    better: int
    p_value: float | None
    summary: str
    tasks: list[Task]
    next_cursor: str | None
