"""The bodies of the native ingest API. The record keeps them verbatim, so their readers share these types."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from agent_debugger.model.runs import Outcome
from agent_debugger.model.steps import StepType

MAX_TOKENS = 10**12
MAX_NAME_LENGTH = 4096

# A step is a span that has its body in this attribute, and its time of arrival in the next.
STEP_BODY = "agent_debugger.native.step"
STEP_ARRIVAL = "agent_debugger.native.arrived_at"

# What is said about a run as a whole is a log record named by this prefix and a NoteKind.
NOTE_PREFIX = "agent_debugger.run."
NoteKind = Literal["start", "complete", "fail", "edit", "refusal", "fork", "halt"]

Id = Annotated[str, Meta(min_length=1, max_length=256)]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
Label = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)] | int
Tokens = Annotated[int, Meta(ge=0, le=MAX_TOKENS)] | Annotated[float, Meta(ge=0, le=MAX_TOKENS, multiple_of=1)]
Milliseconds = Annotated[float, Meta(ge=0, le=10**12)]


class RunStart(Struct):
    agent: Name
    name: Label | None = None
    run_id: Id | int | None = None
    session_id: Label | None = None
    user_id: Label | None = None
    version: Label | None = None
    prompt_version: Label | None = None
    tags: list[str] | None = None
    metadata: dict[str, Any] | None = None
    started_at: datetime | None = None


class EntityChange(Struct):
    op: Literal["upsert", "delete", "link"]
    id: Label


class NativeStep(Struct):
    run_id: Id | int
    type: StepType
    name: Name
    input: Any = None
    output: Any = None
    duration_ms: Milliseconds | None = None
    error: str | dict[str, Any] | None = None
    step_id: Id | int | None = None
    parent_id: Id | int | None = None
    started_at: datetime | None = None
    input_tokens: Tokens | None = None
    output_tokens: Tokens | None = None
    metadata: dict[str, Any] | None = None
    reasoning: str | None = None
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None
    alternatives: Any = None
    state: Any = None
    state_patch: Any = None
    caused_by: list[Id | int] | Id | None = None
    reads: list[Label] | None = None
    changes: list[EntityChange] | None = None


class RunCompletion(Struct):
    total_tokens: Tokens | None = None
    duration_ms: Milliseconds | None = None
    output: Any = None
    outcome: Outcome | None = None


class RunFailure(Struct):
    error: str | dict[str, Any]
    duration_ms: Milliseconds | None = None


class RunFork(Struct):
    forked_from: Id
    forked_at: Id
    fork_id: Id


class RunHalt(Struct):
    """A fork's sample stopped short of an answer or, with `running`, went on again."""

    status: Literal["paused", "incomplete", "running"]
    reason: str = ""
    outcome: Outcome | None = None
    duration_ms: Milliseconds | None = None


class RunEdit(Struct, forbid_unknown_fields=True):
    """Only the fields that are present change; null undoes an earlier edit."""

    outcome: Outcome | None = None
    name: Name | None = None
    tags: list[str] | None = None
