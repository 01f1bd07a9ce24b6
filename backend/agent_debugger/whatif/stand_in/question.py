"""A request to the model, in whichever form it came."""

from dataclasses import dataclass
from typing import Any, Literal

from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.shapes.bodies import read_request
from agent_debugger.dialects.values import text
from agent_debugger.model.as_written import as_written
from agent_debugger.model.errors import Invalid
from agent_debugger.model.json_values import BadJson, loads
from agent_debugger.model.messages import Message, ToolDefinition

Form = Literal["chat/completions", "responses", "messages"]
Wire = dict[str, Any]


@dataclass
class Question:
    form: Form
    body: Wire
    model: str | None
    messages: list[Message]
    tools: list[ToolDefinition]
    settings: dict[str, Any]
    # It goes on from a response that is not known here, so its first messages are missing.
    is_partial: bool = False


def body_of(content: bytes, form: Form) -> Wire:
    """With its conversation as a list of objects. Raises Invalid."""
    try:
        with as_written():
            body = loads(content)
    except BadJson as error:
        raise Invalid(f"The body is not valid JSON: {error}.") from None
    if not isinstance(body, dict):
        raise Invalid("The body must be a JSON object.")
    name = _conversation_field(form)
    if form == "responses" and isinstance(body.get(name), str):
        body[name] = [{"role": "user", "content": body[name]}]
    elif form == "responses" and body.get(name) is None and (body.get("instructions") or body.get("prompt")):
        body[name] = []
    if not (isinstance(body.get(name), list) and all(isinstance(each, dict) for each in body[name])):
        raise Invalid(f"`{name}` must be a list of messages, each an object.")
    return body


def question_of(body: Wire, form: Form) -> Question:
    reading = Reading()
    with as_written():
        read_request(_readable(body, form), reading)
    return Question(form, body, text(body.get("model")), reading.context(), reading.tools, reading.settings)


def _readable(body: Wire, form: Form) -> Wire:
    """So that no stray field is taken for the conversation."""
    return {name: value for name, value in body.items() if name != "role"} | {
        "messages": body[_conversation_field(form)]
    }


def _conversation_field(form: Form) -> str:
    return "input" if form == "responses" else "messages"
