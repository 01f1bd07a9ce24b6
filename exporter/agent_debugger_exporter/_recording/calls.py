"""One call of a decorated function, which may be suspended and resumed many times."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from agent_debugger_exporter._recording.faults import never_raising
from agent_debugger_exporter._recording.labels import Labels
from agent_debugger_exporter._recording.nesting import OwnContext
from agent_debugger_exporter._recording.steps import Attributes, Step, captures_content
from agent_debugger_exporter._recording.values import CUT, MAX_TEXT, encoded, plain

MAX_ITEMS = 100_000


@dataclass(frozen=True)
class Role:
    """What sets an agent's step apart from a tool's."""

    operation: str
    input: Callable[[str, dict[str, Any]], Attributes]
    output: Callable[[Any], Attributes]
    labels: Labels
    # Whether strings that it yields are the pieces of one text.
    streams_text: bool


class Call:
    """The step is current only inside `with call.running`."""

    def __init__(self, role: Role, name: str, arguments: dict[str, Any]) -> None:
        def describe() -> Attributes:
            return {"gen_ai.operation.name": role.operation, **role.input(name, arguments)}

        self._role = role
        self._step = Step(f"{role.operation} {name}", describe, role.labels)
        self._keeps_output = self._step.span.is_recording() and captures_content()
        self._items: list[Any] = []
        self._size = 0
        self.running = OwnContext(self._step)
        with self.running:
            self._step.enter()

    def yielded(self, item: Any) -> None:
        """Copies it now, since the generator may change it later."""
        if not self._keeps_output or self._size > MAX_TEXT or len(self._items) > MAX_ITEMS:
            return
        with never_raising("a yielded value"):
            item = plain(item)
            self._size += len(encoded(item))
            self._items.append(item if self._size <= MAX_TEXT and len(self._items) < MAX_ITEMS else CUT)

    def end(self, result: Any = None, raised: BaseException | None = None) -> None:
        if self._keeps_output:
            self._step.add(lambda: self._role.output(self._all_yielded() if result is None else plain(result)))
        self._step.end(raised)

    def _all_yielded(self) -> Any:
        is_text = self._role.streams_text and all(isinstance(item, str) for item in self._items)
        return ("".join(self._items) if is_text else self._items) if self._items else None
