"""Reads request bodies, within a limit for each and a budget for all together."""

from collections.abc import Callable
from typing import Any, TypeVar

import anyio
from fastapi import Request

from agent_debugger.ingest.bodies import checked, parse_json
from agent_debugger.ingest.compression import decompress, too_large
from agent_debugger.ingest.limits import MAX_REQUEST_BYTES
from agent_debugger.model.as_written import as_written
from agent_debugger.model.errors import Unavailable

Result = TypeVar("Result")

SMALL_BODY_BYTES = 1 << 20
# For a body that may hold a whole conversation.
LARGE_BODY_BYTES = 32 << 20

_BUDGET_BYTES = 4 * MAX_REQUEST_BYTES
# Many senders may wait for one fsync together, but only a few large bodies may be open at once.
_SENDERS, _LARGE_SENDERS = 32, 2
_LARGE_BYTES, _LARGE_COMPRESSED_BYTES = 4 << 20, 256 << 10


class Uploads:
    """Ingest has threads of its own, so that senders who wait never hold up readers."""

    def __init__(self) -> None:
        self._held = 0
        self._senders = anyio.CapacityLimiter(_SENDERS)
        self._large_senders = anyio.CapacityLimiter(_LARGE_SENDERS)

    async def process(
        self,
        request: Request,
        work: Callable[[bytes], Result],
        before: Callable[[], None] | None = None,
        is_large: bool = False,
    ) -> Result:
        """In a thread, runs `before` and then `work` on the decompressed body."""
        if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
            raise too_large(MAX_REQUEST_BYTES)
        encoding = request.headers.get("content-encoding", "")
        pieces: list[bytes] = []
        size = 0
        try:
            async for piece in request.stream():
                size += len(piece)
                self._held += len(piece)
                if size > MAX_REQUEST_BYTES:
                    raise too_large(MAX_REQUEST_BYTES)
                if self._held > _BUDGET_BYTES:
                    raise Unavailable("The server is taking in too much at once. Retry in a second.")
                pieces.append(piece)
            body = b"".join(pieces)
            pieces.clear()
            is_large |= size > (_LARGE_COMPRESSED_BYTES if encoding else _LARGE_BYTES)
            limiter = self._large_senders if is_large else self._senders
            if before:
                await anyio.to_thread.run_sync(before, limiter=self._senders)
            return await anyio.to_thread.run_sync(
                lambda: work(decompress(body, encoding, MAX_REQUEST_BYTES)), limiter=limiter
            )
        finally:
            self._held -= size


async def small_json(request: Request) -> Any:
    return parse_json(await body_within(request, SMALL_BODY_BYTES))


async def large_json(request: Request) -> Any:
    """Its numbers keep their spelling, since it may go on to a model."""
    body = await body_within(request, LARGE_BODY_BYTES)
    with as_written():
        return await anyio.to_thread.run_sync(parse_json, body)


async def body_within(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limit:
            raise too_large(limit)
    return bytes(body)


async def small_body(request: Request, shape: type[Result]) -> Result:
    return checked(await small_json(request), shape)
