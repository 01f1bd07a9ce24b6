"""A step of a fork: a native step, with one more attribute for what the native API has no field for."""

from base64 import b64decode

import msgspec

from agent_debugger.dialects import native
from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.usage import Usage
from agent_debugger.model.spans import Span
from agent_debugger.model.steps import Origin

DETAILS = "agent_debugger.fork.step"


class Continues(msgspec.Struct):
    """The context is the first `kept` messages of that span's, and then this one's own."""

    span_id: str
    kept: int
    same_tools: bool


class Details(msgspec.Struct, omit_defaults=True):
    origin: Origin
    agent: str | None = None
    provider: str | None = None
    response_model: str | None = None
    usage: Usage | None = None
    timed: bool = True
    continues: Continues | None = None


def read(span: Span, reading: Reading) -> None:
    details = msgspec.json.decode(b64decode(span.attributes[DETAILS]), type=Details)
    native.read(span, reading)
    reading.origin, reading.agent, reading.timed = details.origin, details.agent, details.timed
    reading.provider = details.provider
    reading.response_model = reading.response_model or details.response_model
    reading.usage = details.usage or reading.usage
    if continues := details.continues:
        reading.continues = continues.span_id, continues.kept, continues.same_tools
