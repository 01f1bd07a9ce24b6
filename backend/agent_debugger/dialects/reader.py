"""Runs the dialects over one span."""

import logging
from collections.abc import Callable
from functools import lru_cache

from agent_debugger.dialects import (
    fork,
    genai,
    genai_events,
    genai_prompts,
    general,
    google_adk,
    langfuse,
    langsmith,
    litellm,
    logfire,
    mcp,
    mlflow,
    native,
    openinference,
    openlit,
    openllmetry,
    own,
    pydantic_ai,
    spring_ai,
    strands,
    transcript,
    vercel,
)
from agent_debugger.dialects.coding_agents import claude_code, codex, gemini_cli
from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.values import HIDDEN
from agent_debugger.model.messages import Message, Part, Text, ToolCall, ToolResponse
from agent_debugger.model.native import STEP_BODY
from agent_debugger.model.spans import Span

log = logging.getLogger(__name__)

Dialect = Callable[[Span, Reading], None]

_MOST_REMEMBERED_KEYS = 64

# In order: those that name a span's kind in their own way, the GenAI conventions, and those that add to them.
# One that has a namespace runs only for spans with an attribute in it.
_DIALECTS: list[tuple[str | None, Dialect]] = [
    ("mlflow", mlflow.read),
    (None, openinference.read),
    ("langsmith", langsmith.read),
    ("ai", vercel.read),
    ("langfuse", langfuse.read),
    ("traceloop", openllmetry.read),
    ("gcp", google_adk.read),
    ("mcp", mcp.read),
    ("spring", spring_ai.read),
    ("llm", litellm.read),
    (None, claude_code.read),
    (None, codex.read),
    (None, gemini_cli.read),
    (None, genai.read),
    (None, pydantic_ai.read),
    ("logfire", logfire.read),
    (None, genai_prompts.read),
    (None, genai_events.read),
    ("gen_ai", strands.read),
    (None, openlit.read),
    (None, own.read),
    (None, general.read),
]


def read_span(span: Span) -> Reading:
    """Never raises. Takes the attributes and events that it reads as content out of `span`."""
    attributes, events = span.attributes.copy(), span.events.copy()
    reading = Reading()
    try:
        for dialect in _dialects_for(span):
            dialect(span, reading)
    except Exception as error:
        log.debug("Could not read span %s", span.id, exc_info=True)
        span.attributes, span.events = attributes, events
        reading = Reading(kind="event")
        general.read(span, reading)
        reading.warn("unreadable", f"This span could not be read ({type(error).__name__}), so it is shown raw.")
    reading.metadata = span.attributes | reading.metadata
    if reading.kind == "model":
        reading.name = reading.model or reading.response_model
        _drop_placeholders(reading)
    return reading


def _dialects_for(span: Span) -> list[Dialect]:
    if STEP_BODY in span.attributes:
        return [fork.read if fork.DETAILS in span.attributes else native.read]
    if transcript.TURN in span.attributes:
        return [transcript.read]
    find = _remembered_dialects if len(span.attributes) <= _MOST_REMEMBERED_KEYS else _dialects_knowing
    return find(tuple(span.attributes))


def _dialects_knowing(keys: tuple[str, ...]) -> list[Dialect]:
    namespaces = {None, *(key.partition(".")[0] for key in keys)}
    return [dialect for namespace, dialect in _DIALECTS if namespace in namespaces]


# Most spans have the same keys as many others.
_remembered_dialects = lru_cache(maxsize=256)(_dialects_knowing)


def _drop_placeholders(reading: Reading) -> None:
    """With capture off, senders still list the messages, with their words left out or replaced."""
    for message in reading.messages:
        if any(map(_has_content, message.parts)):
            return
    reading.messages = []
    reading.system = [part for part in reading.system if _has_content(part)]
    parts = [part for message in reading.replies for part in message.parts]
    if not all(map(_has_content, parts)):
        kept = [part for part in parts if isinstance(part, ToolCall) or _has_content(part)]
        reading.replies = [Message("assistant", kept)] if kept else []


def _has_content(part: Part) -> bool:
    if isinstance(part, Text):
        return part.content not in HIDDEN
    match part:
        case ToolCall(arguments=content) | ToolResponse(response=content):
            return content is not None and not (isinstance(content, str) and content in HIDDEN)
        case dict():
            return bool(part.keys() - {"type"})
    return True
