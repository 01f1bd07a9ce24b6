"""The OpenTelemetry GenAI conventions, on attributes and in the event that repeats them."""

from typing import Any

from agent_debugger.dialects.reading import Kind, Reading
from agent_debugger.dialects.shapes.bodies import read_system
from agent_debugger.dialects.shapes.conversation import read_conversation
from agent_debugger.dialects.shapes.exchange import read_exchange
from agent_debugger.dialects.shapes.tools import read_tools
from agent_debugger.dialects.usage import read_usage
from agent_debugger.dialects.values import first, mapping, prefixed, remembered, take, text
from agent_debugger.model.json_values import decoded
from agent_debugger.model.messages import Part
from agent_debugger.model.spans import Span

DETAILS_EVENT = "gen_ai.client.inference.operation.details"

_KINDS: dict[str | None, Kind] = {
    "chat": "model",
    "generate_content": "model",
    "text_completion": "model",
    "chat.completions": "model",  # Semantic Kernel's names.
    "chat.streaming_completions": "model",
    "embeddings": "model",
    "execute_tool": "tool",
    "invoke_agent": "agent",
    "invoke_workflow": "workflow",
    "retrieval": "event",
    "plan": "event",
}
_USER_KEYS = ("gen_ai.user", "gen_ai.request.user", "llm.user")
_IDENTITY_KEYS = frozenset({"gen_ai.agent.name", "gen_ai.agent.version", "gen_ai.conversation.id", *_USER_KEYS})
_EARLY_COUNTS = [(name, f"gen_ai.response.{name}") for name in ("prompt_tokens", "completion_tokens")]


def read(span: Span, reading: Reading) -> None:
    _read_attributes(span.attributes, span, reading)
    if not span.events:
        return
    for event in [event for event in span.events if event.name == DETAILS_EVENT]:
        if span.from_logs:
            reading.recognise("model")
        _read_attributes(mapping(event.body) | event.attributes, span, reading)
        span.events.remove(event)


def _read_attributes(attributes: dict[str, Any], span: Span, reading: Reading) -> None:
    operation = text(attributes.get("gen_ai.operation.name"))
    reading.recognise(_kind(operation, attributes))
    if not _IDENTITY_KEYS.isdisjoint(attributes):
        _read_identity(attributes, reading)
    # The conventions name a span by its operation and its target.
    target = span.name.removeprefix(f"{operation} ") if span.name.startswith(f"{operation} ") else None

    match reading.kind:
        case "tool":
            reading.name = reading.name or text(attributes.get("gen_ai.tool.name")) or target
            _read_tool(attributes, reading)
        case "model":
            _read_model(attributes, reading)
            reading.model = reading.model or target
            reading.embedding |= operation == "embeddings"
        case "agent" | "workflow":
            reading.name = reading.name or _agents_name(attributes, reading) or target
            _read_model(attributes, reading)
        case "event":
            query = take(attributes, "gen_ai.retrieval.query.text", "gen_ai.memory.query.text")
            read_exchange(query, take(attributes, "gen_ai.retrieval.documents", "gen_ai.memory.records"), reading)


def _read_identity(attributes: dict[str, Any], reading: Reading) -> None:
    run = reading.run
    reading.agent = reading.agent or text(attributes.get("gen_ai.agent.name"))
    run.session_id = run.session_id or text(attributes.get("gen_ai.conversation.id"))
    run.user_id = run.user_id or text(first(attributes, *_USER_KEYS))
    run.version = run.version or text(attributes.get("gen_ai.agent.version"))


def _kind(operation: str | None, attributes: dict[str, Any]) -> Kind | None:
    """Without an operation that we know, a span is known by what it holds."""
    if operation in _KINDS:
        return _KINDS[operation]
    if operation and operation.endswith(("_memory", "_memory_store")):
        return "event"
    if first(attributes, "gen_ai.request.model", "gen_ai.response.model", "llm.request.type"):
        has_answer = first(attributes, "gen_ai.response.id", "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens")
        return "model" if operation is None or (has_answer and "agent" not in operation) else None
    return "tool" if operation is None and "gen_ai.tool.name" in attributes else None


def _agents_name(attributes: dict[str, Any], reading: Reading) -> str | None:
    workflow = text(attributes.get("gen_ai.workflow.name"))
    return reading.agent or workflow if reading.kind == "agent" else workflow


def _read_tool(attributes: dict[str, Any], reading: Reading) -> None:
    reading.call_id = reading.call_id or text(first(attributes, "gen_ai.tool.call.id", "gen_ai.tool.call_id"))
    given = take(attributes, "gen_ai.tool.call.arguments", "gen_ai.tool.input", "gen_ai.input.messages")
    result = take(attributes, "gen_ai.tool.call.result", "gen_ai.tool.output", "gen_ai.output.messages")
    result = take(attributes, "anthropic.tool_result.content") if result is None else result
    read_exchange(_only_part(given, "arguments"), _only_part(result, "response"), reading)


def _only_part(value: Any, field: str) -> Any:
    """Some senders write a tool's arguments and result as messages."""
    match value := decoded(value):
        case [{"role": _, "parts": [dict(part)]}]:
            return first(part, field, "content")
    return value


def _read_model(attributes: dict[str, Any], reading: Reading) -> None:
    settings = prefixed(attributes, "gen_ai.request.")
    reading.model = reading.model or text(settings.get("model"))
    settings.pop("model", None)
    reading.settings = settings | reading.settings
    reading.response_model = reading.response_model or text(attributes.get("gen_ai.response.model"))
    reading.response_id = reading.response_id or text(attributes.get("gen_ai.response.id"))
    reading.provider = reading.provider or text(first(attributes, "gen_ai.provider.name", "gen_ai.system"))
    reading.usage = reading.usage or read_usage(_counts(attributes))

    reading.system = reading.system or _system(take(attributes, "gen_ai.system_instructions"))
    reading.tools = reading.tools or read_tools(take(attributes, "gen_ai.tool.definitions"))
    if not reading.messages:
        reading.messages = read_conversation(take(attributes, "gen_ai.input.messages"), reading)
    if not reading.replies:
        reading.replies = read_conversation(take(attributes, "gen_ai.output.messages"), reading, "assistant")


@remembered
def _system(value: Any) -> list[Part]:
    """A list of parts, or the bare text, which may itself be JSON."""
    parsed = decoded(value)
    return read_system(parsed if isinstance(parsed, list) else value)


def _counts(attributes: dict[str, Any]) -> dict[str, Any]:
    """Early drafts had the counts under the response, and OpenLLMetry has its total under `llm.`."""
    found = {key: value for key, value in attributes.items() if ".usage." in key}
    early = {name: attributes[key] for name, key in _EARLY_COUNTS if key in attributes}
    return early | prefixed(found, "llm.usage.") | prefixed(found, "gen_ai.usage.")
