"""Limits on an HTTP connection, below the app. Uvicorn takes headers of any size, and waits for a client for ever."""

import asyncio
import sys
import time
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from agent_debugger.api.statuses import RETRY_AFTER_SECONDS
from agent_debugger.model.json_values import dumps

MAX_CONNECTIONS = 4096
MAX_HEAD_BYTES = 64 << 10
MAX_PIPELINED = 100
HEAD_SECONDS = 30
UNREAD_SECONDS = 600

_CHECK_SECONDS = 5
_LINGER_SECONDS = 2


def allow_enough_open_files() -> None:
    """The usual 256 or 1,024 would run out before the connections do, and the store could then open no file."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * MAX_CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * MAX_CONNECTIONS, hard)
        if 0 < soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class Connection(HttpToolsProtocol):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.url = b""
        self._head_bytes = 0
        self._unanswered: list[RequestResponseCycle] = []
        self._is_refused = False
        self._moved_at = time.monotonic()
        self._unsent_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        is_admitted = len(self.connections) < MAX_CONNECTIONS or self._close_an_idle_one()
        super().connection_made(transport)
        self._next_check = self.loop.call_later(_CHECK_SECONDS, self._check_progress)
        if not is_admitted:
            detail = f"The server has {MAX_CONNECTIONS:,} connections in use. Retry in a second."
            self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, detail, f"retry-after: {RETRY_AFTER_SECONDS}")

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_check.cancel()
        # Uvicorn tells only the last request, so a stream with another request behind it would never end.
        for cycle in self._unanswered:
            cycle.disconnected = True
            cycle.message_event.set()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        while data and not self._is_refused and not self.transport.is_closing():
            room = MAX_HEAD_BYTES - self._head_bytes
            piece, data = data[:room], data[room:]
            self._head_bytes += len(piece)
            super().data_received(piece)
            if len(self._unanswered) > MAX_PIPELINED:
                self.transport.abort()
            elif self._head_bytes >= MAX_HEAD_BYTES:
                self._refuse_head()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._moved_at = time.monotonic()

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        self._unanswered.append(self.cycle)
        self._head_bytes = 0

    def on_body(self, body: bytes) -> None:
        super().on_body(body)
        self._head_bytes, self._moved_at = 0, time.monotonic()

    def on_response_complete(self) -> None:
        self._unanswered = [cycle for cycle in self._unanswered if not cycle.response_complete]
        self._moved_at = time.monotonic()
        super().on_response_complete()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._moved_at = time.monotonic()

    def _check_progress(self) -> None:
        self._next_check = self.loop.call_later(_CHECK_SECONDS, self._check_progress)
        if (unsent := self.transport.get_write_buffer_size()) != self._unsent_bytes:
            self._unsent_bytes, self._moved_at = unsent, time.monotonic()
        waited = time.monotonic() - self._moved_at
        if unsent:
            if waited > UNREAD_SECONDS:
                self.transport.abort()
        elif waited > HEAD_SECONDS and not (self._unanswered or self.timeout_keep_alive_task or self._is_refused):
            if self._head_bytes:
                self._refuse(HTTPStatus.REQUEST_TIMEOUT, f"The URL and headers took over {HEAD_SECONDS} seconds.")
            else:
                self.transport.close()

    def _close_an_idle_one(self) -> bool:
        idle = [each for each in self.connections if isinstance(each, Connection) and each._is_idle]
        if idle:
            oldest = min(idle, key=lambda each: each._moved_at)
            self.connections.discard(oldest)
            oldest.transport.abort()
        return bool(idle)

    @property
    def _is_idle(self) -> bool:
        return not (self._unanswered or self._is_refused or self.transport.get_write_buffer_size())

    def _refuse_head(self) -> None:
        is_url = len(self.url) > MAX_HEAD_BYTES // 2
        status = HTTPStatus.REQUEST_URI_TOO_LONG if is_url else HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
        remedy = "Ask for less at once." if is_url else "Send fewer headers, or clear this site's cookies."
        self._refuse(status, f"The URL and headers are over {MAX_HEAD_BYTES >> 10} KiB together. {remedy}")

    def _refuse(self, status: HTTPStatus, detail: str, *headers: str) -> None:
        """Closing at once would reset a client that is still sending, before it has read why."""
        self._is_refused = True
        if self._unanswered:
            self.transport.abort()  # This answer would be taken for theirs.
            return
        body = dumps({"type": "about:blank", "title": status.phrase, "status": status.value, "detail": detail})
        lines = [f"HTTP/1.1 {status.value} {status.phrase}", "content-type: application/problem+json", *headers]
        lines += [f"content-length: {len(body)}", "connection: close", "", ""]
        self.transport.write("\r\n".join(lines).encode() + body)
        self.loop.call_later(_LINGER_SECONDS, self.transport.abort)
