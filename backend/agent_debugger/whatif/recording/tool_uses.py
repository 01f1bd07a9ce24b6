"""Finds the steps that carried out each tool call. A result must never go to a call that it did not answer."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from agent_debugger.dialects.values import parsed
from agent_debugger.model.messages import ToolCall, ToolResponse
from agent_debugger.whatif.recording.parts import Recorded
from agent_debugger.whatif.sameness import call_key, result_key


@dataclass(eq=False)
class ToolUse:
    """A call's step, and its result's where that is recorded apart."""

    call: Recorded
    result: Recorded | None = None

    @property
    def steps(self) -> list[Recorded]:
        return [self.call, self.result] if self.result else [self.call]


class _Signs(NamedTuple):
    """What a call and its step may share, the surest first."""

    arguments_and_id: Hashable
    arguments: Hashable
    id: Hashable
    name: str


def tool_uses(steps: list[Recorded]) -> list[ToolUse]:
    uses: list[ToolUse] = []
    unanswered: list[ToolUse] = []
    for each in steps:
        if each.step.type == "tool_call":
            uses.append(ToolUse(each))
            if each.output is None and not each.step.error:
                unanswered.append(uses[-1])
        elif each.step.type == "tool_result" and unanswered:
            use = _answered_by(each, unanswered)
            use.result = each
            unanswered.remove(use)
    return uses


def uses_of(asked: list[ToolCall], seen: list[ToolResponse | None], uses: list[ToolUse]) -> list[ToolUse | None]:
    """For each call of one reply. The surest pairs are made first, so that a guess takes no other call's step."""
    found: list[ToolUse | None] = [None] * len(asked)
    left = {use: _signs(use.call.step.name, use.call.input, use.call.call_id) for use in uses}
    wanted = [_signs(call.name, call.arguments, call.id) for call in asked]
    for level in range(len(_Signs._fields)):
        by_sign = defaultdict(list)
        for use, signs in left.items():
            by_sign[signs[level]].append(use)
        for at, call in enumerate(asked):
            sign = wanted[at][level]
            if found[at] or sign is None:
                continue
            # What the model went on to read is the result, whatever the agent made of the arguments.
            is_sure = sign != wanted[at].name or seen[at]
            if match := next((use for use in by_sign[sign] if is_sure or not _contradicts(call, use.call)), None):
                found[at] = match
                by_sign[sign].remove(match)
                del left[match]
    return found


def _signs(name: str, arguments: object, call_id: str | None) -> _Signs:
    key = call_key(name, arguments)
    return _Signs((key, call_id), key, (name, call_id) if call_id else None, name)


def _answered_by(result: Recorded, unanswered: list[ToolUse]) -> ToolUse:
    """Without a surer sign, results come in the order of the latest reply's calls."""
    latest_asker = unanswered[-1].call.asked_by

    def fit(use: ToolUse) -> tuple[bool, ...]:
        return (
            use.call is result.parent,
            bool(result.call_id) and use.call.call_id == result.call_id,
            use.call.step.name == result.step.name,
            result.input is not None and use.call.input == result.input,
            use.call.asked_by == latest_asker,
        )

    return max(unanswered, key=fit)


def _contradicts(call: ToolCall, step: Recorded) -> bool:
    """An agent may add defaults, or turn "5" into 5, and a sender may record no arguments at all."""
    wanted, given = parsed(call.arguments), parsed(step.input)
    if not (isinstance(wanted, dict) and isinstance(given, dict)):
        return False
    return any(result_key(wanted[name]) != result_key(given[name]) for name in wanted.keys() & given.keys())
