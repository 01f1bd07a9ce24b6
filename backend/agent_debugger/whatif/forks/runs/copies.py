"""Recorded steps in the form that a sample's run takes them over in. Made once, for all the samples."""

from dataclasses import dataclass, replace
from typing import Any

import msgspec

from agent_debugger.debug.request import chat_request
from agent_debugger.debug.request.messages import MessageWriter
from agent_debugger.dialects.fork import Details
from agent_debugger.dialects.own import PENDING
from agent_debugger.dialects.usage import Usage
from agent_debugger.model.messages import ToolResponse
from agent_debugger.model.native import EntityChange
from agent_debugger.whatif.forks.edits.start import Start
from agent_debugger.whatif.recording.parts import Call, Recorded, Recording, Result
from agent_debugger.whatif.sameness import result_key, results_in


@dataclass
class Copy:
    """`body` is a native step's. A model call that `continues` another has only the messages after `kept` of that."""

    of: Recorded
    body: dict[str, Any]
    details: Details
    continues: Call | None = None
    kept: int = 0
    has_ended: bool = True


def steps_before(recording: Recording, call: Call) -> list[Copy]:
    """Those that hold the call had not ended yet, so they have no output."""
    holding, above = set(), call.parent
    while above:
        holding.add(above)
        above = above.parent
    copies = _copies([each for each in recording.steps if each.step.index < call.step.index])
    for copy in copies:
        if copy.of in holding:
            copy.body |= {"output": None, "error": None}
            copy.has_ended, copy.details.usage = False, None
    return copies


def with_edited_results(copies: list[Copy], recording: Recording, start: Start) -> list[Copy]:
    """A result that the forked call is the first to read is shown as it was supplied."""
    edited: dict[int, ToolResponse] = {}
    for message, slot in zip(start.call.context, start.context.slots, strict=True):
        if slot and slot[0] is not message:
            for old, new in zip(results_in(message), results_in(slot[0]), strict=False):
                if result_key(old.response) != result_key(new.response):
                    edited[id(old)] = new
    fresh = (each for each in recording.results if each.steps and each.asker and each.asker.successor is start.call)
    by_step = {each.steps[-1]: edited[id(each.seen_as)] for each in fresh if id(each.seen_as) in edited}
    return [_supplied(copy, by_step[copy.of]) if copy.of in by_step else copy for copy in copies]


def steps_of(result: Result) -> list[Copy]:
    """The tool's steps, and all that happened within them."""
    steps, waiting = set(), list(result.steps)
    while waiting:
        steps.add(each := waiting.pop())
        waiting += each.children
    return _copies(sorted(steps, key=lambda each: each.step.index))


def _supplied(copy: Copy, result: ToolResponse) -> Copy:
    body = copy.body | {"output": result.response, "error": result.response if result.is_error else None}
    return replace(copy, body=body, details=msgspec.structs.replace(copy.details, origin="supplied"))


def _copies(steps: list[Recorded]) -> list[Copy]:
    # For each call that another may yet continue: its writer, and how many messages that has written.
    written: dict[Call | None, tuple[MessageWriter, int]] = {}
    copies = [_copy(each) for each in steps]
    for copy in copies:
        if isinstance(call := copy.of, Call):
            _add_request(copy, call, written)
    return copies


def _copy(recorded: Recorded) -> Copy:
    step = recorded.step
    metadata = {name: value for name, value in recorded.metadata.items() if name != PENDING}
    body = {"type": step.type, "name": step.name, "input": recorded.input, "output": recorded.output}
    body |= {"error": step.error, "metadata": metadata | {"recorded_step_id": step.id}} | _decision(recorded)
    usage = Usage(step.input_tokens, step.output_tokens, step.cache_read_tokens, step.cache_write_tokens)
    return Copy(recorded, body, Details("recorded", step.agent, usage=usage or None))


def _decision(recorded: Recorded) -> dict[str, Any]:
    """A span may declare entity changes that a native step may not."""
    try:
        msgspec.convert(recorded.decision.get("changes", []), list[EntityChange])
    except msgspec.ValidationError:
        return recorded.decision | {"changes": None}
    return recorded.decision


def _add_request(copy: Copy, call: Call, written: dict[Call | None, tuple[MessageWriter, int]]) -> None:
    """In the shape of the live calls after it, so that their contexts are seen to follow from it."""
    before, added = call.previous, call.context
    writer, kept = MessageWriter(), 0
    if before and before in written and call.context[: len(before.context)] == before.context:
        (writer, kept), added = written.pop(before), call.context[len(before.context) :]
        copy.continues, copy.kept = before, kept
    messages = writer.write(added)
    written[call] = writer, kept + len(messages)
    request = chat_request(call.model, [], call.recorded_tools, call.settings).body | {"messages": messages}
    if copy.continues and copy.continues.recorded_tools == call.recorded_tools:
        request.pop("tools", None)
    copy.body |= {"input": request, "output": [call.reply] if call.reply else None}
    copy.details.provider, copy.details.response_model = call.provider, call.response_model
