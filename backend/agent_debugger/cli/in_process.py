"""The app in a command's own process, for when no server is running. It listens on no port."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
from anyio.from_thread import BlockingPortal, start_blocking_portal

from agent_debugger.api.backend import Backend


def pending_work(backend: Backend) -> int:
    backend.check_health()
    journal = backend.store.journal
    return journal.background_count() or len(journal.pending(1))


def wait_until_indexed(backend: Backend) -> None:
    """Runs are picked from lists, which may have to be rebuilt first."""
    while pending_work(backend):
        time.sleep(0.1)


@contextmanager
def app_transport(backend: Backend) -> Iterator[httpx.BaseTransport]:
    from agent_debugger.api.app import create_app
    from agent_debugger.api.listeners import Ports

    with start_blocking_portal() as portal:
        yield _Blocking(portal, httpx.ASGITransport(create_app(backend, Ports())))


class _Blocking(httpx.BaseTransport):
    """It gives each answer whole, so an endless stream of events needs a server."""

    def __init__(self, portal: BlockingPortal, transport: httpx.AsyncBaseTransport) -> None:
        self._portal, self._transport = portal, transport

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        return self._portal.call(self._answer, request)

    async def _answer(self, request: httpx.Request) -> httpx.Response:
        reply = await self._transport.handle_async_request(request)
        content = b"".join([piece async for piece in reply.aiter_raw()])
        return httpx.Response(reply.status_code, headers=reply.headers, content=content)
