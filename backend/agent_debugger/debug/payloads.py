"""Gets steps' payloads back from the record."""

from functools import cached_property
from typing import Any

from agent_debugger.debug.continuations import Continuations
from agent_debugger.debug.transcript import Transcript
from agent_debugger.dialects.reader import read_span
from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.shapes.envelopes import argument_values, bare_result, holds
from agent_debugger.index.facts import tool_calls, tool_results_from_end
from agent_debugger.index.run_record import RunRecord
from agent_debugger.model import ids
from agent_debugger.model.spans import Span
from agent_debugger.model.steps import FullStep, SpanAddress, SpanEvent, SpanOrigin, Step, StepRow
from agent_debugger.model.times import from_ns

_KEPT_SPANS = 32
_FILLED_FROM_TWINS = ("system", "messages", "replies", "tools", "settings", "input", "output")


class Payloads:
    """For one run and one request: it keeps what it opened lately."""

    def __init__(self, record: RunRecord) -> None:
        self._record = record
        self._recent: dict[str, tuple[Span, Reading]] = {}

    @cached_property
    def _transcript(self) -> Transcript:
        return Transcript(self._record)

    @cached_property
    def _continuations(self) -> Continuations:
        return Continuations(self._record)

    def recorded(self, address: SpanAddress | None) -> tuple[Span, Reading]:
        """One span, as it was sent. It is empty if it was erased meanwhile."""
        if address is None:
            return Span(id=""), Reading()
        if not (found := self._recent.pop(address.span_id, None)):
            span = self._record.span(address) or Span(id=address.span_id)
            found = span, read_span(span)
        self._recent[address.span_id] = found
        if len(self._recent) > _KEPT_SPANS:
            del self._recent[next(iter(self._recent))]
        return found

    def reading(self, row: StepRow) -> Reading:
        """The step's content, with its gaps filled from its twins and from the messages around it."""
        sources = row.sources
        reading = self.recorded(sources.own)[1]
        if reading.continues:
            reading = reading.copy()
            self._continuations.complete(reading)
        has_other_sources = sources.twins or sources.tools_in or sources.asked_in or sources.answered_in
        if reading.native or (reading.turn is None and not has_other_sources):
            return reading
        reading = reading.copy()
        for address in sources.twins:
            twin = self.recorded(address)[1]
            for name in _FILLED_FROM_TWINS:
                if getattr(reading, name) in (None, [], {}) and not (name == "system" and reading.messages):
                    setattr(reading, name, getattr(twin, name))
            if len(tool_calls(twin.replies)) > len(tool_calls(reading.replies)):
                reading.replies = twin.replies
        if reading.turn is not None and reading.kind == "model":
            self._transcript.complete(reading)
        if sources.tools_in:
            reading.tools = self.recorded(sources.tools_in)[1].tools
        if (asked := sources.asked_in) and (calls := tool_calls(self.recorded(asked.span)[1].replies)):
            on_span, reading.input = reading.input, _arguments(reading.input, calls[asked.position].arguments)
            if on_span not in (None, reading.input):
                reading.metadata = reading.metadata | {"arguments_on_span": on_span}
        if (answered := sources.answered_in) and (
            results := tool_results_from_end(self.recorded(answered.span)[1].messages)
        ):
            reading.output = _result(reading.output, bare_result(results[answered.position].response))
        return reading

    def full_step(self, row: StepRow) -> FullStep:
        reading = self.reading(row)
        light = {name: getattr(row.step, name) for name in Step.__dataclass_fields__}
        step = FullStep(
            **light, **reading.decision, input=reading.input, output=reading.output, metadata=reading.metadata
        )
        if step.caused_by:
            step.caused_by = [ids.cause_id(step.run_id, cause, reading.native) for cause in step.caused_by]
        if reading.native:
            return step
        if step.input is None and (messages := reading.context() if reading.kind == "model" else reading.messages):
            step.input = {"messages": messages, "tools": reading.tools}
        if step.output is None and reading.replies:
            step.output = reading.replies
        if row.sources.own:
            step.span = _origin(self.recorded(row.sources.own)[0])
        return step


def _arguments(on_span: Any, in_message: Any) -> Any:
    """The message's copy has no envelope. But if the tool really got other values, that is what matters."""
    if isinstance(on_span, dict) and isinstance(in_message, dict):
        differs = any(on_span[name] != value for name, value in in_message.items() if name in on_span)
        return on_span if differs else in_message
    is_same = on_span is None or argument_values(on_span) == argument_values(in_message) or holds(on_span, in_message)
    return in_message if is_same and in_message is not None else on_span


def _result(on_span: Any, in_message: Any) -> Any:
    """Likewise, unless the model was given something else than the tool returned, such as only its start."""
    return in_message if on_span is None or holds(on_span, in_message) else on_span


def _origin(span: Span) -> SpanOrigin:
    events = [SpanEvent(event.name, from_ns(event.at), event.attributes, event.body) for event in span.events]
    return SpanOrigin(span.name, span.scope, span.resource, events, span.links)
