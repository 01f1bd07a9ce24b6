"""Rough token counts. Each provider has its own tokenizer, so these only say what share a message takes."""

from typing import Any

from agent_debugger.model.json_values import as_text
from agent_debugger.model.messages import Media, Message, Part, Reasoning, Text, ToolDefinition

_CHARACTERS_PER_TOKEN = 4
_MESSAGE_TOKENS = 4
_MEDIA_TOKENS = 800


def estimate(messages: list[Message], tools: list[ToolDefinition], total: int | None) -> tuple[list[int], int]:
    """For each message and for the tools. With a `total`, they add up to it."""
    weights = [_MESSAGE_TOKENS + sum(map(_of_part, message.parts)) for message in messages]
    weights.append(of_text(as_text(tools)) if tools else 0)
    scale = total / sum(weights) if total else 1
    counts, so_far, given = [], 0.0, 0
    for weight in weights:
        so_far += weight * scale
        counts.append(round(so_far) - given)
        given += counts[-1]
    return counts[:-1], counts[-1]


def of_request(body: dict[str, Any]) -> int:
    """For a chat request. It is never 0."""
    tokens = 1 + of_text(as_text(body.get("tools", "")))
    for message in body["messages"]:
        content = message.get("content")
        for part in content if isinstance(content, list) else [{"text": content or ""}]:
            tokens += of_text(as_text(part["text"])) if isinstance(part, dict) and "text" in part else _MEDIA_TOKENS
        tokens += _MESSAGE_TOKENS + of_text(as_text(message.get("tool_calls", "")))
    return round(tokens)


def _of_part(part: Part) -> float:
    if isinstance(part, Media):
        return _MEDIA_TOKENS
    return of_text(part.content if isinstance(part, Text | Reasoning) else as_text(part))


def of_text(text: str) -> float:
    """A character outside ASCII is about a token."""
    plain = len(text.encode("ascii", errors="ignore"))
    return plain / _CHARACTERS_PER_TOKEN + len(text) - plain
