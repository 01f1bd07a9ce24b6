"""Paths, bodies and headers, for the server and for a test's own listener alike."""

from dataclasses import dataclass
from typing import Any, get_args

from agent_debugger.model.errors import NotFound
from agent_debugger.model.json_values import dumps
from agent_debugger.whatif.stand_in.forms import chat, messages, responses
from agent_debugger.whatif.stand_in.question import Form, Question, Wire
from agent_debugger.whatif.stand_in.script import Answer, Script

# OpenAI's and Anthropic's clients would otherwise send a request again after a 409.
NO_RETRY = {"x-should-retry": "false"}

_LONGEST_HEADER = 500
_WRITERS = {
    "chat/completions": (chat.whole, chat.events),
    "responses": (responses.whole, responses.events),
    "messages": (messages.whole, messages.events),
}


@dataclass
class Written:
    content: bytes
    media_type: str
    headers: dict[str, str]


def split_path(path: str) -> tuple[str, Form]:
    """What comes before the form. Raises NotFound."""
    forms: tuple[Form, ...] = get_args(Form)
    for form in forms:
        if f"/{path}".endswith(f"/{form}"):
            return path.removesuffix(form), form
    raise NotFound(f"A recording answers only /chat/completions, /responses and /messages, not {path[:80]!r}.")


def written(question: Question, answer: Answer) -> Written:
    whole, events = _WRITERS[question.form]
    headers = _headers(answer)
    if not question.body.get("stream"):
        return Written(dumps(whole(question, answer)), "application/json", headers)
    stream = b"".join(map(_event, events(question, answer)))
    ending = b"data: [DONE]\n\n" if question.form == "chat/completions" else b""
    return Written(stream + ending, "text/event-stream", headers)


def error_of(status: int, message: str) -> Wire:
    """The `error` of a body, which is what both providers' clients show."""
    kinds = {401: "authentication_error", 403: "permission_error", 404: "not_found_error", 429: "rate_limit_error"}
    return {"type": kinds.get(status, "api_error" if status >= 500 else "invalid_request_error"), "message": message}


def models_of(script: Script) -> dict[str, Any]:
    """With the fields of both providers' lists."""
    names = dict.fromkeys(take.model for take in script.takes if take.model)
    shared = {"object": "model", "type": "model", "created": 0, "owned_by": "recording"}
    return {
        "object": "list",
        "data": [{"id": name, "display_name": name} | shared for name in names],
        "has_more": False,
    }


def _headers(answer: Answer) -> dict[str, str]:
    headers = {
        "Agent-Debugger-Origin": "recorded" if answer.take else "live",
        "Agent-Debugger-Step": answer.take.step_id if answer.take else "",
        "Agent-Debugger-Warning": " ".join(answer.warnings),
    }
    return {name: ascii(value[:_LONGEST_HEADER])[1:-1].strip() for name, value in headers.items() if value}


def _event(event: Wire) -> bytes:
    name = f"event: {event['type']}\n" if "type" in event else ""
    return name.encode() + b"data: " + dumps(event) + b"\n\n"
