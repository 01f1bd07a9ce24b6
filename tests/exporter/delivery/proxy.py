"""A loopback proxy that stands before a real server, and misbehaves on request."""

import gzip
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

HANG, HANG_UP = "hang", "hang up"


@dataclass
class Seen:
    path: str
    headers: dict
    body: bytes

    @property
    def spans(self):
        groups = TracesData.FromString(self.body).resource_spans if self.path == "/v1/traces" else []
        return [span for group in groups for scope in group.scope_spans for span in scope.spans]


def is_pending(span):
    return any(pair.key == "agent_debugger.pending" for pair in span.attributes)


class Proxy:
    """`rule` gets each request, and gives None to pass it on, HANG, HANG_UP, a status, or `_reply`'s arguments."""

    def __init__(self, server):
        self.rule = lambda request: None
        self.seen = []
        self.server = server
        self.closed = threading.Event()
        self._listener = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._listener.proxy = self
        self._listener.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._listener.server_port}"
        threading.Thread(target=self._listener.serve_forever, args=(0.01,), daemon=True).start()

    def answer_all(self, answer):
        self.rule = lambda request: answer

    def block(self, *prefixes, answer=404):
        self.rule = lambda request: answer if request.path.startswith(prefixes) else None

    def spans(self):
        return [span for request in list(self.seen) for span in request.spans]

    def close(self):
        self.closed.set()
        self._listener.shutdown()
        self._listener.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        proxy, body = self.server.proxy, self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Seen(self.path, headers, gzip.decompress(body) if "content-encoding" in headers else body)
        answer = proxy.rule(request)
        proxy.seen.append(request)
        if answer == HANG:
            proxy.closed.wait()
        elif answer is None:
            reply = proxy.server.http.send(
                httpx.Request(self.command, proxy.server.url + self.path, content=body, headers=headers)
            )
            self._reply(reply.status_code, {"content-type": reply.headers["content-type"]}, reply.content)
        elif answer != HANG_UP:
            self._reply(*(answer if isinstance(answer, tuple) else (answer, {})))

    do_GET = do_POST

    def _reply(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in (headers | {"content-length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
