"""Frameworks wrap a tool's arguments and result in envelopes of their own. These give what is inside."""

from typing import Any

from agent_debugger.dialects.shapes import langchain
from agent_debugger.dialects.values import parsed
from agent_debugger.model.json_values import as_text, canonical

_BLOCK_KEYS = frozenset({"type", "text", "json", "cache_control", "annotations", "_meta", "meta"})
_MCP_KEYS = frozenset({"content", "isError", "is_error", "structuredContent", "structured_content", "_meta", "meta"})
_CALL_KEYS = frozenset({"args", "kwargs", "sanitize_inputs_outputs"})
_ENVELOPE_KEYS = frozenset({"args", "input_str"})
_SEARCHED_LEVELS = 5


def bare_arguments(value: Any) -> Any:
    value = parsed(value)
    if not isinstance(value, dict) or _ENVELOPE_KEYS.isdisjoint(value):
        return value
    match value:
        case {"args": list(positional), "kwargs": dict(named)} if value.keys() <= _CALL_KEYS:
            if not positional:
                return named
            return positional[0] if len(positional) == 1 and not named else value
        case {"name": str(), "args": dict(arguments), "type": "tool_call"} | {"callId": _, "args": dict(arguments)}:
            return arguments
        case {"input_str": inner, "tags": _}:
            return value.get("inputs") or parsed(inner)
    return value


def argument_values(arguments: Any) -> list[str]:
    """Equal for one call, whether a sender names its arguments or lists them."""
    match arguments:
        case {"args": list(positional), "kwargs": dict(named)}:
            values = [*positional, *named.values()]
        case dict():
            values = list(arguments.values())
        case _:
            values = [arguments]
    return sorted(value if isinstance(value, str) else canonical(value).decode() for value in values)


def bare_result(value: Any, depth: int = 0) -> Any:
    value = parsed(value)
    if depth > _SEARCHED_LEVELS or not isinstance(value, (dict, list)):
        return value
    match value:
        case [{"text": inner} as block] | [{"json": inner} as block] if _is_block(block):
            return bare_result(inner, depth + 1)
        case {"content": [dict(block)]} if _MCP_KEYS.issuperset(value) and _is_block(block):
            return bare_result([block], depth + 1)
        case {"output": inner, "kwargs": dict(), **rest} if not rest:
            return bare_result(inner, depth + 1)
    if message := tool_message(value):
        return bare_result(message.get("content"), depth + 1)
    return value


def result_text(value: Any) -> str:
    """As the model read it: text stays as it is, and blocks of text or JSON are joined."""
    if isinstance(value, list) and value and all(isinstance(each, dict) and _is_block(each) for each in value):
        return "\n".join(as_text(each.get("text", each.get("json", each))) for each in value)
    return "" if value is None else as_text(value)


def tool_message(value: Any) -> dict[str, Any] | None:
    """LangChain's ToolMessage, which also knows its call's id and whether the tool failed."""
    if not isinstance(value, dict):
        return None
    inner = value.get("output")
    message = langchain.message(inner if isinstance(inner, dict) else value)
    return message if message and message["role"] == "tool" else None


def holds(envelope: Any, content: Any, depth: int = 0) -> bool:
    """Whether `content` is somewhere inside, for envelopes that we do not know."""
    envelope = parsed(envelope)
    if envelope == content:
        return True
    inner = envelope.values() if isinstance(envelope, dict) else envelope if isinstance(envelope, list) else ()
    return depth < _SEARCHED_LEVELS and any(holds(each, content, depth + 1) for each in inner)


def _is_block(block: dict[str, Any]) -> bool:
    return block.keys() <= _BLOCK_KEYS and block.get("type", "text") in ("text", "input_text", "json")
