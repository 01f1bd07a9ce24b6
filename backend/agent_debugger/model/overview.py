"""What a run or a session was for, and how it was set up."""

from dataclasses import dataclass, field
from typing import Any

from agent_debugger.model.steps import Notice


@dataclass(slots=True, kw_only=True)
class Use:
    """`first_step_id` is null for a tool that was offered and never called."""

    first_step_id: str | None = None
    agents: list[str] = field(default_factory=list)
    calls: int = 0
    errors: int = 0


@dataclass(slots=True, kw_only=True)
class PromptUse(Use):
    fingerprint: str
    text: str


@dataclass(slots=True, kw_only=True)
class ModelUse(Use):
    """`settings` are those of its first call."""

    name: str
    settings: dict[str, Any]
    total_tokens: int | None = None
    cost_usd: float | None = None


@dataclass(slots=True, kw_only=True)
class ToolUse(Use):
    name: str
    description: str | None = None
    offered: bool = False


@dataclass(slots=True, kw_only=True)
class Overview:
    """Without a declared purpose, `purpose` is the first request. Equal fingerprints mean the same system prompts,
    models, settings and tool definitions; it is null where no model call was recorded.
    """

    purpose: str | None
    purpose_declared: bool
    command: str | None
    scenario: str | None
    fingerprint: str | None
    agents: list[str]
    prompts: list[PromptUse]
    models: list[ModelUse]
    tools: list[ToolUse]
    warnings: list[Notice]
