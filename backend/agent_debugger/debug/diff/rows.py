"""A row of the diff while it is worked on."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

from agent_debugger.debug.diff.changes import changes_between
from agent_debugger.debug.diff.comparable import Comparable
from agent_debugger.model.diff import Change, DiffRow

MAX_CHANGES_PER_SIDE = 100

_CONTENT = frozenset({"input", "context", "output"})
_SHAPED_BY_PROVIDER = ("tool_choice", "response_format")


@dataclass(slots=True)
class Row:
    a: Comparable | None
    b: Comparable | None
    at_start: list[Change] = field(default_factory=list)
    at_end: list[Change] = field(default_factory=list)
    role: Literal["cause", "echo"] | None = None
    tolerated: Literal["retry", "reordered"] | None = None

    @property
    def either(self) -> Comparable:
        side = self.b or self.a
        assert side
        return side

    @property
    def is_partly_unknown(self) -> bool:
        """One run has content that the other did not record, or neither has a model call's messages."""
        sides = [(each.given | each.result).keys() & _CONTENT for each in (self.a, self.b) if each]
        is_blank_call = self.either.step.type == "llm_call" and not sides[0] - {"output"}
        return is_blank_call or sides[0] != sides[-1]

    def shown(self) -> DiffRow:
        a, b = self.a.step if self.a else None, self.b.step if self.b else None
        changes = self.at_start + self.at_end
        if a and b:
            return DiffRow("changed" if changes else "same", a, b, changes, self.role, self.tolerated)
        return DiffRow("added" if b else "removed", a, b, changes, self.role, self.tolerated)


def compared(a: Comparable | None, b: Comparable | None) -> Row:
    if not (a and b):
        row = Row(a, b)
        row.tolerated = "retry" if row.either.was_retried else None
        return row
    options = _option_changes(a, b)
    if a.encoded == b.encoded:
        return Row(a, b, options)
    return Row(a, b, _given_changes(a, b) + options, recorded_changes(a.result, b.result))


def _given_changes(a: Comparable, b: Comparable) -> list[Change]:
    """A prompt that is edited midway in one run is one change, and not a message gained and another lost."""
    rest_a, rest_b = _without_prompt_edit(a.given), _without_prompt_edit(b.given)
    if not (a.prompt and b.prompt) or a.prompt == b.prompt or (rest_a is a.given) == (rest_b is b.given):
        return recorded_changes(a.given, b.given)
    return [Change("context.new[0].system", a.prompt, b.prompt), *recorded_changes(rest_a, rest_b)]


def _without_prompt_edit(given: dict[str, Any]) -> dict[str, Any]:
    context = given.get("context", {})
    if context and all(items and "system" in items[0] for items in context.values()):
        return given | {"context": {name: items[1:] for name, items in context.items()}}
    return given


def _option_changes(a: Comparable, b: Comparable) -> list[Change]:
    """Each instrumentation records options in its own way, so across two they are left to the setup's changes."""
    names = sorted(a.new_options | b.new_options)
    if a.step.origin or b.step.origin:  # A fork sends its parent's options, in OpenAI's shape and with gaps filled.
        names = [name for name in names if name in a.options and name in b.options and name not in _SHAPED_BY_PROVIDER]
    elif a.row.sources.scope != b.row.sources.scope:
        return []
    if not names or ("context" in a.given) != ("context" in b.given):
        return []
    return recorded_changes(*({name: side.options.get(name) for name in names} for side in (a, b)))


def recorded_changes(a: dict[str, Any], b: dict[str, Any]) -> list[Change]:
    """Only in what both recorded."""
    found = (change for key in a if key in b for change in changes_between(a[key], b[key], key))
    return list(islice(found, MAX_CHANGES_PER_SIDE))
