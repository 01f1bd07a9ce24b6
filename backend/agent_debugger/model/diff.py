"""Two runs, aligned step by step."""

from dataclasses import dataclass
from typing import Any, Literal

from agent_debugger.model.runs import Run
from agent_debugger.model.steps import Notice, Step


@dataclass(slots=True)
class Change:
    """An `echo` follows from an earlier difference. That is a judgement, by which values reappear."""

    path: str
    a: Any
    b: Any
    echo: bool = False


@dataclass(slots=True)
class DiffRow:
    op: Literal["same", "changed", "added", "removed"]
    a: Step | None
    b: Step | None
    changes: list[Change]
    # Null for equal rows. A cause brings a new difference into the run; an echo only follows from earlier ones.
    role: Literal["cause", "echo"] | None = None
    # A failed attempt that was made again, or equal parallel calls that ran in another order.
    tolerated: Literal["retry", "reordered"] | None = None


@dataclass(slots=True)
class Divergence:
    a_step_id: str | None
    b_step_id: str | None
    summary: str
    changes: list[Change]


@dataclass(slots=True)
class Diff:
    """`identical` speaks of the steps; `run_changes` compares how the two runs ended, and `setup_changes` their
    models, system prompts, tool definitions and settings. `first_action_divergence` is the first difference in what
    was done (which tool, with which arguments), whatever was said. `a` and `b` are the runs as they were compared.
    """

    a: Run
    b: Run
    identical: bool
    rows: list[DiffRow]
    first_divergence: Divergence | None
    first_action_divergence: Divergence | None
    run_changes: list[Change]
    setup_changes: list[Change]
    warnings: list[Notice]


@dataclass(slots=True, kw_only=True)
class NearestPassing:
    """`run` is null when the agent has no other run that passed.

    A completed run with no outcome is taken as a success: `assumed_successes` of the `candidates` were.
    """

    run: Run | None
    matched_by: Literal["task", "request"] | None = None
    task_key: str | None = None
    request_similarity: float | None = None
    candidates: int
    assumed_successes: int
