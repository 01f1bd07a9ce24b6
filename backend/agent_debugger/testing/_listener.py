"""Serves the current performance on loopback."""

import os
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from agent_debugger.model.errors import Conflict, Invalid, NotFound, Refusal
from agent_debugger.model.json_values import dumps
from agent_debugger.testing._performance import Performance
from agent_debugger.whatif.stand_in.forms.wire import NO_RETRY, Written, error_of, models_of, split_path


class Listener(ThreadingHTTPServer):
    request_queue_size = 128
    performance: Performance | None = None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"


def listener() -> Listener:
    """One for all of a process's tests, since a client that a module made on import keeps its first address."""
    return _listener_of(os.getpid())


@cache
def _listener_of(_: int) -> Listener:
    made = Listener(("127.0.0.1", 0), _Handler)
    threading.Thread(target=made.serve_forever, name="agent-debugger stand-in", daemon=True).start()
    return made


class _Handler(BaseHTTPRequestHandler):
    """Closes each connection, so that no async client keeps one from an event loop that has ended."""

    server: Listener

    def do_POST(self) -> None:
        try:
            self._send(200, self._answer(self._body()))
        except Refusal as refusal:
            status = 404 if isinstance(refusal, NotFound) else 400 if isinstance(refusal, Invalid) else 409
            body = {"type": "error", "error": error_of(status, str(refusal))}
            self._send(status, Written(dumps(body), "application/json", NO_RETRY))

    do_GET = do_POST

    def log_message(self, *_: Any, **__: Any) -> None:
        pass

    def _answer(self, content: bytes) -> Written:
        if not (performance := self.server.performance):
            raise Conflict("No recording is being replayed now.")
        path = urlsplit(self.path).path
        if path.endswith("/models"):
            return Written(dumps(models_of(performance.player.script)), "application/json", {})
        return performance.answer(split_path(path)[1], content)

    def _body(self) -> bytes:
        if "chunked" not in self.headers.get("Transfer-Encoding", "").lower():
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        pieces = []
        while size := int(self.rfile.readline().partition(b";")[0], 16):
            pieces.append(self.rfile.read(size + 2)[:size])
        self.rfile.readline()
        return b"".join(pieces)

    def _send(self, status: int, answer: Written) -> None:
        self.send_response(status)
        headers = {"Content-Type": answer.media_type, "Content-Length": str(len(answer.content))}
        for name, value in (headers | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.content)
