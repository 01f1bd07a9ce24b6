"""Serves the built dashboard. It is the router's last resort, so it never hides a 404 or 405 of the API."""

import re
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import FileResponse
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import Receive, Scope, Send

from agent_debugger.api.bundle import STATIC, VIEWER
from agent_debugger.api.visits import COOKIE
from agent_debugger.model.errors import NotFound

__all__ = ["STATIC", "VIEWER", "dashboard"]

_RUN_ID = re.compile("[0-9a-f]{32}")
_NOT_PAGES = ("api", "v1", "assets", "health")
# Windows takes these from its registry, where they are often wrong.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


async def _serve(scope: Scope, receive: Receive, send: Send) -> None:
    if Request(scope).method not in ("GET", "HEAD"):
        raise HTTPException(404)
    name = scope["path"].removeprefix("/")
    files = {file.relative_to(STATIC).as_posix(): file for file in STATIC.rglob("*") if file.is_file()}
    if name not in files and name.partition("/")[0] in _NOT_PAGES:
        raise HTTPException(404)
    if not (file := files.get(name) or files.get("index.html")):
        raise NotFound("The dashboard is not built. Run `make run`, or `npm run build` in dashboard/.")
    # An asset's name holds a hash of its content.
    caching = "max-age=31536000, immutable" if name.startswith("assets/") else "no-cache"
    response = FileResponse(file, media_type=_MEDIA_TYPES.get(file.suffix), headers={"Cache-Control": caching})
    if name == "diff":
        response.headers.update(_head_start(Request(scope)))
    await response(scope, receive, send)


def _head_start(request: Request) -> dict[str, str]:
    """A long diff takes longer than the page does to load, so the browser is told to ask for it at once."""
    runs = {side: request.query_params.get(side, "") for side in "ab"}
    gate = request.app.state.backend.gate
    is_let_in = not gate.has_admin_token or gate.signed_in(request.cookies.get(COOKIE))
    if not (is_let_in and all(map(_RUN_ID.fullmatch, runs.values()))):
        return {}
    return {"Link": f"</api/diff?{urlencode(runs)}>; rel=preload; as=fetch; crossorigin"}


dashboard = GZipMiddleware(_serve)
