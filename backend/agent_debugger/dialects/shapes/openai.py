"""OpenAI's Chat Completions and Responses, which many other providers copy."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from agent_debugger.dialects.shapes import media
from agent_debugger.dialects.usage import Usage, read_usage
from agent_debugger.dialects.values import first, mapping, sequence, text
from agent_debugger.model.json_values import decoded
from agent_debugger.model.messages import Media, Part, Reasoning, Text, ToolCall, ToolResponse

_BLOCK_TYPES = (
    "text",
    "image",
    "input_",
    "output_",
    "tool",
    "thinking",
    "redacted_",
    "reasoning",
    "document",
    "file",
    "server_tool",
)
_BLOCK_KEYS = frozenset({"text", "toolUse", "toolResult", "reasoningContent", "image", "document"})


def part(raw: dict[str, Any]) -> Part | None:
    match raw:
        case {"type": "text" | "input_text" | "output_text", "text": str(content)}:
            return Text(content)
        case {"type": "refusal", "refusal": str(content)}:
            return Text(content)
        case {"function": {"name": str(name)} as function}:
            return ToolCall(text(raw.get("id")), name, decoded(function.get("arguments")))
        case {"type": "custom", "custom": {"name": str(name)} as custom}:
            return ToolCall(text(raw.get("id")), name, custom.get("input"))
        case {"type": "function_call" | "custom_tool_call", "name": str(name)}:
            return ToolCall(text(first(raw, "call_id", "id")), name, decoded(first(raw, "arguments", "input")))
        case {"type": "function_call_output" | "custom_tool_call_output"}:
            return ToolResponse(text(raw.get("call_id")), raw.get("output"))
        case {"type": "reasoning", "summary": list(summary)}:
            thoughts = [text(mapping(each).get("text")) for each in summary + sequence(raw.get("content"))]
            return Reasoning("\n".join(filter(None, thoughts))) if any(thoughts) else None
    return _media(raw)


def _media(raw: dict[str, Any]) -> Media | None:
    match raw:
        case {"image_url": {"url": str(url)} as options} | ({"image_url": str(url)} as options):
            return replace(media.at_url(url, modality="image"), detail=text(options.get("detail")))
        case {"input_audio": {"data": str(content)} as audio}:
            return media.inline(content, f"audio/{audio.get('format', 'wav')}")
        case {"file": {"file_data": str(content)}} | {"type": "input_file", "file_data": str(content)}:
            return media.inline(content, None, "document")
        case {"type": "input_file", "file_url": str(url)}:
            return media.at_url(url, modality="document")
        case {"file": {"file_id": str(file_id)}} | {"type": "input_file", "file_id": str(file_id)}:
            return Media("file", "document", file_id=file_id)
        case {"type": "input_image", "file_id": str(file_id)}:
            return Media("file", "image", file_id=file_id)
    return None


def replies(body: dict[str, Any]) -> list[Any] | None:
    match body:
        case {"choices": list(choices)} if all(isinstance(each, dict) for each in choices):
            return [choice(mapping(each)) for each in choices]
        case {"output": [{"type": str()}, *_] as items} | {"object": "response", "output": list(items)}:
            return items
    return None


def choice(raw: dict[str, Any]) -> dict[str, Any]:
    """One choice as a message. The older GenAI events put tool calls beside the message."""
    message = decoded(first(raw, "message", "delta", "text"))
    if not isinstance(message, dict):
        message = {"content": message if is_blocks(message) else first(raw, "message", "text", "content")}
    return {"tool_calls": raw.get("tool_calls"), "finish_reason": raw.get("finish_reason")} | message


def is_blocks(value: Any) -> bool:
    """Whether a list that was decoded from text holds content blocks, rather than being what someone said."""
    if not isinstance(value, list) or not value:
        return False
    return all(isinstance(each, dict) and _is_block(each) for each in value)


def _is_block(raw: dict[str, Any]) -> bool:
    if "type" in raw:
        return isinstance(raw["type"], str) and raw["type"].startswith(_BLOCK_TYPES)
    return len(raw) == 1 and not _BLOCK_KEYS.isdisjoint(raw)


def without_chunks(value: Any) -> Any:
    """The list of a streamed answer's chunks as one response. Any other value as it is."""
    match value:
        case [{"choices": [{"delta": dict()}, *_]}, *_]:
            pass
        case _:
            return value
    chunks = list(map(mapping, value))
    deltas = [mapping(mapping(each).get("delta")) for chunk in chunks for each in sequence(chunk.get("choices"))[:1]]
    pieces = defaultdict(list)
    for call in (mapping(each) for delta in deltas for each in sequence(delta.get("tool_calls"))):
        pieces[text(call.get("index"))].append({"id": call.get("id")} | mapping(call.get("function")))
    calls = [{name: _glued(group, name) for name in ("id", "name", "arguments")} for group in pieces.values()]
    return chunks[-1] | {"choices": [{"message": {"content": _glued(deltas, "content"), "tool_calls": calls}}]}


def _glued(pieces: list[dict[str, Any]], name: str) -> str:
    return "".join(text(piece.get(name)) or "" for piece in pieces)


def usage(body: dict[str, Any]) -> Usage:
    """Also in the places where LangChain's messages and Ollama have theirs."""
    ollama: dict[str, Any] = {name: body[name] for name in ("prompt_eval_count", "eval_count") if name in body}
    return read_usage(mapping(first(body, "usage", "usage_metadata")) or ollama)
