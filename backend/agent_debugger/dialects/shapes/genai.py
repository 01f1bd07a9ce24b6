"""Parts of the GenAI conventions, with pydantic-ai's additions."""

from typing import Any

from agent_debugger.dialects.values import first, text
from agent_debugger.model.json_values import decoded
from agent_debugger.model.messages import Media, Part, Reasoning, Text, ToolCall, ToolResponse


def part(raw: dict[str, Any]) -> Part | None:
    # Guards and no mapping patterns, which take several times as long: every message comes through here.
    content = raw.get("content")
    match raw.get("type"):
        case "text" if isinstance(content, str):
            return Text(content)
        case "reasoning" | "thinking" if isinstance(content, str):
            return Reasoning(content)
        case "tool_call" if isinstance(name := raw.get("name"), str):
            return ToolCall(text(raw.get("id")), name, decoded(first(raw, "arguments", "args")))
        case "tool_call_response":
            return ToolResponse(text(raw.get("id")), first(raw, "response", "result"), text(raw.get("name")))
        case "blob" | "binary" if isinstance(content, str):
            return Media("blob", *_media_kind(raw), content=content)
        case "uri" if isinstance(uri := raw.get("uri"), str):
            return Media("uri", *_media_kind(raw), uri=uri)
        case "file" if isinstance(file_id := raw.get("file_id"), str):
            return Media("file", *_media_kind(raw), file_id=file_id)
        case "image-url" | "audio-url" | "video-url" | "document-url" as kind if isinstance(url := raw.get("url"), str):
            return Media("uri", kind.removesuffix("-url"), uri=url)
    return None


def _media_kind(raw: dict[str, Any]) -> tuple[str | None, str | None]:
    return text(raw.get("modality")), text(first(raw, "mime_type", "media_type"))
