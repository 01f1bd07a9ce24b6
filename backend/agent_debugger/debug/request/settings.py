"""A call's settings, from any provider's names and shapes."""

from typing import Any

from agent_debugger.debug.request.gemini import in_chat_terms
from agent_debugger.dialects.values import mapping
from agent_debugger.model.json_values import BadJson, decoded, loads

# An endpoint refuses these in a request without tools.
NEED_TOOLS = ("tool_choice", "parallel_tool_calls")

_COUNTS = ("seed", "max_completion_tokens", "max_tokens", "top_logprobs")
_NUMBERS = ("temperature", "top_p", "frequency_penalty", "presence_penalty", *_COUNTS)
_AS_THEY_ARE = (
    "stop",
    "response_format",
    "parallel_tool_calls",
    "reasoning_effort",
    "verbosity",
    "logit_bias",
    "logprobs",
    "prediction",
    "service_tier",
    "web_search_options",
)
_OTHER_NAMES = {
    "stop_sequences": "stop",
    "stopSequences": "stop",
    "max_output_tokens": "max_tokens",
    "maxOutputTokens": "max_tokens",
    "maxTokens": "max_tokens",
    "topP": "top_p",
    "frequencyPenalty": "frequency_penalty",
    "presencePenalty": "presence_penalty",
    "toolChoice": "tool_choice",
}
# About the transport, the bookkeeping or the framework: no model reads them.
_NO_MATTER = frozenset(
    [
        "stream",
        "stream_options",
        "user",
        "_type",
        "base_url",
        "labels",
        "metadata",
        "store",
        "timeout",
        "max_retries",
        "n",
        "choice.count",
        "tools",
        "reasoning_summary",
        "context_window",
        "num_output",
        "is_chat_model",
        "is_function_calling_model",
        "system_role",
        "tools_to_call_from",
        "previous_response_id",
        "conversation",
        "include",
        "prompt_cache_key",
        "safety_identifier",
    ]
)
_CHOICES = {"auto": "auto", "none": "none", "required": "required", "any": "required"}


def chat_settings(recorded: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Those that Chat Completions has, and the names of those that it lacks."""
    carried, left_out = {}, []
    for given, value in _unnested(in_chat_terms(recorded)).items():
        name = _OTHER_NAMES.get(given, given)
        if name in _NO_MATTER or value in (None, [], {}):
            continue
        if name in _NUMBERS:
            carried[name] = _number(value, name in _COUNTS)
        elif name in _AS_THEY_ARE:
            carried[name] = decoded(value)
        elif name == "tool_choice" and (choice := _tool_choice(decoded(value))):
            carried[name] = choice
        else:
            left_out.append(given)
    return {name: value for name, value in carried.items() if value is not None}, left_out


def _unnested(recorded: dict[str, Any]) -> dict[str, Any]:
    """OpenAI's Responses and some frameworks keep settings one level down."""
    settings = dict(recorded)
    nested = mapping(settings.pop("kwargs", None))
    if isinstance(settings.get("reasoning"), dict):
        nested = nested | {"reasoning_effort": settings.pop("reasoning").get("effort")}
    if isinstance(settings.get("text"), dict):
        text = settings.pop("text")
        nested = nested | {"verbosity": text.get("verbosity"), "response_format": _format(mapping(text.get("format")))}
    if mapping(settings.get("tool_choice")).get("disable_parallel_tool_use"):
        nested = nested | {"parallel_tool_calls": False}
    return nested | settings


def _format(given: dict[str, Any]) -> dict[str, Any]:
    if given.get("type") != "json_schema":
        return given
    return {"type": "json_schema", "json_schema": {key: value for key, value in given.items() if key != "type"}}


def _number(value: Any, is_count: bool) -> int | float | None:
    """None for a sender's way of saying that it was not set, such as Infinity."""
    try:
        value = loads(value) if isinstance(value, str) else value
    except BadJson:
        return None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return int(value) if is_count else value


def _tool_choice(given: Any) -> Any:
    match given:
        case str(mode) | {"type": str(mode)} if mode in _CHOICES:
            return _CHOICES[mode]
        case {"type": "allowed_tools", "allowed_tools": _}:
            return given
        case {"function": {"name": name}} | {"tool": {"name": name}} | {"name": name} | {"toolName": name} | str(name):
            return {"type": "function", "function": {"name": name}}
    return None
