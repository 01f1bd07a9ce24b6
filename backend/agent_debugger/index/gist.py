"""One-line summaries."""

from typing import Any

from agent_debugger.model.json_values import as_text, decoded, dumps
from agent_debugger.model.messages import Message, Text

GIST_LENGTH = 160


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def one_line(value: Any, length: int = GIST_LENGTH) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) and value[:1].isalnum() else as_text(decoded(value))
    line = text[: length * 2]
    line = line.strip() if line.isprintable() and "  " not in line else " ".join(line.split())
    if len(line) > length:
        return line[: length - 1] + "…"
    return cut(line + "…", length) if len(text) > length * 2 else line


def of_arguments(arguments: Any) -> str:
    if not isinstance(arguments, dict):
        return one_line(arguments)
    return one_line(", ".join([f"{name}={dumps(value).decode()}" for name, value in arguments.items()]))


def of_replies(replies: list[Message], calls: list[str]) -> str:
    """Actions before words, since they are what a reader scans for."""
    words = [part.content for message in replies for part in message.parts if isinstance(part, Text)]
    return one_line(" ".join(calls + words))


def of_exchange(given: str, result: str) -> str:
    if given and result:
        return cut(f"{cut(given, GIST_LENGTH // 2 + 20)} → {result}", GIST_LENGTH)
    return f"→ {result}" if result else given
