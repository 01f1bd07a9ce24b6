"""A model cannot call a tool that it is not offered, and many senders record no definitions."""

from collections import defaultdict
from typing import Any

from agent_debugger.model.messages import ToolDefinition
from agent_debugger.model.steps import Notice
from agent_debugger.whatif.recording.parts import Call
from agent_debugger.whatif.sameness import calls_in

_GUESSED = Notice(
    "tools_guessed",
    "No tool definitions were recorded, so they are guessed from the calls in this run, without descriptions. "
    "Give the real ones in `edits.tools`.",
)
_BORROWED = Notice(
    "tools_borrowed", "This call recorded no tool definitions; those of its agent's other calls are used."
)
_TYPES = [(bool, "boolean"), (int | float, "number"), (str, "string"), (list, "array"), (dict, "object")]


def fill_in_tools(calls: list[Call]) -> None:
    by_agent = defaultdict(list)
    for call in calls:
        by_agent[call.step.agent].append(call)
    for own in by_agent.values():
        asking = [call for call in own if call.reply and calls_in(call.reply)]
        # If every call that used a tool has definitions, the others were really offered none.
        if all(call.tools for call in asking):
            continue
        defined = next((call.tools for call in own if call.tools), None)
        tools, notice = (defined, _BORROWED) if defined else (_guessed(asking), _GUESSED)
        for call in own:
            if not call.tools:
                call.tools = tools
                call.warnings.append(notice)


def _guessed(calls: list[Call]) -> list[ToolDefinition]:
    properties: dict[str, dict[str, Any]] = {}
    for asked in (each for call in calls if call.reply for each in calls_in(call.reply)):
        arguments = asked.arguments if isinstance(asked.arguments, dict) else {}
        known = properties.get(asked.name, {})
        properties[asked.name] = {name: _schema(value) for name, value in arguments.items()} | known
    return [ToolDefinition(name, None, {"type": "object", "properties": each}) for name, each in properties.items()]


def _schema(value: Any) -> dict[str, Any]:
    name = next((name for kind, name in _TYPES if isinstance(value, kind)), None)
    if name == "array":
        return {"type": name, "items": _schema(next(iter(value), None))}
    return {"type": name} if name else {}
