"""Messages of ours as those of a chat request."""

import mimetypes
from dataclasses import dataclass, field
from typing import Any, assert_never

from agent_debugger.debug.request.exchanges import place_of_call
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
_UNANSWERED_CALL = Notice(
    "call_without_result", "A tool call in the context has no result after it, which most endpoints refuse."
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
        # Each with the id that it is sent with.
        self._unanswered: list[tuple[ToolCall, str]] = []

    def write(self, messages: list[Message]) -> list[Wire]:
        written: list[Wire] = []
        # Nothing may come between the results of one turn.
        held_back: list[Wire] = []
        for message in messages:
            results = [part for part in message.parts if isinstance(part, ToolResponse)]
            for result in results:
                for each in self._result(result):
                    (written if each["role"] == "tool" else held_back).append(each)
            if not results:
                written += held_back + self._message(message)
                held_back = []
        self._warn_if_unanswered()
        return written + held_back

    def _message(self, message: Message) -> list[Wire]:
        calls = [part for part in message.parts if isinstance(part, ToolCall)]
        if calls:
            self._warn_if_unanswered()
            self._unanswered = [(call, self._id_for(call)) for call in calls]
        if isinstance(message, Verbatim):
            return [message.wire]
        content = [each for each in map(self._content, message.parts) if each]
        if message.parts and not (content or calls):
            return []
        built = {"role": message.role, "content": _simplest(content, may_be_null=bool(calls))}
        tool_calls = [wire_call(*each) for each in self._unanswered] if calls else None
        return [built | known({"name": message.name, "tool_calls": tool_calls})]

    def _result(self, result: ToolResponse) -> list[Wire]:
        parts = read_parts(result.response) if isinstance(result.response, list) else []
        attached = [each for part in parts if isinstance(part, Media) and (each := self._media(part))]
        text = _text_beside_media(parts) if attached else _written(result.response) or result_text(result.response)
        if self._unanswered:
            _, call_id = self._unanswered.pop(place_of_call(result, [call for call, _ in self._unanswered]))
            written: list[Wire] = [{"role": "tool", "tool_call_id": call_id, "content": text}]
        else:
            self.warnings[_UNASKED_RESULT] = None
            written = [{"role": "user", "content": text}]
        if attached:
            self.warnings[_MEDIA_MOVED] = None
            written.append({"role": "user", "content": attached})
        return written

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
        if media.modality == "document" and media.content:
            # OpenAI wants a name, and the record keeps none.
            name = "attachment" + (mimetypes.guess_extension(media.mime_type or "") or "")
            return {"type": "file", "file": {"filename": name, "file_data": url}}
        if media.modality == "document" and media.file_id:
            return {"type": "file", "file": {"file_id": media.file_id}}
        self.left_out[f"an attachment ({media.modality or media.type})"] = None
        return None

    def _id_for(self, call: ToolCall) -> str:
        self._calls += 1
        return call.id or f"call_{self._calls}"

    def _warn_if_unanswered(self) -> None:
        if self._unanswered:
            self.warnings[_UNANSWERED_CALL] = None


def wire_call(call: ToolCall, call_id: str) -> Wire:
    function = {"name": call.name, "arguments": arguments_text(call.arguments)}
    return {"id": call_id, "type": "function", "function": function}


def arguments_text(arguments: Any) -> str:
    """As the model wrote them, where the record has that."""
    return "{}" if arguments is None else _written(arguments) or as_text(arguments)


def known(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _written(value: Any) -> str | None:
    return value.text if isinstance(value, WrittenObject) else None


def _simplest(content: list[Wire], may_be_null: bool) -> Any:
    match content:
        case []:
            return None if may_be_null else ""
        case [{"type": "text", "text": text}]:
            return text
    return content


def _text_beside_media(parts: list[Part]) -> str:
    others = [part for part in parts if not isinstance(part, Media)]
    return "\n".join(part.content if isinstance(part, Text) else as_text(part) for part in others)
