"""The two clients: where they connect, and with what."""

from typing import Any, TypeVar

import httpx

from agent_debugger_exporter._client.connections import AsyncConnection, Connection
from agent_debugger_exporter._client.routes import Routes
from agent_debugger_exporter._settings import is_loopback, server_token, server_url

Self = TypeVar("Self")


class Client(Routes, Connection):
    """Reads and writes runs on the server whose base URL is `endpoint`. Threads may share it.

    Without `endpoint` and `token` it takes them from the environment. `timeout` is the seconds of silence that
    it waits through. A failed request raises ApiError.
    """

    def __init__(self, endpoint: str | None = None, token: str | None = None, *, timeout: float | None = 60) -> None:
        self._http = httpx.Client(**_options(endpoint, token, timeout, httpx.HTTPTransport))

    def close(self) -> None:
        self._http.close()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(Routes, AsyncConnection):
    """Client for asyncio: await its calls, and go through its lists with `async for`."""

    def __init__(self, endpoint: str | None = None, token: str | None = None, timeout: float | None = 60) -> None:
        self._http = httpx.AsyncClient(**_options(endpoint, token, timeout, httpx.AsyncHTTPTransport))

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self: Self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def _options(endpoint: str | None, token: str | None, timeout: float | None, transport: type) -> dict[str, Any]:
    url = server_url(endpoint)
    if not _is_http(url):
        raise ValueError("The endpoint must be the server's base URL, such as http://127.0.0.1:4200.")
    token = server_token(token, url)
    if token and not (token.isascii() and token.isprintable()):
        raise ValueError("The token may hold only printable ASCII.")
    return {
        "base_url": url,
        "headers": {"Authorization": f"Bearer {token}"} if token else {},
        "timeout": timeout,
        "follow_redirects": False,
        # Given a transport, httpx reads no proxy from the environment.
        "transport": transport() if is_loopback(url) else None,
    }


def _is_http(url: str) -> bool:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        return False
    return parsed.scheme in ("http", "https") and bool(parsed.host)
