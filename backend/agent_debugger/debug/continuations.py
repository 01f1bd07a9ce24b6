"""Puts together the context of a model call that a fork copied, which holds only what it added to an earlier one."""

from agent_debugger.dialects.reader import read_span
from agent_debugger.dialects.reading import Reading
from agent_debugger.index.run_record import RunRecord
from agent_debugger.model.messages import Message, ToolDefinition


class Continuations:
    def __init__(self, record: RunRecord) -> None:
        self._whole: dict[str, tuple[list[Message], list[ToolDefinition]]] = {}
        # A fork numbers its spans as it writes them, so what a call continues comes before it.
        readings = {span.id: read_span(span) for span in record.all_spans()}
        for span_id, reading in sorted(readings.items()):
            if reading.origin == "recorded" and reading.kind == "model":
                self._whole[span_id] = self._joined(reading)

    def complete(self, reading: Reading) -> None:
        reading.messages, reading.tools = self._joined(reading)
        reading.input = reading.settings | {"messages": reading.messages, "tools": reading.tools}

    def _joined(self, reading: Reading) -> tuple[list[Message], list[ToolDefinition]]:
        span_id, kept, same_tools = reading.continues or ("", 0, False)
        messages, tools = self._whole.get(span_id, ([], []))
        return messages[:kept] + reading.messages, tools if same_tools else reading.tools
