"""Keeps other web sites out, and keeps the OTLP port to OTLP."""

from urllib.parse import urlsplit

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agent_debugger.access.config import is_loopback
from agent_debugger.api.listeners import Ports
from agent_debugger.api.problems import refused
from agent_debugger.api.routes.otlp import LANGFUSE_PATH
from agent_debugger.model.errors import Forbidden, NotFound, Refusal

DEV_ORIGINS = ("http://localhost:5173", "http://127.0.0.1:5173")

_READS = ("GET", "HEAD", "OPTIONS")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, ports: Ports, any_host: bool, dev: bool) -> None:
        self._app = app
        self._ports = ports
        self._any_host = any_host
        self._dev = dev

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        try:
            self._check(request)
        except Refusal as refusal:
            await refused(request, refusal)(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    def _check(self, request: Request) -> None:
        host, _ = _host_and_port(f"//{request.headers.get('host', 'localhost')}")
        # A site can point its own name at 127.0.0.1; with no token to ask for, only the name gives it away.
        if not self._any_host and not (is_loopback(host) or host == "host.docker.internal"):
            raise Forbidden(
                f"Without a token, the host {host[:80]!r} is refused. Use localhost, or set AGENT_ADMIN_TOKEN."
            )
        if request.method not in _READS and not self._is_from_here(request):
            raise Forbidden(
                "A page of another site may not write here. Send the request from a program, without Origin."
            )
        path = request.scope["path"]
        is_otlp_port = request.scope["server"][1] == self._ports.otlp_http and self._ports.has_own_otlp_port
        if is_otlp_port and not path.startswith(("/v1/", LANGFUSE_PATH)) and path != "/health":
            raise NotFound(
                "This port takes only OTLP, at /v1/traces and /v1/logs. "
                f"The API and the dashboard are on port {self._ports.dashboard or self._ports.api}."
            )

    def _is_from_here(self, request: Request) -> bool:
        origin = request.headers.get("origin")
        # Browsers set Sec-Fetch-Site themselves, and it stays right behind a proxy that rewrites Host.
        if origin is None or request.headers.get("sec-fetch-site") == "same-origin":
            return True
        if self._dev and origin in DEV_ORIGINS:
            return True
        scheme, _, site = origin.partition("://")
        if request.scope["scheme"] == "https" and scheme != "https":  # Anyone on the network can forge such a page.
            return False
        if site == request.headers.get("host"):
            return True
        host, port = _host_and_port(origin)
        is_our_other_port = port is not None and port in (self._ports.api, self._ports.dashboard)
        return is_our_other_port and host in ("localhost", "127.0.0.1", "::1") and not self._any_host


def _host_and_port(url: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(url)
        return ("", None) if "@" in parts.netloc else (parts.hostname or "", parts.port)
    except ValueError:
        return "", None
