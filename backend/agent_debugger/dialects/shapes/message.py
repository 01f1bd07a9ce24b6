"""One recorded message, in any shape, as messages of ours."""

from itertools import groupby
from typing import Any

from agent_debugger.dialects.shapes import anthropic, bedrock, gemini, genai, langchain, media, openai, vercel
from agent_debugger.dialects.values import first, sequence, text
from agent_debugger.model.json_values import as_text, decoded
from agent_debugger.model.messages import Message, Part, Reasoning, Text, ToolCall, ToolResponse

_PART_READERS = (genai.part, openai.part, anthropic.part, vercel.part, gemini.part, bedrock.part)
_ROLES = {
    "human": "user",
    "ai": "assistant",
    "gpt": "assistant",
    "agent": "assistant",
    "model": "assistant",
    "function": "tool",
    "tool-call": "assistant",
    "tool-response": "tool",
}
_SPEAKERS = frozenset({"system", "user", "assistant", *_ROLES})
_MESSAGE_KEYS = frozenset({"role", "parts", "tool_calls", "function_call"})
_BESIDE_CONTENT = frozenset(
    {"content", "name", "id", "model", "usage", "refusal", "finish_reason", "stop_reason", "reasoning"}
)
_GENAI_KEYS = frozenset({"role", "parts", "name", "finish_reason"})
_ONLY_REASONING = {Reasoning}


class Item(Message):
    """A part that stood in a list of messages on its own, as in OpenAI's Responses, or reasoning that did."""


def read_parts(raw: Any) -> list[Part]:
    if raw is None or raw == "":
        return []
    parts = []
    for each in raw if isinstance(raw, list) else [raw]:
        if not isinstance(part := _part(each), Text) or part.content:
            parts.append(part)
    return parts


def read_message(raw: Any, default_role: str) -> list[Message]:
    """Usually one message. Tool results are split from whatever else shares a message with them."""
    if isinstance(raw, dict) and "parts" in raw and raw.keys() <= _GENAI_KEYS:  # The usual case, before the slow ones.
        return _messages_of(raw, read_parts(decoded(raw["parts"])), default_role)
    match raw:
        case [str(speaker), content] if speaker in _SPEAKERS:
            raw = {"role": speaker, "content": content}
        case [dict(), *_]:  # LangChain nests its list of messages in a batch of one.
            return [message for each in raw for message in read_message(each, default_role)]
        case {"from": str(speaker), "value": content} if speaker in _SPEAKERS:
            raw = {"role": speaker, "content": content}
        case dict():
            raw = langchain.message(raw) or raw
        case _:
            return [Message(default_role, read_parts(raw))]
    if _MESSAGE_KEYS.isdisjoint(raw) and not _is_bare_content(raw):
        return [_item(raw, default_role)]
    return _messages_of(raw, _parts_of(raw), default_role)


def _messages_of(raw: dict[str, Any], parts: list[Part], default_role: str) -> list[Message]:
    role = text(raw.get("role")) or default_role
    role = role.lower().removeprefix("messagerole.")
    role = _ROLES.get(role, role)
    name = text(raw.get("name"))
    kinds = set(map(type, parts))
    if role == "tool" and kinds.isdisjoint((ToolCall, ToolResponse)):
        return [Message(role, [_whole_message_as_result(raw, parts, name)])]

    if kinds == _ONLY_REASONING:
        return [Item(role, parts)]
    finish_reason = text(first(raw, "finish_reason", "stop_reason"))
    if ToolResponse not in kinds or role == "tool":
        return [Message(role, parts, name, finish_reason)]
    groups = groupby(parts, key=lambda part: "tool" if isinstance(part, ToolResponse) else role)
    return [Message(each, list(group), name, finish_reason) for each, group in groups]


def is_message(raw: Any) -> bool:
    """For a value that might as well be data, such as a structured answer that has a `role` or a `content`."""
    match raw:
        case [str(speaker), _]:
            return speaker in _SPEAKERS
        case [dict(inner), *_]:
            return is_message(inner)
        case {"role": str(role)}:
            return role == "assistant" or not raw.keys().isdisjoint(("content", "parts", "text", "tool_calls"))
        case dict():
            is_part = "type" in raw and not isinstance(_part(raw), dict)
            return is_part or _is_bare_content(raw) or bool(langchain.message(raw) or raw.keys() & _MESSAGE_KEYS)
    return False


def _is_bare_content(raw: dict[str, Any]) -> bool:
    return "content" in raw and raw.keys() <= _BESIDE_CONTENT


def _part(raw: Any) -> Part:
    if not isinstance(raw, dict):
        return Text(as_text(raw))
    for reader in _PART_READERS:
        if part := reader(raw):
            return part
    return raw


def _parts_of(raw: dict[str, Any]) -> list[Part]:
    if raw.keys() <= _GENAI_KEYS:
        return read_parts(decoded(raw.get("parts")))
    parts: list[Part] = []
    if isinstance(thought := first(raw, "reasoning_content", "reasoning", "thinking"), str) and thought:
        parts.append(Reasoning(thought))
    else:
        parts += read_parts(raw.get("thinking_blocks"))
    parts += read_parts(decoded(raw.get("parts"))) or read_parts(first(raw, "content", "text", "system_prompt"))
    parts += read_parts(raw.get("refusal"))
    parts += [
        media.inline(each, None, "image") if isinstance(each, str) else _part(each)
        for each in sequence(raw.get("images"))
    ]
    if isinstance(audio := raw.get("audio"), dict):
        parts.append({"type": "audio"} | audio)
    if not any(isinstance(part, ToolCall) for part in parts):
        parts += map(_tool_call, sequence(raw.get("tool_calls") or raw.get("function_call")))
    return parts


def _tool_call(raw: Any) -> Part:
    match raw:
        case {"name": str(name)}:
            return ToolCall(text(raw.get("id")), name, decoded(first(raw, "arguments", "args", "input")))
    return _part(raw)


def _whole_message_as_result(raw: dict[str, Any], parts: list[Part], name: str | None) -> ToolResponse:
    result = raw.get("content")
    if result is None and parts:
        result = parts[0].content if len(parts) == 1 and isinstance(parts[0], Text) else raw.get("parts")
    failed = True if raw.get("status") == "error" else None
    return ToolResponse(text(first(raw, "tool_call_id", "id")), result, name, failed)


def _item(raw: dict[str, Any], default_role: str) -> Message:
    part, kind = _part(raw), str(raw.get("type"))
    if isinstance(part, ToolResponse) or kind.endswith("_call_output"):
        return Message("tool", [part])
    by_the_model = isinstance(part, ToolCall | Reasoning) or kind == "reasoning" or kind.endswith("_call")
    return Item("assistant" if by_the_model else default_role, [part])
