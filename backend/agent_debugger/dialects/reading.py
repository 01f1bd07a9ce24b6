"""What the dialects found in one span."""

from itertools import takewhile
from typing import Any, Literal

from msgspec import Struct, field, structs

from agent_debugger.dialects.usage import NO_USAGE, Usage
from agent_debugger.model.messages import Message, Part, ToolDefinition
from agent_debugger.model.runs import Outcome
from agent_debugger.model.steps import Notice, Origin

# `event` is a step that its sender meant to be seen; `other` is a span that no dialect knows.
Kind = Literal["model", "tool", "tool_result", "agent", "workflow", "event", "other"]


class RunClaims(Struct):
    """What a span says about the run that it is in."""

    session_id: str | None = None
    user_id: str | None = None
    version: str | None = None
    prompt_version: str | None = None
    service: str | None = None
    environment: str | None = None
    outcome: Outcome | None = None
    tags: list[str] | None = None
    metadata: dict[str, Any] | None = None


class Reading(Struct):
    """Each dialect fills in what the ones before it left unset."""

    kind: Kind = "other"
    name: str | None = None
    agent: str | None = None
    # The step of a graph or workflow that the span runs in. Such a span is never the whole run.
    node: str | None = None
    run: RunClaims = field(default_factory=RunClaims)
    error: str | None = None
    pending: bool = False
    interrupted: bool = False
    warnings: list[Notice] = []

    input: Any = None
    output: Any = None
    # What the user asked and what they were told, where the span says so in plain text.
    request: str | None = None
    answer: str | None = None
    metadata: dict[str, Any] = {}
    decision: dict[str, Any] = {}
    call_id: str | None = None

    model: str | None = None
    embedding: bool = False
    response_model: str | None = None
    response_id: str | None = None
    provider: str | None = None
    usage: Usage = NO_USAGE
    settings: dict[str, Any] = {}
    system: list[Part] = []
    messages: list[Message] = []
    replies: list[Message] = []
    tools: list[ToolDefinition] = []

    # Native steps are shown as they were sent. One without `started_at` is placed by its arrival.
    native: bool = False
    arrived_at: int = 0
    timed: bool = True
    # A transcript's turn holds only the messages since the turn before.
    turn: int | None = None
    # Of a fork's step. A model call that it copied `continues` another: see dialects/fork.py.
    origin: Origin | None = None
    continues: tuple[str, int, bool] | None = None

    def copy(self) -> "Reading":
        """A shallow one."""
        return structs.replace(self)

    def recognise(self, kind: Kind | None) -> None:
        if kind and self.kind == "other":
            self.kind = kind

    def warn(self, code: str, message: str) -> None:
        notice = Notice(code, message)
        if notice not in self.warnings:
            self.warnings.append(notice)

    def context(self) -> list[Message]:
        """The messages that the model saw, with the system prompt first and once."""
        if not self.system:
            return self.messages
        prompt = Message("system", self.system)
        if not (self.messages and self.messages[0].is_instruction):
            return [prompt, *self.messages]
        opening = [each.text for each in takewhile(lambda each: each.is_instruction, self.messages)]
        if prompt.text in (opening[0], "\n".join(opening), "\n\n".join(opening)):
            return self.messages
        return [prompt, *self.messages]
