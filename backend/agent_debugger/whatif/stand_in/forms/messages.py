"""Anthropic's Messages."""

from collections.abc import Iterator

from agent_debugger.dialects.usage import Usage
from agent_debugger.dialects.values import mapping
from agent_debugger.model.as_written import as_written
from agent_debugger.model.json_values import as_text, decoded
from agent_debugger.whatif.stand_in.lines import WRAPPED_ARGUMENTS
from agent_debugger.whatif.stand_in.question import Question, Wire
from agent_debugger.whatif.stand_in.script import Action, Answer

_STOP_REASONS = {"stop": "end_turn", "tool_calls": "tool_use", "length": "max_tokens", "content_filter": "refusal"}


def whole(question: Question, answer: Answer) -> Wire:
    reply = answer.reply
    blocks: list[Wire] = []
    if reply.reasoning and mapping(question.body.get("thinking")).get("type") not in (None, "disabled"):
        blocks.append({"type": "thinking", "thinking": reply.reasoning, "signature": "unsigned"})
    if reply.text or not reply.tool_calls:
        blocks.append({"type": "text", "text": reply.text})
    blocks += [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": _input(call)} for call in reply.tool_calls
    ]
    return {
        "id": f"msg_{answer.token}",
        "type": "message",
        "role": "assistant",
        "model": answer.model,
        "content": blocks,
        "stop_reason": _STOP_REASONS[reply.finish],
        "stop_sequence": None,
        "usage": _usage(answer.usage),
    }


def events(question: Question, answer: Answer) -> Iterator[Wire]:
    message = whole(question, answer)
    begun: Wire = message | {"content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 0}}
    yield {"type": "message_start", "message": begun}
    for index, block in enumerate(message["content"]):
        empty = {name: type(block[name])() for name in ("thinking", "signature", "text") if name in block}
        if "input" in block:
            deltas = [{"type": "input_json_delta", "partial_json": as_text(block["input"])}]
            empty = {"input": {}}
        else:
            deltas = [{"type": f"{name}_delta", name: block[name]} for name in empty]
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": message["usage"]}
    yield {"type": "message_stop"}


def _input(call: Action) -> Wire:
    with as_written():
        value = decoded(call.arguments or "{}")
    return value if isinstance(value, dict) else {WRAPPED_ARGUMENTS: call.arguments}


def _usage(usage: Usage) -> Wire:
    """This form needs numbers, and leaves cached tokens out of the input."""
    cached = (usage.cache_read or 0) + (usage.cache_write or 0)
    return {
        "input_tokens": max(0, (usage.input or 0) - cached),
        "output_tokens": usage.output or 0,
        "cache_read_input_tokens": usage.cache_read,
        "cache_creation_input_tokens": usage.cache_write,
    }
