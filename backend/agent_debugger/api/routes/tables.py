"""Runs and steps as Parquet, for people's own SQL."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal

from fastapi import Response
from fastapi.responses import StreamingResponse

from agent_debugger.api.dependencies import Searched, TheBackend
from agent_debugger.api.router import Router
from agent_debugger.api.visits import needs

router = Router(prefix="/api", tags=["Export"])

_MEDIA_TYPE = "application/vnd.apache.parquet"
_PIECE_BYTES = 1 << 20


@router.get("/parquet", response_class=Response, responses={200: {"content": {_MEDIA_TYPE: {}}}})
@needs("read", "export", "runs")
def get_parquet(backend: TheBackend, where: Searched, table: Literal["runs", "steps"] = "runs") -> Response:
    """The runs that meet the filters, or their steps in the light form."""
    backend.follower.catch_up_with_all()
    # In the data directory, which is private. The open file outlives its name.
    with tempfile.TemporaryDirectory(dir=backend.config.data_dir, ignore_cleanup_errors=True) as folder:
        backend.store.analytics.write_parquet(table, where, path := Path(folder, "table.parquet"))
        headers = {"Content-Disposition": f'attachment; filename="{table}.parquet"'}
        headers["Content-Length"] = str(path.stat().st_size)
        return StreamingResponse(_pieces(path.open("rb")), media_type=_MEDIA_TYPE, headers=headers)


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while piece := file.read(_PIECE_BYTES):
            yield piece
