"""Where a replay stops."""

from itertools import takewhile
from typing import get_args

from agent_debugger.cli.api import Api, Json
from agent_debugger.cli.reading.context import context_of
from agent_debugger.cli.reading.payloads import parts_text
from agent_debugger.cli.reading.step import full_step
from agent_debugger.model.errors import Invalid
from agent_debugger.model.json_values import leaves
from agent_debugger.model.steps import StepType


class Breakpoint:
    def __init__(self, given: str) -> None:
        self.given = given
        self._field, _, self._value = given.partition("=")
        if given == "error":
            self._field, self._value = "status", "error"
        elif given.isascii() and given.isdigit():
            self._field, self._value = "index", given.lstrip("0") or "0"
        elif self._field not in ("name", "type", "text") or "=" not in given:
            self._field, self._value = "name", given
        if not self._value or (self._field == "type" and self._value not in get_args(StepType)):
            types = ", ".join(get_args(StepType))
            raise Invalid(f"--break takes error, an index, a name, text=WORDS, or type= with one of {types}.")

    def can_stop(self, steps: list[Json]) -> bool:
        """As far as that is known without their payloads."""
        return self._field == "text" or any(map(self._has_value, steps))

    def stops_at(self, api: Api, step: Json) -> bool:
        if self._field != "text":
            return self._has_value(step)
        return any(self._value.casefold() in text.casefold() for text in _texts(api, step))

    def _has_value(self, step: Json) -> bool:
        return str(step[self._field]) == self._value


def _texts(api: Api, step: Json) -> list[str]:
    """What the step did, and of a model's context only what came since its last turn."""
    texts = [step["name"], step["error"] or ""]
    if step["type"] != "llm_call":
        full = full_step(api, step)
        return [*texts, *leaves([full["input"], full["output"], full["reasoning"]])]
    context = context_of(api, step)
    latest = takewhile(lambda message: message["role"] != "assistant", reversed(context["messages"]))
    return texts + [parts_text(message["parts"]) for message in (*latest, *context["output"])]
