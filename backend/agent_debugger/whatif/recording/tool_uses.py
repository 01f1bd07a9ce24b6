"""Finds the steps that carried out each tool call. A result must never go to a call that it did not answer."""

from dataclasses import dataclass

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
    keys = {use: call_key(use.call.step.name, use.call.input) for use in uses}
    pairs = []
    for at, call in enumerate(asked):
        key = call_key(call.name, call.arguments)
        for use in (use for use in uses if use.call.step.name == call.name):
            signs = key == keys[use], bool(call.id) and call.id == use.call.call_id
            # What the model went on to read is the result, whatever the agent made of the arguments.
            if any(signs) or seen[at] or not _contradicts(call, use.call):
                pairs.append((signs, at, use))
    found: list[ToolUse | None] = [None] * len(asked)
    taken = set()
    for _, at, use in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if found[at] is None and use not in taken:
            found[at] = use
            taken.add(use)
    return found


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
