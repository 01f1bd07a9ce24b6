"""A model's response, as plain values in OpenAI's or Anthropic's shape or as text, in the GenAI conventions."""

from typing import Any

from agent_debugger_exporter._recording.messages import Json, conversation, message
from agent_debugger_exporter._recording.values import as_text, attribute, without_none

_FINISH_REASONS = {
    "completed": "stop",
    "end_turn": "stop",
    "stop_sequence": "stop",
    "max_tokens": "length",
    "max_output_tokens": "length",
    "tool_calls": "tool_call",
    "function_call": "tool_call",
    "tool_use": "tool_call",
    "refusal": "content_filter",
    "failed": "error",
}


def replies(response: Any) -> list[Json]:
    match response:
        case None:
            return []
        case {"choices": [dict(), *_] as choices}:
            return [_reply(each.get("message") or each.get("text"), each.get("finish_reason")) for each in choices]
        case {"output": [{"type": _}, *_] as items} | {"object": "response", "output": list(items)}:
            found = [part for each in conversation(items) for part in each["parts"]]
            reason = _fields(response, "incomplete_details").get("reason") or response.get("status")
            return [_reply({"role": "assistant", "parts": found}, reason)]
        case {"role": "assistant"} | {"tool_calls": list()} | {"content": _, "stop_reason": _}:
            return [_reply(response, response.get("stop_reason"))]
        case [{"type": str()}, *_]:
            return [_reply(response, None)]
    return [_reply(as_text(response), None)]


def facts(response: Any, usage: Any, found_replies: list[Json]) -> Json:
    """Everything but the content."""
    is_body = isinstance(response, dict) and not response.keys().isdisjoint(("choices", "output", "role", "usage"))
    body = response if is_body else {}
    reasons = [reply["finish_reason"] for reply in found_replies if "finish_reason" in reply]
    return {
        "gen_ai.response.id": attribute(body.get("id")),
        "gen_ai.response.model": attribute(body.get("model")),
        "gen_ai.response.finish_reasons": reasons or None,
        **_tokens(usage if isinstance(usage, dict) else _fields(body, "usage")),
    }


def _reply(raw: Any, reason: Any) -> Json:
    reason = as_text(reason) if reason else None
    return message(raw, "assistant") | without_none({"finish_reason": reason and _FINISH_REASONS.get(reason, reason)})


def _tokens(usage: Json) -> Json:
    input_details = _fields(usage, "input_tokens_details") or _fields(usage, "prompt_tokens_details")
    output_details = _fields(usage, "output_tokens_details") or _fields(usage, "completion_tokens_details")
    read, written = _count(usage, "cache_read_input_tokens"), _count(usage, "cache_creation_input_tokens")
    given = _count(usage, "input_tokens")
    # Anthropic leaves cached tokens out of its count. `prompt_tokens` has them, also when a gateway adds its names.
    whole_input = _count(usage, "prompt_tokens") if given is None else given + (read or 0) + (written or 0)
    return {
        "gen_ai.usage.input_tokens": whole_input,
        "gen_ai.usage.output_tokens": _count(usage, "output_tokens", "completion_tokens"),
        "gen_ai.usage.cache_read.input_tokens": _count(input_details, "cached_tokens") if read is None else read,
        "gen_ai.usage.cache_creation.input_tokens": written or _count(input_details, "cache_write_tokens"),
        "gen_ai.usage.reasoning.output_tokens": _count(output_details, "reasoning_tokens"),
    }


def _fields(source: Json, name: str) -> Json:
    found = source.get(name)
    return found if isinstance(found, dict) else {}


def _count(source: Json, *names: str) -> int | None:
    counts = map(source.get, names)
    return next((int(each) for each in counts if isinstance(each, int | float) and 0 <= each < 2**60), None)
