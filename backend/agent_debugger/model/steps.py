"""A step: one span of a run, or one call that is known only from messages."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

StepType = Literal["llm_call", "tool_call", "tool_result", "sub_agent", "event"]
StepStatus = Literal["running", "ok", "error"]
# Where a fork's step came from: the recording, the model or webhook just now, or the user.
Origin = Literal["recorded", "live", "supplied"]

# The name of a model call whose record does not say which model it was.
UNKNOWN_MODEL = "unknown model"
UNEXPLAINED_FAILURE = "Failed, with no message."


@dataclass(slots=True, frozen=True)
class Notice:
    """A warning: something that is missing, cut or guessed."""

    code: str
    message: str


@dataclass(slots=True, kw_only=True)
class Step:
    """The light form, for lists and timelines."""

    id: str
    run_id: str
    index: int = 0
    parent_id: str | None = None
    type: StepType
    name: str
    agent: str | None = None
    status: StepStatus = "ok"
    error: str | None = None
    # A guess: the start of a tool's result that reads like an error, though the step reported none.
    apparent_error: str | None = None
    started_at: datetime | None = None
    duration_ms: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    total_tokens: int | None = None
    cost_usd: float | None = None
    # The most tokens that the call's model takes, where that is known.
    context_window: int | None = None
    # The run of a sub-agent that is recorded apart.
    linked_run_id: str | None = None
    gist: str = ""
    size_bytes: int = 0
    plumbing: bool = False
    inferred: bool = False
    origin: Origin | None = None
    warnings: list[Notice] = field(default_factory=list)


@dataclass(slots=True)
class SpanEvent:
    """A span event, or a log record that belongs to the span."""

    name: str
    at: datetime | None
    attributes: dict[str, Any]
    body: Any = None


@dataclass(slots=True)
class SpanOrigin:
    """What the span carried besides its attributes."""

    name: str
    scope: str
    resource: dict[str, Any]
    events: list[SpanEvent]
    links: list[str]


@dataclass(slots=True, kw_only=True)
class FullStep(Step):
    input: Any = None
    output: Any = None
    metadata: dict[str, Any] = field(default_factory=dict)
    span: SpanOrigin | None = None
    reasoning: str | None = None
    confidence: float | None = None
    alternatives: Any = None
    state: Any = None
    state_patch: Any = None
    caused_by: list[str] | None = None
    reads: list[str] | None = None
    changes: list[dict[str, Any]] | None = None


class SpanAddress(Struct, array_like=True):
    """Where in the record a span and its logs are."""

    span_id: str
    chunk_ids: list[str]


class PartAddress(Struct, array_like=True):
    """The nth tool call of a model call's output, or the nth tool result from the end of its input."""

    span: SpanAddress
    position: int


class Sources(Struct, omit_defaults=True):
    """How to get a step's payloads back, and how it relates to its neighbours."""

    own: SpanAddress | None = None
    twins: list[SpanAddress] = []
    asked_by: str | None = None
    asked_in: PartAddress | None = None
    answered_in: PartAddress | None = None
    tools_in: SpanAddress | None = None
    previous_call_id: str | None = None
    scope: str = ""
    # Whether a tool-call id ties it to `asked_by`, and not just its name and its place.
    asked_by_id: bool = False
    caused_by: list[str] = []


class StepRow(Struct):
    """A step as it is stored. `begins` orders a run; it and `settles` are its times, corrected for bad clocks."""

    step: Step
    begins: int
    settles: int
    sources: Sources
    response_id: str | None = None
    # The steps that it names in `caused_by` or by a span link, which may be in other runs.
    named_causes: list[str] = []


class StepHead(Struct):
    """The little that a search hit needs of a step, which is far quicker to fetch than its row."""

    id: str
    type: StepType
    name: str
    plumbing: bool
    started_at: datetime | None
    sources: Sources
