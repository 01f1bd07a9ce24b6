"""Backups, and figures for Prometheus."""

from typing import Any

from anyio import to_thread
from fastapi import Request, Response

from agent_debugger.access.backups import MEDIA_TYPE, packed
from agent_debugger.api.dependencies import TheBackend, TheVisit
from agent_debugger.api.downloads import Download
from agent_debugger.api.router import Router
from agent_debugger.api.visits import needs

router = Router(tags=["Maintenance"])

_PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8"


def _giving(media_type: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


@router.get("/api/backup", **_giving(MEDIA_TYPE))
@needs("admin", "export", "backup")
def get_backup(backend: TheBackend, visit: TheVisit) -> Response:
    """All that was acknowledged before the request, for `agent-debugger restore`. The encryption key is not in it."""
    backend.trail.flush()
    snapshot = backend.store.snapshot()
    backup = packed(snapshot)
    visit.detail = f"{backup.manifest.runs:,} runs"
    disposition = f'attachment; filename="{backup.manifest.file_name}"'
    headers = {"Content-Disposition": disposition, "Content-Length": str(backup.size)}
    return Download(backup.content, snapshot.file, MEDIA_TYPE, headers)


@router.get("/metrics", **_giving("text/plain"))
@needs("read")
async def get_metrics(request: Request, backend: TheBackend) -> Response:
    """In Prometheus's text format. The counts are since the server started."""
    from agent_debugger.api.metrics import exposition, of_traffic

    text = await to_thread.run_sync(exposition, backend, of_traffic(request.app.state.traffic))
    return Response(text, media_type=_PROMETHEUS_TEXT)
