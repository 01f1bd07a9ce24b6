"""A session's id is whatever the agent chose. One that ends in `/state` is told from that route by its escaping."""

from urllib.parse import quote, unquote

from starlette.convertors import Convertor, register_url_convertor
from starlette.types import ASGIApp, Receive, Scope, Send


class _Escaped(Convertor[str]):
    regex = ".*"

    def convert(self, value: str) -> str:
        return unquote(value)

    def to_string(self, value: str) -> str:
        return quote(value, safe="")


register_url_convertor("escaped", _Escaped())

SESSION_PATH = "/sessions/{session_id:escaped}"
USER_PATH = "/users/{user_id:escaped}"


class KeepSessionIdsEscaped:
    """Until the route is chosen. The server would unescape the whole path first."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"].startswith(("/api/sessions/", "/api/users/")):
            segments = scope["raw_path"].decode(errors="replace").split("/")
            scope["path"] = "/".join(quote(unquote(each), safe="") for each in segments)
        await self._app(scope, receive, send)
