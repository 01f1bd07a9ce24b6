"""ClickHouse's HTTP interface on loopback, in front of the engine in this process.

chdb admits no second process, so this is how real servers, with their workers, share a store in tests.
Only the transport is ours: every statement goes to the engine as it came.
"""

import base64
import io
import re
import tempfile
import threading
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, SimpleQueue
from urllib.parse import parse_qsl, urlsplit

import lz4.frame
from clickhouse_connect.driver._backend.chdb_backend import CHDB_TRANSPORT_SETTINGS

USER, PASSWORD = "debugger", "pass/word-0123"

_INSERT = re.compile(rb"(INSERT INTO [^\n]*) FORMAT Native\n")


class ClickhouseOverHttp:
    """While `is_down`, it hangs up on every request."""

    def __init__(self, folder):
        self.is_down = False
        self._folder, self._idle = str(folder), defaultdict(SimpleQueue)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.clickhouse = self
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def url(self, database):
        return f"http://{USER}:{PASSWORD.replace('/', '%2F')}@127.0.0.1:{self._server.server_port}/{database}"

    def close(self):
        self.is_down = True
        self._server.shutdown()
        self._server.server_close()
        for idle in self._idle.values():
            while not idle.empty():
                idle.get().close()

    def answer(self, options, body):
        settings = {name: value for name, value in options.items() if name not in {*CHDB_TRANSPORT_SETTINGS, "query"}}
        idle = self._idle[options.get("database"), *sorted(settings.items())]
        try:
            connection = idle.get_nowait()
        except Empty:
            connection = self._connect(options.get("database"), settings)
        try:
            return _run(connection, (options["query"] + "\n").encode() + body if "query" in options else body)
        finally:
            idle.put(connection)

    def _connect(self, database, settings):
        import chdb

        connection = chdb.connect(self._folder)
        for name, value in settings.items():
            connection.query(f"SET {name} = '{value}'")
        if database:
            connection.query(f"USE {database}")
        return connection


def _run(connection, statement):
    if not (insert := _INSERT.match(statement)):
        return connection.query(statement.decode(), "TabSeparated").bytes()
    with tempfile.NamedTemporaryFile() as file:
        file.write(statement[insert.end() :])
        file.flush()
        return connection.query(f"{insert[1].decode()} FROM INFILE '{file.name}' FORMAT Native").bytes()


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self):
        body, clickhouse = self._body(), self.server.clickhouse
        if clickhouse.is_down:
            self.close_connection = True
        elif self.headers["Authorization"] != "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode():
            self._refuse("Code: 516. DB::Exception: Authentication failed. (AUTHENTICATION_FAILED)")
        else:
            try:
                content = clickhouse.answer(dict(parse_qsl(urlsplit(self.path).query)), body)
            except Exception as error:
                self._refuse(str(error))
            else:
                self._reply(200, content, {"X-ClickHouse-Format": "TabSeparated"} if content else {})

    do_GET = do_POST

    def _body(self):
        if self.headers["Transfer-Encoding"] == "chunked":
            body = b""
            while piece := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
                body += piece
        else:
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        return _decompressed(body, self.headers["Content-Encoding"])

    def _refuse(self, message):
        code = re.search(r"Code: (\d+)", message)
        self._reply(500, message.encode(), {"X-ClickHouse-Exception-Code": code[1] if code else "0"})

    def _reply(self, status, content, headers):
        self.send_response(status)
        for name, value in ({"Content-Length": str(len(content))} | headers).items():
            self.send_header(name, value)
        with suppress(ConnectionError):  # Its client was killed.
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


def _decompressed(body, encoding):
    """Each block of an insert is a frame of its own."""
    if not encoding:
        return body
    assert encoding == "lz4"
    with lz4.frame.open(io.BytesIO(body)) as frames:
        return frames.read()
