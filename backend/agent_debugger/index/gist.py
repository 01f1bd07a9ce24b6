"""One-line summaries."""

from typing import Any

from agent_debugger.model.json_values import as_text, decoded, dumps
from agent_debugger.model.messages import Message, Text, ToolCall

GIST_LENGTH = 160


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def one_line(value: Any, length: int = GIST_LENGTH) -> str:
    if value is None:
        return ""
    text = as_text(decoded(value))
    line = text[: length * 2]
    line = line.strip() if line.isprintable() and "  " not in line else " ".join(line.split())
    return cut(line + "…" if len(text) > length * 2 else line, length)


def of_arguments(arguments: Any) -> str:
    if not isinstance(arguments, dict):
        return one_line(arguments)
    return one_line(", ".join([f"{name}={dumps(value).decode()}" for name, value in arguments.items()]))


def of_replies(replies: list[Message]) -> str:
    """Actions before words, since they are what a reader scans for."""
    parts = [part for message in replies for part in message.parts]
    calls = [f"{part.name}({of_arguments(part.arguments)})" for part in parts if isinstance(part, ToolCall)]
    return one_line(" ".join(calls + [part.content for part in parts if isinstance(part, Text)]))


def of_exchange(given: str, result: str) -> str:
    if given and result:
        return cut(f"{cut(given, GIST_LENGTH // 2 + 20)} → {result}", GIST_LENGTH)
    return f"→ {result}" if result else given
