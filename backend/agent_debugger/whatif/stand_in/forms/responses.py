"""OpenAI's Responses."""

from collections.abc import Container, Iterator

from agent_debugger.dialects.usage import Usage
from agent_debugger.dialects.values import sequence
from agent_debugger.whatif.stand_in.question import Question, Wire
from agent_debugger.whatif.stand_in.script import Action, Answer

_INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}
_ECHOED = ("instructions", "previous_response_id", "temperature", "top_p", "max_output_tokens", "text", "reasoning")


def whole(question: Question, answer: Answer) -> Wire:
    body, reason = question.body, _INCOMPLETE.get(answer.reply.finish)
    # A client that does not expect reasoning may send it back as text.
    expects_reasoning = body.get("reasoning") or "reasoning.encrypted_content" in sequence(body.get("include"))
    output = output_of(answer, {tool.name for tool in question.tools if tool.type == "custom"})
    return {name: body.get(name) for name in _ECHOED} | {
        "id": f"resp_{answer.token}",
        "object": "response",
        "created_at": answer.created,
        "model": answer.model,
        "status": "incomplete" if reason else "completed",
        "error": None,
        "incomplete_details": {"reason": reason} if reason else None,
        "output": [item for item in output if expects_reasoning or item["type"] != "reasoning"],
        "tools": body.get("tools") or [],
        "tool_choice": body.get("tool_choice") or "auto",
        "parallel_tool_calls": body.get("parallel_tool_calls") is not False,
        "metadata": body.get("metadata") or {},
        "usage": _usage(answer.usage),
    }


def output_of(answer: Answer, custom_tools: Container[str] = ()) -> list[Wire]:
    reply, token = answer.reply, answer.token
    items: list[Wire] = []
    if reply.reasoning:
        summary = [{"type": "summary_text", "text": reply.reasoning}]
        items.append({"type": "reasoning", "id": f"rs_{token}", "summary": summary})
    if reply.text or not reply.tool_calls:
        content = [{"type": "output_text", "text": reply.text, "annotations": [], "logprobs": []}]
        message = {"type": "message", "id": f"msg_{token}", "role": "assistant", "status": "completed"}
        items.append(message | {"content": content})
    return items + [
        _call(call, f"fc_{token}_{at}", call.name in custom_tools) for at, call in enumerate(reply.tool_calls)
    ]


def token_in(given_id: str) -> str:
    """Of a response's id, or of one of its items'."""
    return given_id.partition("_")[2].partition("_")[0]


def events(question: Question, answer: Answer) -> Iterator[Wire]:
    for number, (kind, fields) in enumerate(_events(whole(question, answer))):
        yield {"type": f"response.{kind}", "sequence_number": number} | fields


def _events(response: Wire) -> Iterator[tuple[str, Wire]]:
    begun: Wire = response | {"status": "in_progress", "output": [], "usage": None, "incomplete_details": None}
    yield "created", {"response": begun}
    yield "in_progress", {"response": begun}
    for index, item in enumerate(response["output"]):
        empty = {name: type(item[name])() for name in ("summary", "content", "arguments", "input") if name in item}
        status = {"status": "in_progress"} if "status" in item else {}
        yield "output_item.added", {"output_index": index, "item": item | empty | status}
        for kind, fields in _filling(item):
            yield kind, {"item_id": item["id"], "output_index": index} | fields
        yield "output_item.done", {"output_index": index, "item": item}
    yield response["status"], {"response": response}


def _filling(item: Wire) -> Iterator[tuple[str, Wire]]:
    match item:
        case {"summary": [part]}:
            yield from _part(part, "reasoning_summary_part", "reasoning_summary_text", {"summary_index": 0})
        case {"content": [part]}:
            yield from _part(part, "content_part", "output_text", {"content_index": 0, "logprobs": []})
        case {"arguments": arguments}:
            yield "function_call_arguments.delta", {"delta": arguments}
            yield "function_call_arguments.done", {"arguments": arguments, "name": item["name"]}
        case {"input": given}:
            yield "custom_tool_call_input.delta", {"delta": given}
            yield "custom_tool_call_input.done", {"input": given}


def _part(part: Wire, part_kind: str, text_kind: str, place: Wire) -> Iterator[tuple[str, Wire]]:
    yield f"{part_kind}.added", place | {"part": part | {"text": ""}}
    yield f"{text_kind}.delta", place | {"delta": part["text"]}
    yield f"{text_kind}.done", place | {"text": part["text"]}
    yield f"{part_kind}.done", place | {"part": part}


def _call(call: Action, item_id: str, is_custom: bool) -> Wire:
    item = {"id": item_id, "call_id": call.id, "name": call.name, "status": "completed"}
    if is_custom:
        return item | {"type": "custom_tool_call", "input": call.arguments}
    return item | {"type": "function_call", "arguments": call.arguments}


def _usage(usage: Usage) -> Wire | None:
    if not usage:
        return None
    return {
        "input_tokens": usage.input or 0,
        "input_tokens_details": {"cached_tokens": usage.cache_read or 0, "cache_write_tokens": usage.cache_write or 0},
        "output_tokens": usage.output or 0,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": (usage.input or 0) + (usage.output or 0),
    }
