"""The whole request."""

from typing import Any

from agent_debugger.debug.recordings import Recordings
from agent_debugger.debug.request.gemini import json_schema
from agent_debugger.debug.request.messages import MessageWriter, known
from agent_debugger.debug.request.settings import NEED_TOOLS, chat_settings
from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.values import mapping, text
from agent_debugger.model.as_written import as_written
from agent_debugger.model.context import ModelRequest
from agent_debugger.model.errors import Conflict
from agent_debugger.model.messages import Message, ToolDefinition
from agent_debugger.model.steps import Notice

_DEFINED_BY_THE_AGENT = ("function", "custom", "tool")


def request_of(recordings: Recordings, step_id: str) -> ModelRequest:
    row = recordings.step_row(step_id)
    with as_written():
        reading = recordings.payloads(row.step.run_id).reading(row)
    if row.step.type != "llm_call" or not reading.context():
        raise Conflict("This step has no recorded messages to send. Its context says why.")
    request = chat_request(model_of(reading), reading.context(), reading.tools, reading.settings)
    return ModelRequest(request.body, reading.warnings + request.warnings)


def model_of(reading: Reading) -> str | None:
    """A native step may be named for its purpose, while its body names the model."""
    in_body = text(mapping(reading.input).get("model")) if reading.native else None
    return in_body or reading.name


def chat_request(
    model: str | None, messages: list[Message], tools: list[ToolDefinition], settings: dict[str, Any]
) -> ModelRequest:
    """The settings may have any provider's names."""
    writer = MessageWriter()
    body: dict[str, Any] = {"model": model, "messages": writer.write(messages)}
    carried, left_out = chat_settings(settings)
    left_out = [*writer.left_out, *(f"the setting {name}" for name in left_out)]
    functions = []
    for tool in tools:
        if tool.type in _DEFINED_BY_THE_AGENT or tool.parameters is not None:
            functions.append(_function(tool))
        else:
            left_out.append(f"the provider's own tool {tool.name}")
    if functions:
        body |= carried | {"tools": functions}
    else:
        body |= {name: value for name, value in carried.items() if name not in NEED_TOOLS}
    warnings = list(writer.warnings)
    if left_out:
        warnings.append(Notice("left_out", f"This shape of request cannot carry: {', '.join(left_out)}."))
    return ModelRequest(body, warnings)


def _function(tool: ToolDefinition) -> dict[str, Any]:
    parameters = json_schema(tool.parameters)
    fields = {"name": tool.name, "description": tool.description, "parameters": parameters, "strict": tool.strict}
    return {"type": "function", "function": known(fields)}
