"""A model's reply, as it goes back into the conversation."""

import secrets
from typing import Any

from agent_debugger.debug.request.messages import Verbatim, Wire, wire_call
from agent_debugger.dialects.shapes.message import read_message
from agent_debugger.dialects.values import mapping, sequence, text
from agent_debugger.model.as_written import as_written
from agent_debugger.model.fork_requests import ForcedCall
from agent_debugger.model.messages import ToolCall
from agent_debugger.whatif.sameness import calls_in

# Beside these a reply has fields that its endpoint would refuse in a request.
_SENT_BACK = ("reasoning_content", "reasoning_details", "thinking_blocks", "extra_content")


def reply_from(message: Wire) -> Verbatim:
    content = message.get("content") or message.get("refusal")
    calls = [call for call in map(mapping, sequence(message.get("tool_calls"))) if _name(call)]
    if not calls and (others := _calls_in_other_shapes(message)):
        calls = others
        content = "".join(each.text for each in read_message(message, "assistant")) or None
    wire: Wire = {"role": "assistant", "content": content} | _signed(message)
    if calls:
        taken: set[str] = set()
        wire["tool_calls"] = [_call(call, taken) for call in calls]
    elif content is None:
        wire["content"] = ""
    with as_written():
        parts = [part for each in read_message(wire, "assistant") for part in each.parts]
    return Verbatim("assistant", parts, wire=wire)


def supplied_completion(forced: ForcedCall) -> dict[str, Any]:
    call = wire_call(ToolCall(None, forced.name, forced.arguments), _new_id())
    return {"choices": [{"message": {"role": "assistant", "content": None, "tool_calls": [call]}}]}


def _name(call: Wire) -> str | None:
    return text(mapping(call.get("function")).get("name"))


def _calls_in_other_shapes(message: Wire) -> list[Wire]:
    """A gateway may pass on the older `function_call`, or its provider's own blocks."""
    with as_written():
        calls = [call for each in read_message(message, "assistant") for call in calls_in(each)]
    return [wire_call(call, call.id or "") for call in calls if call.name]


def _call(call: Wire, taken: set[str]) -> Wire:
    """Some endpoints give no ids, one id for all, or arguments that are not a string."""
    call_id = text(call.get("id"))
    if not call_id or call_id in taken:
        call_id = _new_id()
    taken.add(call_id)
    asked = ToolCall(None, _name(call) or "", mapping(call["function"]).get("arguments") or None)
    return wire_call(asked, call_id) | _signed(call)


def _signed(fields: Wire) -> Wire:
    return {name: fields[name] for name in _SENT_BACK if fields.get(name)}


def _new_id() -> str:
    return f"call_{secrets.token_hex(8)}"
