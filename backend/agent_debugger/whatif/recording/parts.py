"""What a recording is made of. It is shared between requests, so never changed once it is read."""

from dataclasses import dataclass, field
from typing import Any

from agent_debugger.dialects.usage import NO_USAGE, Usage
from agent_debugger.model.messages import Message, ToolDefinition, ToolResponse
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import Notice, Step


@dataclass(eq=False, kw_only=True)
class Recorded:
    """A step that is not plumbing. `parent` is the nearest such step above it."""

    step: Step
    parent: "Recorded | None" = field(default=None, repr=False)
    children: list["Recorded"] = field(default_factory=list, repr=False)
    input: Any = None
    output: Any = None
    metadata: dict[str, Any] = field(default_factory=dict)
    decision: dict[str, Any] = field(default_factory=dict)
    asked_by: str | None = None
    call_id: str | None = None


@dataclass(eq=False, kw_only=True)
class Call(Recorded):
    """A model call with its messages. `reply` is None when it failed, or when no answer was recorded."""

    model: str | None
    context: list[Message]
    reply: Message | None
    tools: list[ToolDefinition]
    settings: dict[str, Any]
    usage: Usage = NO_USAGE
    provider: str | None = None
    response_model: str | None = None
    response_id: str | None = None
    warnings: list[Notice] = field(default_factory=list)
    # As they were recorded, before any gap was filled.
    recorded_tools: list[ToolDefinition] = field(default_factory=list, repr=False)
    # The same agent's call before it, and the call that was given its reply.
    previous: "Call | None" = field(default=None, repr=False)
    successor: "Call | None" = field(default=None, repr=False)


@dataclass(eq=False, kw_only=True)
class Result:
    """What one tool call gave. `content` is what the model read or, if none did, the tool's own output or error."""

    name: str
    arguments: Any
    content: Any
    error: str | None = None
    call_id: str | None = None
    # None for a call that is known only from the history that the run began with, or only from its step.
    asker: Call | None = None
    seen_as: ToolResponse | None = None
    # The call's step, and its result's where that is recorded apart.
    steps: list[Recorded] = field(default_factory=list)

    @property
    def index(self) -> int:
        """Where in its run it was asked for."""
        first = self.asker or next(iter(self.steps), None)
        return first.step.index if first else -1


@dataclass(eq=False)
class Recording:
    """Each list is in the run's order."""

    run: Run
    steps: list[Recorded]
    calls: list[Call]
    results: list[Result]
