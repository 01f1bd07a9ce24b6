"""Recorded values and messages as text."""

import json
from typing import Any

from agent_debugger.cli.api import Json


def inline(value: Any) -> str:
    """Text as it is, and anything else as JSON, with spaces at which it can be wrapped."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def value_text(value: Any) -> str:
    """Long JSON gets lines of its own."""
    line = inline(value)
    return line if isinstance(value, str) or len(line) <= 76 else json.dumps(value, ensure_ascii=False, indent=2)


def are_messages(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_is_message, value))


def speaker(message: Json) -> str:
    return f"{message['role']} ({message['name']})" if message.get("name") else str(message["role"])


def parts_text(parts: list[Any]) -> str:
    return "\n".join(map(_part_text, parts))


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and "role" in value and isinstance(value.get("parts"), list)


def _part_text(part: Any) -> str:
    match part:
        case {"type": "text", "content": str(content)}:
            return content
        case {"type": "reasoning", "content": str(content)}:
            return f"(reasoning) {content}"
        case {"type": "tool_call", "name": name, "arguments": arguments}:
            return f"{name}({inline(arguments)})"
        case {"type": "tool_call_response", "response": response}:
            return ("(error) " if part.get("is_error") else "") + inline(response)
        case {"type": "blob" | "uri" | "file" as kind}:
            where = "inline; --json has it" if kind == "blob" else part.get("uri") or part.get("file_id")
            return f"({part.get('mime_type') or part.get('modality') or 'media'}: {where})"
        case _:
            return inline(part)
