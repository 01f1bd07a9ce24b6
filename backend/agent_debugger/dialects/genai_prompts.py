"""The oldest GenAI form: `gen_ai.prompt` and `gen_ai.completion`, whole or flattened as OpenLLMetry began."""

from typing import Any

from agent_debugger.dialects.flattened import take_list
from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.shapes.conversation import read_conversation
from agent_debugger.dialects.shapes.exchange import read_exchange
from agent_debugger.dialects.shapes.openai import is_blocks
from agent_debugger.dialects.shapes.tools import read_tools
from agent_debugger.dialects.values import parsed, take
from agent_debugger.model.spans import Span

_WHOLE_KEYS = frozenset({"gen_ai.prompt", "gen_ai.completion"})
_CONTENT_EVENTS = ("gen_ai.content.prompt", "gen_ai.content.completion")


def read(span: Span, reading: Reading) -> None:
    attributes = span.attributes
    if span.dropped and any(key.startswith("gen_ai.prompt.") for key in attributes):
        reading.recognise("model")
    is_whole = reading.tools and reading.messages and reading.replies and reading.replies[0].parts
    if reading.kind != "model" or (is_whole and not span.events and _WHOLE_KEYS.isdisjoint(attributes)):
        return
    if not reading.tools:
        reading.tools = read_tools(take_list(attributes, "llm.request.functions."))
    if not reading.messages:
        flat = take_list(attributes, "gen_ai.prompt.") or take_list(attributes, "llm.prompts.")
        reading.messages = read_conversation(list(map(_message, flat)), reading)
    # LiteLLM leaves the parts of its output empty when it calls tools, and names the calls here.
    if not any(message.parts for message in reading.replies):
        flat = take_list(attributes, "gen_ai.completion.") or take_list(attributes, "llm.completions.")
        reading.replies = read_conversation(list(map(_message, flat)), reading, "assistant") or reading.replies

    for event in [event for event in span.events if event.name in _CONTENT_EVENTS]:
        attributes |= event.attributes
        span.events.remove(event)
    read_exchange(take(attributes, "gen_ai.prompt"), take(attributes, "gen_ai.completion"), reading)


def _message(fields: dict[str, Any]) -> dict[str, Any]:
    """`content` is text, or a list of parts as JSON. `user` holds a bare prompt."""
    content = fields.get("content", fields.get("user"))
    if fields.get("role") != "tool" and is_blocks(parts := parsed(content)):
        content = parts
    if fields.get("role") in ("thinking", "reasoning"):
        return {"type": "reasoning", "content": content}
    return (
        {"role": None}
        | fields
        | {"content": None if content in ("null", "None") and "tool_calls" in fields else content}
    )
