"""Strands Agents, which uses the message events on tool spans too: for the arguments and the result."""

from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.shapes.exchange import read_exchange
from agent_debugger.dialects.values import text
from agent_debugger.model.spans import Span
from agent_debugger.model.steps import UNEXPLAINED_FAILURE


def read(span: Span, reading: Reading) -> None:
    if reading.kind != "tool" or not (span.events or "gen_ai.tool.status" in span.attributes):
        return
    events = {event.name: event.attributes for event in span.events}
    given, result = events.get("gen_ai.tool.message", {}), events.get("gen_ai.choice", {})
    read_exchange(given.get("content"), result.get("message"), reading)
    span.events = [event for event in span.events if event.name not in ("gen_ai.tool.message", "gen_ai.choice")]
    if span.attributes.get("gen_ai.tool.status") == "error" and not span.failed:
        reading.error = reading.error or text(reading.output) or UNEXPLAINED_FAILURE
