"""A model's reply, as it goes back into the conversation."""

import secrets
from typing import Any

from agent_debugger.debug.request.messages import Verbatim, Wire, arguments_text
from agent_debugger.dialects.shapes.message import read_message
from agent_debugger.dialects.values import mapping, sequence, text
from agent_debugger.model.as_written import as_written
from agent_debugger.model.fork_requests import ForcedCall
from agent_debugger.model.json_values import as_text

# Beside these a reply has fields that its endpoint would refuse in a request.
_SENT_BACK = ("reasoning_content", "reasoning_details", "thinking_blocks", "extra_content")


def reply_from(message: Wire) -> Verbatim:
    wire: Wire = {"role": "assistant", "content": message.get("content") or message.get("refusal")}
    wire |= {name: message[name] for name in _SENT_BACK if message.get(name)}
    calls = [call for call in map(mapping, sequence(message.get("tool_calls"))) if _name(call)]
    if calls:
        taken: set[str] = set()
        wire["tool_calls"] = [_call(call, taken) for call in calls]
    elif wire["content"] is None:
        wire["content"] = ""
    with as_written():
        parts = [part for each in read_message(wire, "assistant") for part in each.parts]
    return Verbatim("assistant", parts, wire=wire)


def supplied_completion(forced: ForcedCall) -> dict[str, Any]:
    call = {
        "id": _new_id(),
        "type": "function",
        "function": {"name": forced.name, "arguments": as_text(forced.arguments)},
    }
    return {"choices": [{"message": {"role": "assistant", "content": None, "tool_calls": [call]}}]}


def _name(call: Wire) -> str | None:
    return text(mapping(call.get("function")).get("name"))


def _call(call: Wire, taken: set[str]) -> Wire:
    """Some endpoints give no ids, one id for all, or arguments that are not a string."""
    call_id = text(call.get("id"))
    if call_id is None or call_id in taken:
        call_id = _new_id()
    taken.add(call_id)
    function = {"name": _name(call), "arguments": arguments_text(mapping(call["function"]).get("arguments") or None)}
    extra = {name: call[name] for name in _SENT_BACK if call.get(name)}
    return {"id": call_id, "type": "function", "function": function} | extra


def _new_id() -> str:
    return f"call_{secrets.token_hex(8)}"
