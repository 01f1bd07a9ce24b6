"""Makes a script of a recording, and says where it falls short."""

from collections.abc import Iterator

from agent_debugger.debug.request.messages import arguments_text
from agent_debugger.dialects.shapes.conversation import last_request
from agent_debugger.model.messages import Message, Reasoning, Text
from agent_debugger.model.steps import Notice
from agent_debugger.whatif.recording.parts import Call, Recording
from agent_debugger.whatif.sameness import calls_in
from agent_debugger.whatif.stand_in.script import Action, Finish, Reply, Script, Take

_CUT_SHORT: dict[str, Finish] = {
    "length": "length",
    "max_tokens": "length",
    "max_output_tokens": "length",
    "model_context_window_exceeded": "length",
    "content_filter": "content_filter",
    "content_filtered": "content_filter",
    "guardrail_intervened": "content_filter",
    "refusal": "content_filter",
    "safety": "content_filter",
}
_GAPS = ("messages_cut", "response_cut", "attributes_dropped", "history_at_provider")


def script_of(recording: Recording) -> Script:
    takes = [_take(number, call) for number, call in enumerate(recording.calls, 1)]
    return Script(recording.run.id, _request(recording), takes)


def reply_of(message: Message, finish_reason: str | None, id_stem: str) -> Reply:
    """Some senders record no ids for tool calls, or one for all."""
    actions: dict[str, Action] = {}
    for number, call in enumerate(calls_in(message), 1):
        call_id = call.id if call.id and call.id not in actions else f"call_{id_stem}_{number}"
        actions[call_id] = Action(call_id, call.name, arguments_text(call.arguments))
    cut_short = _CUT_SHORT.get((finish_reason or "").lower().replace("-", "_"))
    return Reply(
        text="\n".join(part.content for part in message.parts if isinstance(part, Text)),
        reasoning="\n".join(part.content for part in message.parts if isinstance(part, Reasoning)),
        tool_calls=tuple(actions.values()),
        finish=cut_short or ("tool_calls" if actions else "stop"),
    )


def gaps_in(recording: Recording) -> Iterator[Notice]:
    yield from dict.fromkeys(each for call in recording.calls for each in call.warnings if each.code in _GAPS)
    if recording.run.status in ("running", "paused", "incomplete"):
        yield Notice("run_unfinished", "The run has not ended, so its last model calls may be missing.")
    unanswered = sum(not (call.reply or call.step.error) for call in recording.calls)
    if unanswered:
        yield Notice("answers_missing", f"No answer was recorded for {unanswered} of the model calls.")
    others = sum(each.step.type == "llm_call" and not isinstance(each, Call) for each in recording.steps)
    if others:
        yield Notice("calls_left_out", f"Model calls that made embeddings or have no content are left out: {others}.")


def _take(number: int, call: Call) -> Take:
    return Take(
        number=number,
        step_id=call.step.id,
        context=call.context,
        reply=reply_of(call.reply, call.reply.finish_reason, str(number)) if call.reply else None,
        error=call.step.error,
        model=call.model or call.response_model,
        tools=tuple(sorted(tool.name for tool in call.recorded_tools)),
        usage=call.usage,
        created=int(call.step.started_at.timestamp()) if call.step.started_at else 0,
    )


def _request(recording: Recording) -> str | None:
    """The run's own may be cut short, and the first prompt may wrap it in the framework's words."""
    stated, prompt = recording.run.request, last_request(recording.calls[0].context)
    return stated if stated and stated in (prompt or stated) else prompt
