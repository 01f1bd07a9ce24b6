"""Reads request bodies, within a size and a time for each and a budget for all together."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

import anyio
from fastapi import Request

from agent_debugger.ingest.bodies import checked, parse_json
from agent_debugger.ingest.compression import decompress, too_large
from agent_debugger.ingest.density import check_brackets
from agent_debugger.ingest.limits import MAX_REQUEST_BYTES
from agent_debugger.model.as_written import as_written
from agent_debugger.model.errors import TooLarge, TooSlow, Unavailable

Result = TypeVar("Result")

SMALL_BODY_BYTES = 1 << 20
# For a body that may hold a whole conversation.
LARGE_BODY_BYTES = 32 << 20
PAUSE_SECONDS, BODY_SECONDS = 30, 600

# The start of each body is outside the budgets, so that large ones never keep out small ones.
_FREE_BYTES = 64 << 10
# By size once decompressed. Many senders may wait for one fsync together, but few large bodies may be open at once.
_THREADS = {1 << 20: 32, 4 << 20: 4, MAX_REQUEST_BYTES: 2}


class _Budget:
    """A body counts from its arrival until its request is answered."""

    def __init__(self, size: int) -> None:
        self._room = size

    async def read(self, request: Request, limit: int) -> bytes:
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large(limit)
        body, taken = bytearray(), 0

        def give_back() -> None:
            self._room += taken

        held: ExitStack = request.state.held
        held.callback(give_back)
        with anyio.move_on_after(BODY_SECONDS), anyio.move_on_after(PAUSE_SECONDS) as pause:
            async for piece in request.stream():
                pause.deadline = anyio.current_time() + PAUSE_SECONDS
                size = len(body) + len(piece)
                if size > limit:
                    raise too_large(limit)
                if (more := max(size - _FREE_BYTES, 0) - taken) > self._room:
                    raise Unavailable("The server is taking in too much at once. Retry in a second.")
                self._room, taken = self._room - more, taken + more
                body += piece
            return bytes(body)
        raise TooSlow(
            f"The body paused for {PAUSE_SECONDS} seconds, or took over {BODY_SECONDS // 60} minutes. "
            "Check its Content-Length, or send less at once."
        )


class Uploads:
    """Ingest has a budget and threads of its own, so that senders who wait never hold up readers."""

    def __init__(self) -> None:
        self.for_ingest, self.for_the_rest = _Budget(4 * MAX_REQUEST_BYTES), _Budget(4 * LARGE_BODY_BYTES)
        self._lanes = {size: anyio.CapacityLimiter(threads) for size, threads in _THREADS.items()}
        self._import_lane = {MAX_REQUEST_BYTES: anyio.CapacityLimiter(1)}

    async def process(
        self,
        request: Request,
        work: Callable[[bytes], Result],
        before: Callable[[], None] | None = None,
        is_large: bool = False,
    ) -> Result:
        """In a thread, runs `before` and then `work` on the decompressed body. `is_large` is for a file."""
        body = await self.for_ingest.read(request, MAX_REQUEST_BYTES)
        encoding = request.headers.get("content-encoding", "")
        smallest = min(self._lanes)
        if before and len(body) > smallest:
            await anyio.to_thread.run_sync(before, limiter=self._lanes[smallest])

        def work_within(size: int) -> list[Result]:
            """Empty if it does not fit."""
            if before and size == smallest:  # A second thread would cost a small request as much as its work.
                before()
            try:
                plain = decompress(body, encoding, size)
            except TooLarge:
                return []
            return [work(plain)]

        # Only decompressing a body tells how large it is.
        for size, limiter in (self._import_lane if is_large else self._lanes).items():
            if len(body) <= size and (done := await anyio.to_thread.run_sync(work_within, size, limiter=limiter)):
                return done[0]
        raise too_large(MAX_REQUEST_BYTES)


async def small_json(request: Request) -> Any:
    return parse_json(await body_within(request, SMALL_BODY_BYTES))


async def large_json(request: Request) -> Any:
    """Its numbers keep their spelling, since it may go on to a model."""
    body = await body_within(request, LARGE_BODY_BYTES)
    with as_written():
        return await anyio.to_thread.run_sync(parse_json, body)


async def body_within(request: Request, limit: int) -> bytes:
    """Of JSON."""
    uploads: Uploads = request.app.state.uploads
    body = await uploads.for_the_rest.read(request, limit)
    check_brackets(body)
    return body


async def small_body(request: Request, shape: type[Result], limit: int = SMALL_BODY_BYTES) -> Result:
    return checked(parse_json(await body_within(request, limit)), shape)
