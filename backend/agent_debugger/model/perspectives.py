"""A run or a session as its agent and its user went through it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

Speaker = Literal["user", "assistant", "error"]


@dataclass(slots=True)
class Alternative:
    """A branch that was not taken. `declared` is the alternative as the agent sent it."""

    label: str
    reason: str | None
    confidence: float | None
    declared: Any


@dataclass(slots=True, kw_only=True)
class Decision:
    """`reasoning` was `declared` by the agent, or is the model's `thinking`, or what it `said` as it called a tool.

    `unused_tools` were offered to the call and not chosen.
    """

    step_id: str
    reasoning: str | None
    reasoning_from: Literal["declared", "thinking", "said"] | None
    confidence: float | None
    alternatives: list[Alternative]
    unused_tools: list[str]


@dataclass(slots=True, kw_only=True)
class Turn:
    """What a user said or was told. A turn in the middle of a run is `inferred` from the model's messages.

    `index` is that of the step from which on the user had seen it.
    """

    run_id: str
    step_id: str | None
    index: int
    role: Speaker
    text: str
    at: datetime | None
    waited_ms: float | None = None
    inferred: bool = False
