"""Messages and their parts, named as in the GenAI conventions."""

from dataclasses import dataclass
from typing import Any, Literal, assert_never

from agent_debugger.model.json_values import canonical, joined_leaves, leaves


@dataclass(slots=True)
class Text:
    content: str
    type: Literal["text"] = "text"


@dataclass(slots=True)
class Reasoning:
    content: str
    type: Literal["reasoning"] = "reasoning"


@dataclass(slots=True)
class ToolCall:
    id: str | None
    name: str
    arguments: Any
    type: Literal["tool_call"] = "tool_call"


@dataclass(slots=True)
class ToolResponse:
    id: str | None
    response: Any
    name: str | None = None
    is_error: bool | None = None
    type: Literal["tool_call_response"] = "tool_call_response"


@dataclass(slots=True)
class Media:
    """An image, document, sound or video: inline as base64 (`blob`), by address (`uri`) or by id (`file`)."""

    type: Literal["blob", "uri", "file"]
    modality: str | None = None
    mime_type: str | None = None
    content: str | None = None
    uri: str | None = None
    file_id: str | None = None
    # How closely the model was asked to look at an image.
    detail: str | None = None


# A part of a type that we do not know stays the object that was recorded.
Part = Text | Reasoning | ToolCall | ToolResponse | Media | dict[str, Any]


@dataclass
class Message:
    """Shared between the calls that repeat it, so never changed once it is built."""

    role: str
    parts: list[Part]
    name: str | None = None
    finish_reason: str | None = None

    def __post_init__(self) -> None:
        # Equal, within one process, for two messages that a model would read as the same.
        self.identity = hash((self.role, *map(_identity, self.parts)))

    @property
    def text(self) -> str:
        return "\n".join([part.content for part in self.parts if isinstance(part, Text)])

    @property
    def is_instruction(self) -> bool:
        return self.role in ("system", "developer")


def _identity(part: Part) -> object:
    """Long texts are not encoded, since a string remembers its hash."""
    if isinstance(part, Text):
        return part.content
    if isinstance(part, ToolResponse) and isinstance(part.response, str):
        return part.id, part.response, part.name, part.is_error
    return canonical(part)


@dataclass(slots=True)
class ToolDefinition:
    name: str
    description: str | None = None
    parameters: Any = None
    type: str = "function"
    strict: bool | None = None


def readable(part: Part) -> str:
    """The words of a part, decoded."""
    match part:
        case Text() | Reasoning():
            return joined_leaves(part.content)
        case ToolCall():
            return " ".join([part.name, *leaves(part.arguments)])
        case ToolResponse():
            return joined_leaves(part.response)
        case Media():
            return part.uri or part.file_id or ""
        case dict():
            return joined_leaves(part)
        case _:
            assert_never(part)
