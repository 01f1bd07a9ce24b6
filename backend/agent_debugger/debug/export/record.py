"""What the two formats that import again have in common."""

from collections.abc import Iterator
from typing import Any

from agent_debugger import __version__
from agent_debugger.debug.export.caveats import caveats_of
from agent_debugger.debug.export.selection import Selection
from agent_debugger.ingest.files.own_exports import FORMAT, VERSION
from agent_debugger.store.protocols import Chunk, Journal, Store

_FETCHED_AT_ONCE = 64


def head_of(store: Store, selection: Selection) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "exported_by": f"agent-debugger {__version__}",
        "exported_at": selection.exported_at,
        "title": selection.title,
        "kind": selection.kind,
        "session_id": selection.session_id,
        "run_ids": [run.id for run in selection.runs],
        "cannot_show": caveats_of(store.runs, selection),
    }


def chunks_of(journal: Journal, selection: Selection) -> Iterator[Chunk]:
    """Run after run, in order of arrival."""
    for run in selection.runs:
        ids = journal.chunk_ids(run.id)
        for start in range(0, len(ids), _FETCHED_AT_ONCE):
            yield from journal.chunks(run.id, ids[start : start + _FETCHED_AT_ONCE])
