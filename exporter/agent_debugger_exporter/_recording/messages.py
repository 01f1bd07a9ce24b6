"""Messages of OpenAI's Chat Completions and Responses, and of Anthropic, in the shape of the GenAI conventions.

All of it works on plain values. A part that is not known stays as it is, which the conventions allow.
"""

import json
import re
from typing import Any

from agent_debugger_exporter._recording.values import as_text, plain, without_none

Json = dict[str, Any]

_DATA_URL = re.compile(r"data:([^;,]*)[^,]{0,200};base64,")


def conversation(raw: Any) -> list[Json]:
    """From a list of messages or of the Responses API's items, from one of them, or from the user's text."""
    messages: list[Json] = []
    after_item = False
    for each in _listed(raw):
        is_item = isinstance(each, dict) and "role" not in each and "type" in each
        new = _item(each) if is_item else message(each, "user")
        # The Responses API lists one turn's reasoning, text and calls as separate items.
        if (is_item or after_item) and messages and messages[-1]["role"] == new["role"] == "assistant":
            messages[-1]["parts"] += new["parts"]
        else:
            messages.append(new)
        after_item = is_item
    return messages


def message(raw: Any, default_role: str) -> Json:
    match raw:
        case {"role": _, "parts": list()}:
            return dict(raw)
        case {"role": "tool" | "function"}:
            return {"role": "tool", "parts": [_result(raw.get("tool_call_id"), raw.get("content"))]}
        case {"role": _} | {"content": _} | {"tool_calls": _}:
            thought = raw.get("reasoning_content") or raw.get("reasoning")
            found = [{"type": "reasoning", "content": thought}] if isinstance(thought, str) and thought else []
            for field in ("content", "refusal", "tool_calls"):
                found += parts(raw.get(field))
            found += parts(raw.get("function_call") and {"function": raw["function_call"]})
            return without_none({"role": raw.get("role") or default_role, "parts": found, "name": raw.get("name")})
    return {"role": default_role, "parts": parts(raw)}


def parts(raw: Any) -> list[Json]:
    return [_part(each) for each in _listed(raw) if each not in (None, "")]


def tool_definitions(raw: Any) -> list[Any]:
    return [_definition(each) for each in _listed(raw)]


def _item(raw: Json) -> Json:
    kind = str(raw["type"])
    is_the_models = kind == "reasoning" or kind.endswith("_call")
    role = "assistant" if is_the_models else "tool" if kind.endswith("_output") else "user"
    return {"role": role, "parts": [_part(raw)]}


def _part(raw: Any) -> Json:
    match raw:
        case {"type": "text" | "input_text" | "output_text", "text": str(text)} | {"refusal": str(text)}:
            return {"type": "text", "content": text}
        case {"type": "thinking", "thinking": str(thought)}:
            return {"type": "reasoning", "content": thought}
        case {"type": "reasoning", "summary": list(summary)}:
            pieces = [each.get("text") for each in summary + _listed(raw.get("content")) if isinstance(each, dict)]
            return {"type": "reasoning", "content": "\n".join(map(as_text, filter(None, pieces)))}
        case {"function": {"name": name} as call} | {"custom": {"name": name} as call}:
            return _call(raw.get("id"), name, call)
        case {"type": "function_call" | "custom_tool_call" | "tool_use", "name": name}:
            return _call(raw.get("call_id") or raw.get("id"), name, raw)
        case {"type": "function_call_output" | "custom_tool_call_output"}:
            return _result(raw.get("call_id"), raw.get("output"))
        case {"type": "tool_result"} if not raw.get("is_error"):  # The conventions cannot say that one failed.
            return _result(raw.get("tool_use_id"), raw.get("content"))
        case {"type": str()}:
            return _media(raw) or raw
    return {"type": "text", "content": as_text(raw)}


def _call(call_id: Any, name: Any, call: Json) -> Json:
    arguments = _decoded(call["arguments"]) if "arguments" in call else call.get("input")
    return without_none({"type": "tool_call", "id": call_id, "name": name, "arguments": arguments})


def _result(call_id: Any, response: Any) -> Json:
    return without_none({"type": "tool_call_response", "id": call_id}) | {"response": response}


def _media(raw: Json) -> Json | None:
    match raw:
        case {"image_url": {"url": str(url)}} | {"image_url": str(url)}:
            if inline := _DATA_URL.match(url):
                return {"type": "blob", "modality": "image", "mime_type": inline[1], "content": url[inline.end() :]}
            return {"type": "uri", "modality": "image", "uri": url}
        case {"type": "image" | "document" as modality, "source": {"type": "base64", "data": data} as source}:
            return {"type": "blob", "modality": modality, "mime_type": source.get("media_type"), "content": data}
        case {"type": "image" | "document" as modality, "source": {"type": "url", "url": url}}:
            return {"type": "uri", "modality": modality, "uri": url}
    return None


def _definition(raw: Any) -> Any:
    match raw:
        case {"function": dict(function)}:
            return {"type": "function", **function}
        case {"input_schema": schema, **fields}:
            return {**fields, "type": "function", "parameters": schema}
    return raw


def _decoded(arguments: Any) -> Any:
    """What a model wrote stays text if it is no JSON."""
    try:
        return plain(json.loads(arguments))
    except (TypeError, ValueError, RecursionError):
        return arguments


def _listed(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]
