"""Why a step ran, and what came of it."""

from dataclasses import dataclass
from typing import Literal

from agent_debugger.model.lineage import Attribution
from agent_debugger.model.steps import Notice, Step

Relation = Literal["declared", "tool_call", "tool_result", "link", "sub_agent_run", "parent", "sequence"]


@dataclass(slots=True)
class Cause:
    """`step` is null where `step_id` names one that is not recorded here.

    `relation` says how the earlier step led to the later one: the agent `declared` it, a model asked for a `tool_call`
    or read a `tool_result`, a span `link`, a `sub_agent_run` recorded apart, the `parent` span, or mere `sequence`.
    """

    step_id: str
    step: Step | None
    relation: Relation
    attribution: Attribution


@dataclass(slots=True, frozen=True)
class Access:
    """Something that a step read or wrote."""

    kind: Literal["entity", "state", "memory", "document", "message"]
    name: str


@dataclass(slots=True, kw_only=True)
class Causes:
    """`trigger` puts the nearest cause in words. The `total_` figures include every step inside this one."""

    agent: str | None
    trigger: str
    cost_usd: float | None
    total_cost_usd: float | None
    total_tokens: int | None
    caused_by: list[Cause]
    caused: list[Cause]
    reads: list[Access]
    writes: list[Access]
    warnings: list[Notice]
