"""Makes the model take a course that it did not."""

from agent_debugger.debug.perspectives.decisions import alternatives_in
from agent_debugger.dialects.values import first, mapping
from agent_debugger.index.gist import cut
from agent_debugger.model.errors import Invalid
from agent_debugger.model.fork_requests import ForcedCall
from agent_debugger.model.messages import ToolDefinition
from agent_debugger.whatif.recording.parts import Call


def forced_call(given: str | ForcedCall, tools: list[ToolDefinition]) -> ForcedCall:
    forced = ForcedCall(given) if isinstance(given, str) else given
    if forced.name not in (names := [tool.name for tool in tools]):
        offered = cut(", ".join(names), 300) or "none"
        raise Invalid(f"`edits.force_tool` names {forced.name[:80]!r}. The tools of this call are: {offered}.")
    return forced


def alternative(call: Call, position: int, tools: list[ToolDefinition]) -> ForcedCall | str:
    """The tool call that a declared alternative names, or else its words."""
    declared = alternatives_in(call.decision)
    if position >= len(declared):
        known = f"0 to {len(declared) - 1}" if declared else "none; force a tool with `edits.force_tool`"
        raise Invalid(f"`edits.alternative` is a place among the alternatives that this call declared: {known}.")
    chosen = declared[position]
    fields = mapping(chosen.declared)
    names = [tool.name for tool in tools]
    name = next((each for each in (*map(fields.get, ("tool", "name", "action")), chosen.label) if each in names), None)
    if name is None:
        return chosen.label
    arguments = first(fields, "arguments", "args", "input")
    return ForcedCall(name, None if arguments is None else mapping(arguments))
