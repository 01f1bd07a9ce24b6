"""Finds the call that read each reply, and what each tool call gave."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import takewhile

from agent_debugger.debug.request.exchanges import exchanges_in
from agent_debugger.model.messages import Message, ToolResponse
from agent_debugger.whatif.recording.parts import Call, Recorded, Result
from agent_debugger.whatif.recording.tool_uses import ToolUse, tool_uses, uses_of
from agent_debugger.whatif.sameness import CallKey, call_key, calls_in, reply_key


def link_successors(calls: list[Call]) -> None:
    """A call that failed and was made again is passed over."""
    waiting: dict[Hashable, list[Call]] = defaultdict(list)
    for call in calls:
        at = last_reply_at(call.context)
        if at is not None and (askers := waiting.get(reply_key(call.context[at]))):
            asker = call.previous if call.previous in askers else askers[-1]
            asker.successor = call
            if call.reply:
                askers.remove(asker)
        if call.reply:
            waiting[reply_key(call.reply)].append(call)


def last_reply_at(context: list[Message]) -> int | None:
    """A last message of the model's own, after other turns and without tool calls, is a prefill."""
    places = (at for at in reversed(range(len(context))) if context[at].role == "assistant")
    return next((at for at in places if at < len(context) - 1 or calls_in(context[at])), None)


def results_of(steps: list[Recorded], calls: list[Call]) -> list[Result]:
    """Without the calls whose result was not recorded."""
    uses = tool_uses(steps)
    by_asker = defaultdict(list)
    for use in uses:
        by_asker[use.call.asked_by].append(use)
    results = [result for call in calls for result in _asked_by(call, by_asker[call.step.id])]
    claimed = {step for result in results for step in result.steps}
    results += [_result(use.call.step.name, use.call.input, use.steps) for use in uses if use.call not in claimed]
    if calls:
        earlier = exchanges_in(calls[0].context)
        results += [_result(call.name, call.arguments, [], seen, call.id) for call, seen in earlier]
    known = (each for each in results if each.seen_as or each.content is not None)
    return sorted(known, key=lambda each: each.index)


def _asked_by(call: Call, uses: list[ToolUse]) -> Iterator[Result]:
    asked = calls_in(call.reply) if call.reply else []
    seen = _seen_by(call.successor)
    responses = []
    for each in asked:
        left = seen[call_key(each.name, each.arguments)]
        responses.append(left.pop(0) if left else None)
    for each, response, use in zip(asked, responses, uses_of(asked, responses, uses), strict=True):
        result = _result(each.name, each.arguments, use.steps if use else [], response, each.id)
        result.asker = call
        yield result


def _seen_by(successor: Call | None) -> dict[CallKey, list[ToolResponse]]:
    """The results that it read after the reply before it."""
    seen = defaultdict(list)
    if successor and (at := last_reply_at(successor.context)) is not None:
        reply, *after = successor.context[at:]
        for asked, response in exchanges_in([reply, *takewhile(lambda each: each.role != "assistant", after)]):
            seen[call_key(asked.name, asked.arguments)].append(response)
    return seen


def _result(
    name: str, arguments: object, steps: list[Recorded], seen: ToolResponse | None = None, call_id: str | None = None
) -> Result:
    error = next((each.step.error for each in steps if each.step.error), None)
    if seen and seen.is_error and not error:
        error = str(seen.response)
    content = seen.response if seen else error or (steps[-1].output if steps else None)
    return Result(
        name=name, arguments=arguments, content=content, error=error, call_id=call_id, seen_as=seen, steps=steps
    )
