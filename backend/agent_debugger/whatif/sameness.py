"""When two tool calls, replies or messages are the same to an agent, whatever their ids and spelling."""

from collections.abc import Hashable
from typing import Any

from agent_debugger.dialects.shapes.envelopes import bare_result
from agent_debugger.dialects.values import parsed
from agent_debugger.model.json_values import canonical
from agent_debugger.model.messages import Media, Message, Part, Text, ToolCall, ToolResponse

CallKey = tuple[str, bytes]


def normal(value: Any) -> Any:
    """With 5.0 as 5, so that equal values encode alike."""
    match value:
        case float() if value.is_integer():
            return int(value)
        case dict():
            return {key: normal(item) for key, item in value.items()}
        case list():
            return [normal(item) for item in value]
    return value


def call_key(name: str, arguments: Any) -> CallKey:
    return name, canonical(normal(parsed(arguments) or {}))


def result_key(response: Any) -> bytes:
    value = normal(bare_result(response))
    return (value.strip() if isinstance(value, str) else canonical(value).decode()).encode()


def calls_in(message: Message) -> list[ToolCall]:
    return [part for part in message.parts if isinstance(part, ToolCall)]


def results_in(message: Message) -> list[ToolResponse]:
    return [part for part in message.parts if isinstance(part, ToolResponse)]


def actions_of(reply: Message) -> tuple[CallKey, ...]:
    """Parallel calls may be asked for in any order."""
    return tuple(sorted(call_key(call.name, call.arguments) for call in calls_in(reply)))


def reply_key(reply: Message) -> Hashable:
    """What an agent acts on: the tool calls, or else the words."""
    return actions_of(reply) or " ".join(reply.text.split())


def message_key(message: Message) -> Hashable:
    role = "system" if message.is_instruction else message.role
    return role, *filter(None, map(_part_key, message.parts))


def _part_key(part: Part) -> Hashable:
    """None for reasoning, which agents drop at will, and for what we cannot read."""
    match part:
        case Text():
            return " ".join(part.content.split())
        case ToolCall():
            return call_key(part.name, part.arguments)
        case ToolResponse():
            return "result", result_key(part.response)
        case Media():
            return "media", part.content or part.uri or part.file_id
    return None
