"""A step that is neither a model call nor a tool."""

from typing import Any

from agent_debugger_exporter._recording.blocks import Block
from agent_debugger_exporter._recording.steps import Attributes, Step, captures_content
from agent_debugger_exporter._recording.values import attribute, plain

# The GenAI conventions have no place for an event's input and output, and OpenInference has.
_EVENT = {"openinference.span.kind": "UNKNOWN", "agent_debugger.event": True}


class Event(Block):
    """Made by `event`."""

    def set_output(self, output: Any) -> None:
        self._add(lambda: _content("output.value", output))


def event(name: str, *, input: Any = None) -> Event:
    """Records a `with` or `async with` block as a step, such as a plan, a look-up or a check."""
    return Event(lambda: Step(name, lambda: {**_EVENT, **_content("input.value", input)}))


def _content(name: str, value: Any) -> Attributes:
    return {name: attribute(plain(value))} if captures_content() else {}
