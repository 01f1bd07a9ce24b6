"""What Gemini's requests spell in a way of their own."""

from typing import Any

from agent_debugger.dialects.values import first, mapping, sequence, take

_ANSWER_TYPE = ("responseMimeType", "response_mime_type")
_ANSWER_SCHEMA = ("responseJsonSchema", "response_json_schema", "responseSchema", "response_schema")


def in_chat_terms(settings: dict[str, Any]) -> dict[str, Any]:
    settings = dict(settings)
    config = mapping(settings.get("tool_config")) | settings
    calling = mapping(first(config, "functionCallingConfig", "function_calling_config"))
    if mode := calling.get("mode"):
        take(settings, "functionCallingConfig", "function_calling_config", "tool_config")
        allowed = sequence(first(calling, "allowedFunctionNames", "allowed_function_names"))
        settings["tool_choice"] = {"name": allowed[0]} if len(allowed) == 1 else {"type": str(mode).lower()}
    if first(settings, *_ANSWER_TYPE) == "application/json":
        take(settings, *_ANSWER_TYPE)
        settings["response_format"] = answer_format(json_schema(take(settings, *_ANSWER_SCHEMA)))
    return settings


def answer_format(schema: Any) -> dict[str, Any]:
    if not isinstance(schema, dict):
        return {"type": "json_object"}
    return {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}


def json_schema(schema: Any) -> Any:
    """Gemini names types in capitals, which other endpoints refuse."""
    if not (isinstance(schema, dict) and isinstance(kind := schema.get("type"), str) and kind.isupper()):
        return schema
    plain = schema | {"type": kind.lower()}
    if "items" in schema:
        plain["items"] = json_schema(schema["items"])
    if "properties" in schema:
        plain["properties"] = {name: _member(each) for name, each in mapping(schema["properties"]).items()}
    return plain


def _member(schema: Any) -> Any:
    if choices := sequence(mapping(schema).get("anyOf")):
        return schema | {"anyOf": list(map(json_schema, choices))}
    return json_schema(schema)
