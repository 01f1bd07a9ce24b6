"""Passes the id of a tool call from the model call that asked for it to the tool that runs beside it."""

from contextlib import suppress
from typing import Any

from agent_debugger_exporter._recording import nesting
from agent_debugger_exporter._recording.steps import Step


def offer(calls: list[dict[str, Any]], asker: Step | None) -> None:
    """To the step around the model call, which outlives it."""
    around = [step for step in nesting.enclosing(Step) if step is not asker]
    if around:
        around[-1].asked = calls


def claim(name: str, arguments: dict[str, Any] | None) -> str | None:
    """The id of the call with this name and these arguments, or of the only one with this name."""
    for step in reversed(list(nesting.enclosing(Step))):
        named = [call for call in step.asked[:] if call["name"] == name]
        same = [call for call in named if _holds(arguments, call.get("arguments"))]
        for call in same or (named if len(named) == 1 else []):
            with suppress(ValueError):  # Another thread took it.
                step.asked.remove(call)
                return call.get("id")
    return None


def _holds(given: dict[str, Any] | None, asked: Any) -> bool:
    return given is not None and isinstance(asked, dict) and asked.items() <= given.items()
