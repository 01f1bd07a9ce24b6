"""The call that a fork starts from, with its edits."""

from dataclasses import dataclass, field
from typing import Any

from agent_debugger.debug.request import chat_request
from agent_debugger.dialects.shapes.tools import read_tools
from agent_debugger.index.gist import cut
from agent_debugger.model.context import ModelRequest
from agent_debugger.model.errors import Invalid
from agent_debugger.model.fork_requests import Edits, ForcedCall
from agent_debugger.model.json_values import as_text
from agent_debugger.model.messages import Message, Text, ToolDefinition
from agent_debugger.model.steps import Notice
from agent_debugger.whatif.forks.edits import forcing
from agent_debugger.whatif.forks.edits.messages import edit_messages, edit_system
from agent_debugger.whatif.forks.edits.slots import Slots
from agent_debugger.whatif.forks.edits.tool_results import ResultEditor, Rule
from agent_debugger.whatif.recording.parts import Call, Recording

_NOT_SETTINGS = ("model", "messages", "tools", "stream", "stream_options", "n")
_ASKED_FOR = Notice(
    "alternative_asked_for",
    "The alternative names no tool, so the model is asked for it in a last message. It may not comply.",
)


@dataclass
class Start:
    """`model` and `tools` are None where they stay as recorded. A setting of None is taken out."""

    call: Call
    context: Slots
    model_for_all: str | None
    model: str | None = None
    tools: list[ToolDefinition] | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    forced: ForcedCall | None = None
    # A few words on each edit.
    changes: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)

    def first_request(self) -> ModelRequest:
        return self.request(self.call, self.context)

    def request(self, call: Call, context: Slots) -> ModelRequest:
        """For a later call, an edit of the model or tools holds if that call had the same as the first."""
        tools = self.tools if self.tools is not None and call.tools == self.call.tools else call.tools
        request = chat_request(self.model_for(call), context.messages(), tools, call.settings)
        request.body = {name: value for name, value in (request.body | self.settings).items() if value is not None}
        return request

    def with_forced_tool(self, request: dict[str, Any]) -> dict[str, Any]:
        if not self.forced:
            return request
        return request | {"tool_choice": {"type": "function", "function": {"name": self.forced.name}}}

    def model_for(self, call: Call) -> str | None:
        return (self.model if call.model == self.call.model else None) or self.model_for_all or call.model


def start_of(recording: Recording, call: Call, edits: Edits, model_for_all: str | None) -> Start:
    """Raises Invalid."""
    start = Start(call, Slots.of(call.context), model_for_all)
    if edits.messages:
        start.changes += edit_messages(start.context, call.context, edits.messages)
    if edits.system is not None:
        edit_system(start.context, call.context, edits.system)
        start.changes.insert(0, "system prompt edited")
    if edits.tool_results:
        start.rules = ResultEditor(recording, call, start.context).apply(edits.tool_results)
        start.changes += [f"result of {rule.name} edited" for rule in start.rules]
    _edit_setup(start, edits)
    _force(start, edits)
    if not start.context.messages():
        raise Invalid("The edits leave no message to send.")
    return start


def _edit_setup(start: Start, edits: Edits) -> None:
    start.settings = (edits.settings or {}) | ({} if edits.temperature is None else {"temperature": edits.temperature})
    if refused := [name for name in _NOT_SETTINGS if name in start.settings]:
        raise Invalid(f"`edits.settings` cannot set `{refused[0]}`. A fork makes one unstreamed call at a time.")
    if edits.model:
        start.model = edits.model
        start.changes.append(f"model {edits.model}")
    for name, value in start.settings.items():
        start.changes.append(f"no {name}" if value is None else f"{name} {cut(as_text(value), 40)}")
    if edits.tools is not None:
        start.tools = read_tools(edits.tools)
        start.changes.append("tools edited")


def _force(start: Start, edits: Edits) -> None:
    tools = start.call.tools if start.tools is None else start.tools
    if edits.force_tool and edits.alternative is not None:
        raise Invalid("Give either `edits.force_tool` or `edits.alternative`.")
    course = None if edits.alternative is None else forcing.alternative(start.call, edits.alternative, tools)
    if isinstance(course, str):
        start.context.insert(len(start.call.context), [Message("user", [Text(f"Take this course now: {course}")])])
        start.changes.append(f"asked for “{course}”")
        start.warnings.append(_ASKED_FOR)
    elif given := course or edits.force_tool:
        start.forced = forcing.forced_call(given, tools)
        start.changes.append(f"{start.forced.name} forced")
