"""What an agent knew at one moment."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from agent_debugger.model.diff import Change
from agent_debugger.model.entities import Entity, Link
from agent_debugger.model.messages import Message, ToolDefinition
from agent_debugger.model.steps import Notice


@dataclass(slots=True, frozen=True)
class MemoryRecord:
    """`step_id` last wrote it or, if it is only `recalled`, first found it by a search."""

    store: str | None
    id: str | None
    content: Any
    step_id: str
    recalled: bool


@dataclass(slots=True, kw_only=True)
class StateChanges:
    """Since the step that ended before this one. In `state`, `a` is the old value and `b` the new one.

    The conversation is new from `messages_from` on, or null if it did not change.
    """

    since_step_id: str | None = None
    state: list[Change] = field(default_factory=list)
    messages_from: int | None = None
    tools_added: list[str] = field(default_factory=list)
    tools_removed: list[str] = field(default_factory=list)
    entities: list[str] = field(default_factory=list)
    links_added: list[Link] = field(default_factory=list)
    links_removed: list[Link] = field(default_factory=list)
    memory_added: list[MemoryRecord] = field(default_factory=list)
    memory_removed: list[MemoryRecord] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class State:
    """As of the end of `step_id`, which is null before the first step has ended.

    `conversation` and `available_tools` are those of the model call `call_id`, with what has come since.
    `state_of` names the agent whose `state` this is.
    """

    step_id: str | None = None
    at: datetime | None = None
    state: Any = None
    state_of: str | None = None
    call_id: str | None = None
    conversation: list[Message] = field(default_factory=list)
    available_tools: list[ToolDefinition] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    memory: list[MemoryRecord] = field(default_factory=list)
    changed: StateChanges = field(default_factory=StateChanges)
    warnings: list[Notice] = field(default_factory=list)
