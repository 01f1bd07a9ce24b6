"""Recorded values and messages as text."""

import json
from typing import Any

from agent_debugger.cli.api import Json
from agent_debugger.model.json_values import as_text


def value_text(value: Any) -> str:
    """Text as it is, and anything else as JSON: on one line if that is short."""
    if isinstance(value, str):
        return value
    line = json.dumps(value, ensure_ascii=False)
    return line if len(line) <= 76 else json.dumps(value, ensure_ascii=False, indent=2)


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
            return f"{name}({as_text(arguments)})"
        case {"type": "tool_call_response", "response": response}:
            return ("(error) " if part.get("is_error") else "") + as_text(response)
        case {"type": "blob" | "uri" | "file" as kind}:
            where = "inline; --json has it" if kind == "blob" else part.get("uri") or part.get("file_id")
            return f"({part.get('mime_type') or part.get('modality') or 'media'}: {where})"
        case _:
            return as_text(part)
