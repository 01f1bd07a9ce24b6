"""Edits of what tools gave: in the context, and to calls that are yet to be made."""

from dataclasses import dataclass, replace
from typing import Any

from msgspec import UNSET

from agent_debugger.debug.request.exchanges import exchanges_in
from agent_debugger.index.gist import cut
from agent_debugger.model.errors import Invalid
from agent_debugger.model.fork_requests import SuppliedResult, ToolResultEdit
from agent_debugger.model.messages import Message, ToolResponse
from agent_debugger.whatif.forks.edits.slots import Slots
from agent_debugger.whatif.recording.parts import Call, Recording
from agent_debugger.whatif.sameness import call_key, calls_in


@dataclass(frozen=True)
class Output:
    """What a tool gave. For an error, `content` is what the model is told."""

    content: Any
    error: str | None = None


@dataclass
class Rule:
    """With no `arguments`, it answers every call of the tool."""

    name: str
    arguments: Any
    output: Output

    def answers(self, name: str, arguments: Any) -> bool:
        return name == self.name and (
            self.arguments is None or call_key(name, arguments) == call_key(name, self.arguments)
        )


def output_of(given: ToolResultEdit | SuppliedResult) -> Output:
    if (given.result in (UNSET, None)) and given.error:
        return Output(f"Error: {given.error}", given.error)
    if given.result is UNSET:
        raise Invalid("A tool's result needs `result`, or `error` if the tool failed.")
    return Output("null" if given.result is None else given.result, given.error)


class ResultEditor:
    def __init__(self, recording: Recording, call: Call, edited: Slots) -> None:
        self._recording, self._call, self._edited = recording, call, edited
        self._in_context = list(exchanges_in(edited.messages()))
        self._replacements: dict[int, Output] = {}

    def apply(self, given: list[ToolResultEdit] | dict[str, Any]) -> list[Rule]:
        edits = [self._keyed(key, value) for key, value in given.items()] if isinstance(given, dict) else given
        rules = list(map(self._rule, edits))
        self._edited.slots = [list(map(self._replaced, slot)) for slot in self._edited.slots]
        self._edited.head = list(map(self._replaced, self._edited.head))
        return rules

    def _keyed(self, key: str, result: Any) -> ToolResultEdit:
        if key in self._tool_names():
            return ToolResultEdit(name=key, result=result)
        if any(each.step.id == key for each in self._recording.steps):
            return ToolResultEdit(step_id=key, result=result)
        return ToolResultEdit(tool_call_id=key, result=result)

    def _rule(self, edit: ToolResultEdit) -> Rule:
        output = output_of(edit)
        if edit.step_id or edit.tool_call_id:
            name, arguments, seen = self._by_step(edit.step_id) if edit.step_id else self._by_id(edit.tool_call_id)
            rule, replaced = Rule(name, arguments or {}, output), [seen] if seen else []
        elif edit.name in self._tool_names():
            rule = Rule(edit.name, edit.arguments, output)
            replaced = [seen for asked, seen in self._in_context if rule.answers(asked.name, asked.arguments)]
        else:
            raise self._unknown(edit.name or "")
        self._replacements |= dict.fromkeys(map(id, replaced), output)
        return rule

    def _by_id(self, call_id: str | None) -> tuple[str, Any, ToolResponse | None]:
        """Some models use one id in every turn. It then means the latest call before the fork."""
        for asked, seen in reversed(self._in_context):
            if call_id in (asked.id, seen.id):
                return asked.name, asked.arguments, seen
        later = (call for call in self._recording.calls if call.step.index >= self._call.step.index)
        for asked in (each for call in later if call.reply for each in calls_in(call.reply)):
            if asked.id == call_id:
                return asked.name, asked.arguments, None
        raise self._unknown(call_id or "")

    def _by_step(self, step_id: str) -> tuple[str, Any, ToolResponse | None]:
        for result in self._recording.results:
            if not any(each.step.id == step_id for each in result.steps):
                continue
            key, is_earlier = call_key(result.name, result.arguments), result.index < self._call.step.index
            same = [each for each in self._in_context if call_key(each[0].name, each[0].arguments) == key]
            exact = [each for each in same if each[0].id == result.call_id] or same
            return result.name, result.arguments, exact[-1][1] if exact and is_earlier else None
        raise self._unknown(step_id)

    def _replaced(self, message: Message) -> Message:
        outputs = [self._replacements.get(id(part)) for part in message.parts]
        if not any(outputs):
            return message
        parts = [
            replace(part, response=output.content, is_error=bool(output.error) or None)
            if output and isinstance(part, ToolResponse)
            else part
            for part, output in zip(message.parts, outputs, strict=True)
        ]
        return Message(message.role, parts, message.name)

    def _tool_names(self) -> list[str]:
        names = [tool.name for tool in self._call.tools] + self._recording.run.tools
        return list(dict.fromkeys(names + [asked.name for asked, _ in self._in_context]))

    def _unknown(self, key: str) -> Invalid:
        tools = cut(", ".join(self._tool_names()), 300) or "none"
        return Invalid(
            f"`edits.tool_results` names {key[:80]!r}, which is no tool call of this run. "
            f"Give a `tool_call_id`, a tool's `step_id`, or the `name` of one of its tools: {tools}."
        )
