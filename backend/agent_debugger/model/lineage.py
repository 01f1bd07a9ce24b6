"""Where a value came from."""

from dataclasses import dataclass, field
from typing import Any, Literal

from agent_debugger.model.search import SnippetPart
from agent_debugger.model.steps import Notice

Attribution = Literal["exact", "heuristic"]
SourceKind = Literal[
    "user_message", "system_prompt", "tool_definition", "tool_result", "document", "memory", "sub_agent", "event"
]
Match = Literal["same", "short", "respelled", "reworded"]
Verdict = Literal["traced", "invented", "composed", "trivial", "unknown"]


@dataclass(slots=True, kw_only=True)
class Source:
    """`match` is `same` for an exact attribution. Otherwise the value is so `short` that it may be there by chance,
    is `respelled` (case, punctuation, a date's format), or is a long text `reworded`.

    `path` is its place within a structured value.
    """

    step_id: str
    step_name: str
    attribution: Attribution
    match: Match
    kind: SourceKind
    path: str | None
    excerpt: list[SnippetPart]


@dataclass(slots=True, kw_only=True)
class TracedValue:
    """A value with no `source` is `invented` if a model brought it in, `composed` if it is the model's own wording,
    `trivial` if it is true, false, null or empty, and `unknown` if the recording cannot tell.

    `first_said_by` is the model call whose output first held it; `also_in` are later sources. A text with no source
    has the numbers, codes and paths within it as `parts`.
    """

    path: str
    value: Any
    verdict: Verdict
    source: Source | None = None
    first_said_by: str | None = None
    also_in: list[Source] = field(default_factory=list)
    parts: list["TracedValue"] = field(default_factory=list)


@dataclass(slots=True)
class Lineage:
    values: list[TracedValue]
    warnings: list[Notice]
