"""Messages of ours as those of a chat request."""

from dataclasses import dataclass, field
from typing import Any, assert_never

from agent_debugger.dialects.shapes.envelopes import result_text
from agent_debugger.dialects.shapes.message import read_parts
from agent_debugger.model.as_written import WrittenObject
from agent_debugger.model.json_values import as_text
from agent_debugger.model.messages import Media, Message, Part, Reasoning, Text, ToolCall, ToolResponse
from agent_debugger.model.steps import Notice

Wire = dict[str, Any]

_UNASKED_RESULT = Notice(
    "result_without_call", "A tool result whose call is not in the context is sent as a message of the user's."
)
_MEDIA_MOVED = Notice(
    "media_moved", "A tool message can hold only text, so a result's attachments follow it in a message of the user's."
)


@dataclass
class Verbatim(Message):
    """A reply that goes back to its endpoint as it came, since some sign their reasoning."""

    wire: Wire = field(default_factory=dict)


class MessageWriter:
    """For one request. `left_out` and `warnings` are ordered sets."""

    def __init__(self) -> None:
        self.left_out: dict[str, None] = {}
        self.warnings: dict[Notice, None] = {}
        self._calls = 0
        self._unanswered: list[str] = []

    def write(self, messages: list[Message]) -> list[Wire]:
        written: list[Wire] = []
        # Nothing may come between the results of one turn.
        held_back: list[Wire] = []
        for message in messages:
            if results := [part for part in message.parts if isinstance(part, ToolResponse)]:
                for each in (each for result in results for each in self._result(result)):
                    (written if each["role"] == "tool" else held_back).append(each)
            else:
                written += held_back + self._message(message)
                held_back = []
        return written + held_back

    def _message(self, message: Message) -> list[Wire]:
        if any(isinstance(part, ToolCall) for part in message.parts):
            self._unanswered = []
        if isinstance(message, Verbatim):
            self._unanswered += [call["id"] for call in message.wire.get("tool_calls", ())]
            return [message.wire]
        content = [each for each in map(self._content, message.parts) if each]
        calls = [self._call(part) for part in message.parts if isinstance(part, ToolCall)]
        is_plain = len(content) == 1 and content[0]["type"] == "text"
        built = {"role": message.role, "content": content[0]["text"] if is_plain else content or None}
        return [built | known({"name": message.name, "tool_calls": calls or None})] if content or calls else []

    def _result(self, result: ToolResponse) -> list[Wire]:
        parts = read_parts(result.response) if isinstance(result.response, list) else []
        attached = [each for part in parts if isinstance(part, Media) and (each := self._media(part))]
        said = (
            part.content if isinstance(part, Text) else as_text(part) for part in parts if not isinstance(part, Media)
        )
        text = "\n".join(said) if attached else _written(result.response) or result_text(result.response)
        if call_id := self._answered(result):
            written = [{"role": "tool", "tool_call_id": call_id, "content": text}]
        else:
            self.warnings[_UNASKED_RESULT] = None
            written = [{"role": "user", "content": text}]
        if not attached:
            return written
        self.warnings[_MEDIA_MOVED] = None
        return [*written, {"role": "user", "content": attached}]

    def _content(self, part: Part) -> Wire | None:
        match part:
            case Text():
                return {"type": "text", "text": part.content}
            case Media():
                return self._media(part)
            case Reasoning():
                self.left_out["the model's earlier reasoning"] = None
            case dict():
                self.left_out[f"a part of type {part.get('type', 'unknown')}"] = None
            case ToolCall() | ToolResponse():
                pass
            case _:
                assert_never(part)
        return None

    def _media(self, media: Media) -> Wire | None:
        url = media.uri or (
            media.content and f"data:{media.mime_type or 'application/octet-stream'};base64,{media.content}"
        )
        is_image = media.modality == "image" or (media.mime_type or "").startswith("image/")
        if is_image and url:
            return {"type": "image_url", "image_url": known({"url": url, "detail": media.detail})}
        if media.modality == "audio" and media.content:
            return {
                "type": "input_audio",
                "input_audio": {"data": media.content, "format": (media.mime_type or "wav").rpartition("/")[2]},
            }
        if media.modality == "document" and (media.content or media.file_id):
            return {"type": "file", "file": {"file_data": url} if media.content else {"file_id": media.file_id}}
        self.left_out[f"an attachment ({media.modality or media.type})"] = None
        return None

    def _call(self, call: ToolCall) -> Wire:
        self._calls += 1
        self._unanswered.append(call.id or f"call_{self._calls}")
        function = {"name": call.name, "arguments": arguments_text(call.arguments)}
        return {"id": self._unanswered[-1], "type": "function", "function": function}

    def _answered(self, result: ToolResponse) -> str | None:
        """Some senders record no ids, or different ones for a call and its result. Results then come in order."""
        if result.id in self._unanswered:
            self._unanswered.remove(result.id)
            return result.id
        return self._unanswered.pop(0) if self._unanswered else None


def arguments_text(arguments: Any) -> str:
    """As the model wrote them, where the record has that."""
    return "{}" if arguments is None else _written(arguments) or as_text(arguments)


def known(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _written(value: Any) -> str | None:
    return value.text if isinstance(value, WrittenObject) else None
