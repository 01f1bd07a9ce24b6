"""The `json` export: runs, steps and annotations to read, and the record to import."""

from collections.abc import Iterator
from typing import Any

import msgspec

from agent_debugger.debug.export.record import chunks_of, head_of
from agent_debugger.debug.export.selection import Selection
from agent_debugger.debug.recordings import Recordings
from agent_debugger.dialects.reading import Reading
from agent_debugger.ingest.files.own_exports import RecordEntry
from agent_debugger.model.json_values import dumps
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import FullStep


def json_of(recordings: Recordings, selection: Selection) -> Iterator[bytes]:
    chunks = chunks_of(recordings.store.journal, selection)
    lists: dict[str, Iterator[Any]] = {
        "runs": iter(selection.runs),
        "annotations": iter(selection.annotations(recordings.store)),
        "steps": (step for run in selection.runs for step in _steps(recordings, run)),
        "record": (RecordEntry(each.id, str(each.received_at), each.data, signal=each.signal) for each in chunks),
    }
    yield _indented(head_of(recordings.store, selection)).removesuffix(b"\n}")
    for name, items in lists.items():
        yield f',\n  "{name}": ['.encode()
        for position, item in enumerate(items):
            yield (b",\n    " if position else b"\n    ") + _indented(item).replace(b"\n", b"\n    ")
        yield b"\n  ]"
    yield b"\n}\n"


def _indented(value: Any) -> bytes:
    return msgspec.json.format(dumps(value), indent=2)


def _steps(recordings: Recordings, run: Run) -> Iterator[dict[str, Any]]:
    """A model call's input would repeat the whole conversation, so it has a `context` with only what is new."""
    payloads, rows = recordings.payloads(run.id), recordings.store.runs.step_rows(run.id)
    by_id = {row.step.id: row for row in rows}
    for row in rows:
        full = payloads.full_step(row)
        step = {name: getattr(full, name) for name in FullStep.__dataclass_fields__} | {"context": None}
        if row.step.type == "llm_call" and (reading := payloads.reading(row)).context():
            previous = by_id.get(row.sources.previous_call_id or "")
            before = payloads.reading(previous) if previous else Reading()
            step |= {"input": None, "context": _context(reading, before, previous.step.id if previous else None)}
        yield step


def _context(reading: Reading, before: Reading, previous_id: str | None) -> dict[str, Any]:
    messages, earlier = reading.context(), before.context()
    kept = len(earlier)
    if messages[:kept] != earlier:
        pairs = enumerate(zip(earlier, messages, strict=False))
        kept = next((position for position, (old, new) in pairs if old != new), len(messages))
    return {
        "previous_step_id": previous_id,
        "kept": kept,
        "messages": messages[kept:],
        "tools": None if earlier and reading.tools == before.tools else reading.tools,
        "settings": reading.settings,
    }
