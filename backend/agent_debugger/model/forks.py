"""A fork: samples of a run that are carried on from one model call. Each sample is recorded as a run."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from agent_debugger.model.messages import Message, ToolDefinition
from agent_debugger.model.perspectives import Alternative
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import Notice

ForkStatus = Literal["running", "done", "needs_tool_result", "failed", "cancelled"]
SampleStatus = Literal["queued", "running", "needs_tool_result", "done", "failed", "cancelled"]
# `settled` is an early end, once nothing more could change the verdict. `no_result` is a call that nobody answers.
Ending = Literal["answered", "settled", "step_limit", "no_result"]
Verdict = Literal["helps", "hurts", "no evidence"]


@dataclass(slots=True, kw_only=True)
class Sample:
    """`arm` is its place in the fork's `arms`. It has a run once it has started, and `passed` once it is judged."""

    arm: int
    run_id: str | None = None
    status: SampleStatus = "queued"
    ending: Ending | None = None
    reason: str | None = None
    passed: bool | None = None
    model_calls: int = 0
    # The endpoint did not count the tokens of one of its calls.
    lacks_usage: bool = False

    @property
    def is_over(self) -> bool:
        return self.status in ("done", "failed", "cancelled")


@dataclass(slots=True)
class Tally:
    """`unjudged` samples got an answer from the model, but were cut short before the check was decided."""

    passed: int
    judged: int
    unjudged: int
    rate: float | None


@dataclass(slots=True, kw_only=True)
class Effect:
    """The edited samples' pass rate less the controls'. The interval holds however the unjudged would have ended."""

    difference: float | None
    interval: tuple[float, float]
    confidence: float
    verdict: Verdict
    summary: str
    edited: Tally
    control: Tally


@dataclass(slots=True, kw_only=True)
class Arm:
    """The samples with one set of edits. A blame's arm also has the two sides of its difference, cut short."""

    label: str
    is_control: bool = False
    edits: dict[str, Any] = field(default_factory=dict)
    failing: str | None = None
    passing: str | None = None
    run_ids: list[str] = field(default_factory=list)
    effect: Effect | None = None


@dataclass(slots=True, kw_only=True)
class Blame:
    """`ranking` and `cause` are places in the fork's `arms`. A cause is named only if its effect is beyond chance."""

    passing_run_id: str
    passing_step_id: str
    check_is_guessed: bool
    untested: list[str]
    ranking: list[int] = field(default_factory=list)
    cause: int | None = None
    summary: str | None = None


@dataclass(slots=True, kw_only=True)
class PendingCall:
    """A tool call that no recording answers. One result serves every sample that made it."""

    id: str
    name: str
    arguments: Any
    reason: str
    run_ids: list[str]


@dataclass(slots=True, kw_only=True)
class Estimate:
    """What it would take if each sample went on as the recording did. The cost is null for a model with no price."""

    samples: int
    model_calls: int
    max_model_calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    max_cost_usd: float


@dataclass(slots=True, kw_only=True)
class Progress:
    """`spent_usd` is for live calls only. `retry_at` is set while the endpoint has asked for a pause."""

    samples: int
    finished: int = 0
    model_calls: int = 0
    spent_usd: float | None = None
    spent_is_estimated: bool = False
    retry_at: datetime | None = None


@dataclass(slots=True, kw_only=True)
class Fork:
    """`run_id` and `step_id` are what was forked. A blame is a fork with an arm for each difference."""

    id: str
    run_id: str
    step_id: str
    status: ForkStatus = "running"
    reason: str | None = None
    created_at: datetime
    ended_at: datetime | None = None
    # What the request set besides its edits and its check.
    options: dict[str, Any] = field(default_factory=dict)
    check: dict[str, Any] | None = None
    check_summary: str | None = None
    # The check's verdict on the recording itself.
    recording_passed: bool | None = None
    arms: list[Arm]
    samples: list[Sample]
    run_ids: list[str] = field(default_factory=list)
    control_run_ids: list[str] = field(default_factory=list)
    estimate: Estimate
    progress: Progress
    pending: list[PendingCall] = field(default_factory=list)
    effect: Effect | None = None
    blame: Blame | None = None
    warnings: list[Notice] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class Preview:
    """A fork before anything is sent. `request` is the first of its first arm; null if that reply is forced."""

    run_id: str
    step_id: str
    check: dict[str, Any] | None
    check_summary: str | None
    arms: list[Arm]
    estimate: Estimate
    request: dict[str, Any] | None
    warnings: list[Notice]


@dataclass(slots=True, kw_only=True)
class Draft:
    """A model call as a fork would send it. Edits count `messages` from 0. `reason` says why it cannot be forked."""

    available: bool
    reason: str | None = None
    model: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    messages: list[Message] = field(default_factory=list)
    tools: list[ToolDefinition] = field(default_factory=list)
    reply: Message | None = None
    alternatives: list[Alternative] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class ArmFigures:
    """Means over the runs where a figure is known. A sample's run includes the recorded steps before the fork."""

    label: str
    is_control: bool
    runs: list[Run]
    successes: int
    failures: int
    cost_usd: float | None
    duration_ms: float | None
    total_tokens: float | None
    llm_calls: float | None
    tool_calls: float | None


@dataclass(slots=True)
class Comparison:
    parent: Run
    arms: list[ArmFigures]
