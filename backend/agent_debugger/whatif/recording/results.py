"""Finds the call that read each reply, and what each tool call gave."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import takewhile

from agent_debugger.model.messages import Message, ToolCall, ToolResponse
from agent_debugger.whatif.recording.parts import Call, Recorded, Result
from agent_debugger.whatif.sameness import call_key, calls_in, reply_key, results_in

Exchange = tuple[ToolCall, ToolResponse]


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


def exchanges_in(messages: list[Message]) -> Iterator[Exchange]:
    """Each result with its call. Without ids on both sides, results come in the order of the calls."""
    unanswered: list[ToolCall] = []
    for message in messages:
        unanswered = calls_in(message) or unanswered
        for result in results_in(message):
            by_id = (at for at, call in enumerate(unanswered) if call.id and call.id == result.id)
            by_name = (at for at, call in enumerate(unanswered) if call.name == result.name)
            if unanswered:
                yield unanswered.pop(next(by_id, next(by_name, 0))), result


def results_of(steps: list[Recorded], calls: list[Call]) -> list[Result]:
    """Without the calls whose result was not recorded."""
    tools = _tool_steps(steps)
    by_asker = defaultdict(list)
    for each in tools:
        by_asker[each[0].asked_by].append(each)
    results = [result for call in calls for result in _asked_by(call, by_asker[call.step.id])]
    used = {id(result.steps) for result in results}
    results += [_result(each[0].step.name, each[0].input, each) for each in tools if id(each) not in used]
    if calls:
        earlier = exchanges_in(calls[0].context)
        results += [_result(call.name, call.arguments, [], seen, call.id) for call, seen in earlier]
    known = (each for each in results if each.seen_as or each.content is not None)
    return sorted(known, key=lambda each: each.index)


def _tool_steps(steps: list[Recorded]) -> list[list[Recorded]]:
    """Each call's step, followed by its result's where that is recorded apart."""
    tools: list[list[Recorded]] = []
    unanswered: dict[Recorded, list[Recorded]] = {}
    for each in steps:
        if each.step.type == "tool_call":
            tools.append([each])
            if each.output is None and not each.step.error:
                unanswered[each] = tools[-1]
        elif each.step.type == "tool_result" and unanswered:
            named = (call for call in unanswered if call.step.name == each.step.name)
            call = each.parent if each.parent in unanswered else next(named, next(iter(unanswered)))
            unanswered.pop(call).append(each)
    return tools


def _asked_by(call: Call, tools: list[list[Recorded]]) -> Iterator[Result]:
    if not call.reply:
        return
    seen = defaultdict(list)
    if call.successor and (at := last_reply_at(call.successor.context)) is not None:
        reply, *after = call.successor.context[at:]
        for asked, response in exchanges_in([reply, *takewhile(lambda each: each.role != "assistant", after)]):
            seen[call_key(asked.name, asked.arguments)].append(response)
    for asked in calls_in(call.reply):
        key = call_key(asked.name, asked.arguments)
        named = [each for each in tools if each[0].step.name == asked.name]
        same = [each for each in named if call_key(asked.name, each[0].input) == key]
        steps: list[Recorded] = next(iter(same or named), [])
        tools = [each for each in tools if each is not steps]
        result = _result(asked.name, asked.arguments, steps, seen[key].pop(0) if seen[key] else None, asked.id)
        result.asker = call
        yield result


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
