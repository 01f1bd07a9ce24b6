"""The memory operations of the GenAI conventions."""

from dataclasses import dataclass
from typing import Any

from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.values import sequence, text


@dataclass(slots=True)
class MemoryOperation:
    """`verb` is `search`, `create`, `update`, `upsert` or `delete`. Each record is its id and its content."""

    verb: str
    store: str | None
    on_store: bool
    records: list[tuple[str | None, Any]]


def memory_operation(reading: Reading) -> MemoryOperation | None:
    """Of a step that is no model call. The GenAI dialect has read its records as the output."""
    attributes = reading.metadata
    verb, _, target = (text(attributes.get("gen_ai.operation.name")) or "").partition("_")
    if target not in ("memory", "memory_store"):
        return None
    named = text(attributes.get("gen_ai.memory.record.id"))
    records = [_record(each) for each in sequence(reading.output)]
    if named and len(records) <= 1:
        record_id, content = records[0] if records else (None, None)
        records = [(record_id or named, content)]
    return MemoryOperation(verb, text(attributes.get("gen_ai.memory.store.id")), target == "memory_store", records)


def _record(sent: Any) -> tuple[str | None, Any]:
    return (text(sent.get("id")), sent.get("content")) if isinstance(sent, dict) else (None, sent)
