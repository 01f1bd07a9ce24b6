"""Steps of the native API, whose body travels verbatim in one attribute."""

from base64 import b64decode

import msgspec

from agent_debugger.dialects.own import PENDING, read_decision
from agent_debugger.dialects.reading import Kind, Reading
from agent_debugger.dialects.shapes.bodies import read_request, read_response
from agent_debugger.dialects.usage import inclusive
from agent_debugger.dialects.values import flag, text
from agent_debugger.model import as_written
from agent_debugger.model.json_values import loads
from agent_debugger.model.native import STEP_ARRIVAL, STEP_BODY, NativeStep
from agent_debugger.model.spans import Span
from agent_debugger.model.steps import StepType
from agent_debugger.model.times import LATEST_NS

_KINDS: dict[StepType, Kind] = {
    "llm_call": "model",
    "tool_call": "tool",
    "tool_result": "tool_result",
    "sub_agent": "agent",
    "event": "event",
}


def read(span: Span, reading: Reading) -> None:
    body = loads(b64decode(span.attributes[STEP_BODY]))
    step = msgspec.convert(as_written.with_plain_numbers(body) if as_written.is_wanted() else body, NativeStep)
    reading.native = True
    reading.arrived_at = min(int(span.attributes[STEP_ARRIVAL]), LATEST_NS)
    reading.timed = step.started_at is not None
    reading.kind, reading.name = _KINDS[step.type], step.name
    reading.input, reading.output, reading.error = step.input, step.output, text(step.error)
    reading.decision = read_decision(body)
    span.attributes = step.metadata or {}
    reading.pending = flag(span.attributes.get(PENDING))
    if step.type == "llm_call":
        reading.model = step.name
        read_request(step.input, reading)
        read_response(step.output, reading)
    found = reading.usage
    reading.usage = inclusive(
        input=found.input if step.input_tokens is None else int(step.input_tokens),
        output=found.output if step.output_tokens is None else int(step.output_tokens),
        cache_read=found.cache_read,
        cache_write=found.cache_write,
    )
