"""The steps of one run that are worth a look first."""

from dataclasses import dataclass, field
from typing import Literal

from agent_debugger.model.steps import Notice

SuspectKind = Literal[
    "loop",
    "repeated_call",
    "ignored_error",
    "invented_argument",
    "context_dropped",
    "context_near_limit",
    "cut_off",
    "rare_action",
    "error",
]


@dataclass(slots=True, kw_only=True)
class Suspect:
    """`score`, from 0 to 1, is a weight and no probability. `related_step_ids` are its repeats and its evidence."""

    kind: SuspectKind
    step_id: str
    step_index: int
    step_name: str
    reason: str
    score: float
    heuristic: Literal[True] = True
    related_step_ids: list[str] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class Suspects:
    """The strongest first. `score` is the whole run's, and `warnings` names what could not be looked at."""

    suspects: list[Suspect]
    next_cursor: str | None = None
    score: float
    heuristic: Literal[True] = True
    warnings: list[Notice]
