"""Rules that every run is held to, and the flags that they raise."""

from dataclasses import dataclass
from typing import Literal

# Each budget, and the figure of a run that it bounds.
BUDGETS = {
    "max_cost_usd": "cost_usd",
    "max_steps": "step_count",
    "max_llm_calls": "llm_calls",
    "max_tool_calls": "tool_calls",
    "max_tokens": "total_tokens",
    "max_duration_ms": "duration_ms",
}


@dataclass(slots=True, kw_only=True)
class Rule:
    """A run breaks it by breaking any part that is set. A tool's name may end in `*`. With `agent`, only for that."""

    name: str | None = None
    agent: str | None = None
    never_tool: str | None = None
    tool: str | None = None
    only_after: str | None = None
    max_cost_usd: float | None = None
    max_steps: float | None = None
    max_llm_calls: float | None = None
    max_tool_calls: float | None = None
    max_tokens: float | None = None
    max_duration_ms: float | None = None


@dataclass(slots=True)
class RuleBook:
    rules: list[Rule]


@dataclass(slots=True)
class Flag:
    """`unusual` is a heuristic, against the agent's other runs. `tool` is the one whose first call raised it."""

    kind: Literal["breach", "unusual"]
    rule: str | None
    message: str
    tool: str | None = None


@dataclass(slots=True)
class Breach:
    run_id: str
    step_id: str | None
    agent: str | None
    message: str


@dataclass(slots=True, kw_only=True)
class RuleResult:
    """Of the `runs` that it applies to, `unknown` lack a figure that it bounds. `examples` are the latest breaches."""

    rule: Rule
    runs: int
    breaches: int
    unknown: int
    examples: list[Breach]


@dataclass(slots=True, kw_only=True)
class CheckReport:
    runs: int
    breaching_runs: int
    results: list[RuleResult]
