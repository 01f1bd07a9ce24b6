"""One plain sentence a step."""

from dataclasses import dataclass, field
from datetime import datetime

from agent_debugger.model.steps import Notice, StepStatus, StepType


@dataclass(slots=True, kw_only=True)
class Beat:
    """`text` is always fit to show: the model's sentence if that passed the check, and otherwise the template's.

    `verified` is false when the model wrote `model_text` and that failed the check. `flag` then says why.
    """

    step_id: str
    run_id: str
    index: int
    type: StepType
    status: StepStatus
    at: datetime | None
    text: str
    verified: bool = True
    template: str
    model_text: str | None = None
    flag: str | None = None


@dataclass(slots=True)
class Narration:
    """`message` says why a model that was asked did not help. `resume_at` is the step to go on from, as `start`."""

    beats: list[Beat]
    message: str | None = None
    resume_at: str | None = None


@dataclass(slots=True)
class NarratedRun:
    id: str
    agent: str | None
    request: str | None


@dataclass(slots=True, kw_only=True)
class RecentNarration(Narration):
    """The beats are grouped by run, in the order of `runs`."""

    since: datetime
    until: datetime
    runs: list[NarratedRun]
    warnings: list[Notice] = field(default_factory=list)
