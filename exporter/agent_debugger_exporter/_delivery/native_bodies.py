"""Spans as bodies of the native API. Reads the GenAI conventions and OpenInference's basics; all else is metadata."""

import json
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any

from agent_debugger_exporter._delivery.batches import Batch

_OWN = "agent_debugger."
_TYPES = {
    **dict.fromkeys(("chat", "generate_content", "text_completion", "embeddings", "LLM", "EMBEDDING"), "llm_call"),
    **dict.fromkeys(("execute_tool", "TOOL"), "tool_call"),
    **dict.fromkeys(("invoke_agent", "AGENT"), "sub_agent"),
}
_NAMES = {
    "llm_call": ("gen_ai.request.model", "gen_ai.response.model", "llm.model_name"),
    "tool_call": ("gen_ai.tool.name", "tool.name"),
    "sub_agent": ("gen_ai.agent.name", "agent.name"),
}
_INPUTS = ("gen_ai.input.messages", "gen_ai.tool.call.arguments", "input.value")
_OUTPUTS = ("gen_ai.output.messages", "gen_ai.tool.call.result", "output.value")
_DECISIONS = ("alternatives", "state", "state_patch", "caused_by", "reads", "changes")
_LONGEST_NAME = 4096
_HAS_REMOTE_PARENT, _ERROR = 0x200, 2


@dataclass
class PlainSpan:
    raw: Any
    attributes: dict[str, Any]
    resource: dict[str, Any]

    @property
    def run_id(self) -> str:
        return str(self.raw.trace_id.hex())

    @property
    def is_root(self) -> bool:
        return not self.raw.parent_span_id or bool(self.raw.flags & _HAS_REMOTE_PARENT)

    @property
    def is_pending(self) -> bool:
        return bool(self.attributes.get(_OWN + "pending"))

    @property
    def type(self) -> str:
        return _TYPES.get(str(self.first("gen_ai.operation.name", "openinference.span.kind")), "event")

    @property
    def error(self) -> str | None:
        if self.raw.status.code != _ERROR:
            return None
        return str(self.raw.status.message or self.first("error.type") or "Error")

    def first(self, *keys: str) -> Any:
        return next((self.attributes[key] for key in keys if key in self.attributes), None)


def plain_spans(batch: Batch) -> Iterator[PlainSpan]:
    return (PlainSpan(span, _pairs(span.attributes), _pairs(resource.attributes)) for span, resource in batch.items())


def run_start(spans: list[PlainSpan]) -> dict[str, Any]:
    """From the outermost of the spans at hand."""
    spans = sorted(spans, key=lambda span: (span.type != "sub_agent", span.raw.start_time_unix_nano))
    known = {key: value for span in reversed(spans) for key, value in (span.resource | span.attributes).items()}
    lead, tags = spans[0], _decoded(known.get(_OWN + "tags")) or []
    return {
        "run_id": lead.run_id,
        "agent": _label(lead.first(*_NAMES["sub_agent"]) or known.get("service.name") or "agent"),
        "name": _label(lead.raw.name) if lead.type == "sub_agent" or lead.is_root else None,
        "session_id": _label(known.get("gen_ai.conversation.id") or known.get("session.id")),
        "user_id": _label(known.get("user.id")),
        "version": _label(known.get("gen_ai.agent.version") or known.get("service.version")),
        "prompt_version": _label(known.get(_OWN + "prompt_version")),
        "tags": [str(tag) for tag in (tags if isinstance(tags, list) else str(tags).split(","))],
        "metadata": _under(known, _OWN + "metadata."),
        "started_at": _time(min(span.raw.start_time_unix_nano for span in spans)),
    }


def step(span: PlainSpan) -> dict[str, Any]:
    raw, own = span.raw, _under(span.attributes, _OWN)
    body = {
        "run_id": span.run_id,
        "step_id": f"{span.run_id}-{raw.span_id.hex()}",
        "parent_id": None if span.is_root else f"{span.run_id}-{raw.parent_span_id.hex()}",
        "type": "event" if span.is_root and span.type == "sub_agent" else span.type,
        "name": _label(span.first(*_NAMES.get(span.type, ())) or raw.name or "unnamed"),
        "input": _input(span),
        "output": _decoded(span.first(*_OUTPUTS)),
        "error": span.error,
        "started_at": _time(raw.start_time_unix_nano),
        # Without a duration it has no end, so the server lets any finished copy replace it.
        "duration_ms": None if span.is_pending else _duration(span),
        "metadata": {key: value for key, value in span.attributes.items() if key not in (*_INPUTS, *_OUTPUTS)},
        "reasoning": own.get("reasoning"),
        "confidence": own.get("confidence"),
        **{name: _decoded(own.get(name)) for name in _DECISIONS},
    }
    if span.type == "llm_call":
        body["input_tokens"] = span.first("gen_ai.usage.input_tokens", "llm.token_count.prompt")
        body["output_tokens"] = span.first("gen_ai.usage.output_tokens", "llm.token_count.completion")
    return body


def run_ending(root: PlainSpan) -> tuple[str, dict[str, Any]]:
    if root.error:
        return "fail", {"error": root.error, "duration_ms": _duration(root)}
    outcome, output = root.first(_OWN + "outcome"), _decoded(root.first(*_OUTPUTS))
    outcome = outcome if outcome in ("success", "failure") else None
    return "complete", {"outcome": outcome, "output": _words(output) or output, "duration_ms": _duration(root)}


def _input(span: PlainSpan) -> Any:
    given = _decoded(span.first(*_INPUTS))
    if span.type != "llm_call" or not isinstance(given, list):
        return given
    system, tools = span.first("gen_ai.system_instructions"), span.first("gen_ai.tool.definitions")
    return {"messages": given, "system": _decoded(system), "tools": _decoded(tools)}


def _words(output: Any) -> str | None:
    match output:
        case [*_, {"parts": [*_, {"type": "text", "content": str(words)}]}]:
            return words
    return None


def _duration(span: PlainSpan) -> float:
    return float(max(span.raw.end_time_unix_nano - span.raw.start_time_unix_nano, 0) / 1e6)


def _time(nanoseconds: int) -> str | None:
    return datetime.fromtimestamp(nanoseconds / 1e9, timezone.utc).isoformat() if nanoseconds else None


def _label(value: Any) -> str | None:
    return None if value is None else str(value)[:_LONGEST_NAME]


def _under(attributes: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {key.removeprefix(prefix): value for key, value in attributes.items() if key.startswith(prefix)}


def _decoded(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) and value.startswith(("{", "[")) else value
    except (ValueError, RecursionError):
        return value


def _pairs(pairs: Any) -> dict[str, Any]:
    return {pair.key: _value(pair.value) for pair in pairs}


def _value(value: Any) -> Any:
    match field := value.WhichOneof("value"):
        case "array_value":
            return [_value(each) for each in value.array_value.values]
        case "kvlist_value":
            return _pairs(value.kvlist_value.values)
        case "bytes_value":
            return b64encode(value.bytes_value).decode()
    return field and getattr(value, field)
