"""Our own `agent_debugger.*` attributes."""

from typing import Any

from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.values import flag, number, prefixed, sequence, text
from agent_debugger.model.json_values import as_text, decoded
from agent_debugger.model.runs import Outcome
from agent_debugger.model.spans import Span

PENDING = "agent_debugger.pending"

_PREFIX = "agent_debugger."
_OUTCOMES: dict[str | None, Outcome] = {"success": "success", "failure": "failure"}


def read(span: Span, reading: Reading) -> None:
    if _PREFIX not in " ".join([*span.attributes, *span.resource]):  # Far quicker than asking each key.
        return
    on_span = prefixed(span.attributes, _PREFIX)
    fields = prefixed(span.resource, _PREFIX) | on_span
    if not fields:
        return
    run = reading.run
    reading.pending = flag(on_span.get("pending"))
    run.outcome = _OUTCOMES.get(text(fields.get("outcome")))
    run.prompt_version = text(fields.get("prompt_version"))
    run.tags = _tags(fields.get("tags")) or run.tags
    run.metadata = (run.metadata or {}) | prefixed(fields, "metadata.") or None
    reading.decision = read_decision(on_span)
    if reading.decision or flag(on_span.get("event")):
        reading.recognise("event")


def read_decision(fields: dict[str, Any]) -> dict[str, Any]:
    confidence = number(fields.get("confidence"))
    decision = {
        "reasoning": text(fields.get("reasoning")),
        "confidence": confidence if confidence is not None and confidence <= 1 else None,
        "alternatives": decoded(fields.get("alternatives")),
        "state": decoded(fields.get("state")),
        "state_patch": decoded(fields.get("state_patch")),
        "caused_by": _ids(fields.get("caused_by")),
        "reads": _ids(fields.get("reads")),
        "changes": _objects(fields.get("changes")),
    }
    return {name: value for name, value in decision.items() if value is not None}


def _tags(value: Any) -> list[str]:
    """OTEL_RESOURCE_ATTRIBUTES can hold no list, so a plain string is split at commas."""
    value = decoded(value)
    tags = value.split(",") if isinstance(value, str) else sequence(value)
    return [tag for each in tags if (tag := as_text(each).strip())]


def _ids(value: Any) -> list[str] | None:
    return None if value is None else [as_text(each) for each in sequence(value)]


def _objects(value: Any) -> list[dict[str, Any]] | None:
    return None if value is None else [each for each in map(decoded, sequence(value)) if isinstance(each, dict)]
