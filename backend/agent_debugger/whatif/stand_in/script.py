"""What is left of a run when only its model calls matter."""

from dataclasses import dataclass, field
from typing import Any, Literal

from agent_debugger.dialects.usage import NO_USAGE, Usage
from agent_debugger.model.json_values import decoded
from agent_debugger.model.messages import Message, Part, Text, ToolCall

Finish = Literal["stop", "tool_calls", "length", "content_filter"]


@dataclass(frozen=True)
class Action:
    """A tool call, with its arguments as the model wrote them."""

    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Reply:
    text: str = ""
    reasoning: str = ""
    tool_calls: tuple[Action, ...] = ()
    finish: Finish = "stop"

    def as_message(self) -> Message:
        parts: list[Part] = [Text(self.text)] if self.text else []
        parts += [ToolCall(call.id, call.name, decoded(call.arguments)) for call in self.tool_calls]
        return Message("assistant", parts)


@dataclass(eq=False, kw_only=True)
class Take:
    """One model call, counted from 1. Without a `reply` it failed, or its answer was not recorded."""

    number: int
    step_id: str
    context: list[Message] = field(repr=False)
    reply: Reply | None
    error: str | None = None
    model: str | None = None
    tools: tuple[str, ...] = ()
    usage: Usage = NO_USAGE
    created: int = 0

    def __str__(self) -> str:
        return f"call {self.number} (step {self.step_id})"


@dataclass
class Script:
    """`request` is what the user asked the agent."""

    run_id: str
    request: str | None
    takes: list[Take]


@dataclass(kw_only=True)
class Answer:
    """`token` is in the id of the response and of each of its items. `take` is None for a live answer."""

    token: str
    reply: Reply
    model: str
    usage: Usage
    created: int
    take: Take | None = None
    # What a live request lost on its way to the model.
    warnings: tuple[str, ...] = ()
    # A live model's own chat message, since some want their signed reasoning back.
    chat_message: dict[str, Any] | None = None
