"""Tool definitions, in any provider's shape."""

from typing import Any

from agent_debugger.dialects.values import first, mapping, remembered, sequence, text
from agent_debugger.model.json_values import decoded
from agent_debugger.model.messages import ToolDefinition

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema", "parameters_json_schema", "parametersJsonSchema")


@remembered
def read_tools(value: Any) -> list[ToolDefinition]:
    tools = []
    for raw in map(decoded, sequence(value)):
        match raw:
            case {"functionDeclarations": list(group)} | {"function_declarations": list(group)}:
                tools += read_tools(group)
            case {"function": dict(inner)} | {"toolSpec": dict(inner)} | {"custom": dict(inner)}:
                tools.append(_definition(inner))
            case dict():
                tools.append(_definition(raw))
            case str():
                tools.append(ToolDefinition(raw))
    return tools


def _definition(raw: dict[str, Any]) -> ToolDefinition:
    """A provider's built-in tool may have only a type, or only a key, for a name."""
    schema = decoded(first(raw, *_SCHEMA_KEYS))
    return ToolDefinition(
        name=text(first(raw, "name", "type")) or next(iter(raw), "unnamed"),
        description=text(raw.get("description")),
        parameters=decoded(mapping(schema).get("json", schema)),
        type=text(raw.get("type")) or "function",
        strict=strict if isinstance(strict := raw.get("strict"), bool) else None,
    )
