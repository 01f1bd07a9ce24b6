"""Runs and steps as Parquet, for people's own SQL."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal

from fastapi import Response

from agent_debugger.api.backend import Backend
from agent_debugger.api.dependencies import ANONYMISED, Anonymise, Searched, TheBackend
from agent_debugger.api.downloads import Download
from agent_debugger.api.router import Router
from agent_debugger.api.visits import needs
from agent_debugger.debug.export.selection import of_filter
from agent_debugger.model.runs import RunFilter
from agent_debugger.store.scratch import scratch_folder

router = Router(prefix="/api", tags=["Export"])

Table = Literal["runs", "steps"]

_MEDIA_TYPE = "application/vnd.apache.parquet"
_PIECE_BYTES = 1 << 20


@router.get("/parquet", response_class=Response, responses={200: {"content": {_MEDIA_TYPE: {}}}})
@needs("read", "export", "runs")
def get_parquet(backend: TheBackend, where: Searched, anonymise: Anonymise, table: Table = "runs") -> Response:
    """The runs that meet the filters, or their steps in the light form."""
    backend.follower.catch_up_with_all()
    # The open file outlives its name.
    with scratch_folder(backend.config.data_dir) as folder:
        path = folder / "table.parquet"
        if anonymise and backend.store.runs.page(where, 1).runs:
            _write_anonymised(backend, table, where, path)
        else:
            backend.store.analytics.write_parquet(table, RunFilter(ids=[]) if anonymise else where, path)
        headers = {"Content-Disposition": f'attachment; filename="{table}.parquet"'} | (ANONYMISED if anonymise else {})
        headers["Content-Length"] = str(path.stat().st_size)
        file = path.open("rb")
        return Download(_pieces(file), file, _MEDIA_TYPE, headers)


def _write_anonymised(backend: Backend, table: Table, where: RunFilter, path: Path) -> None:
    with backend.anonymiser.copy(of_filter(backend.timelines, where)) as copy:
        copied = RunFilter(all=True, ids=[run.id for run in copy.selection.runs])
        copy.timelines.recordings.store.analytics.write_parquet(table, copied, path)


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while piece := file.read(_PIECE_BYTES):
            yield piece
