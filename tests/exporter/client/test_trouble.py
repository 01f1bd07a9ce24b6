"""Both clients against a server that misbehaves as scripted."""

import json
import pickle
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from agent_debugger_exporter import ApiError

BUSY = b'HTTP/1.0 503 Busy\r\nRetry-After: 0\r\n\r\n{"detail": "Indexing is behind."}'
STREAM = b"HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n"
HANG_UP = b""


def ok(body):
    return b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps(body).encode()


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append(self)
        self.wfile.write(self.server.script.pop(0))

    do_GET = do_POST = answer


@pytest.fixture
def scripted():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.seen, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def client(connect, scripted):
    return connect(scripted.url)


def test_a_write_is_sent_again_under_the_same_id(client, scripted):
    scripted.script = [BUSY, HANG_UP, ok({"step_id": "s"})]
    assert client.add_step("r", "event", "e") == "s"
    (body,) = {request.body for request in scripted.seen}
    assert len(scripted.seen) == 3 and json.loads(body)["step_id"]


def test_retries_end_with_the_servers_words(client, scripted):
    scripted.script = [BUSY] * 4
    with pytest.raises(ApiError) as refused:
        client.run("r")
    copy = pickle.loads(pickle.dumps(refused.value))
    assert (copy.status, copy.detail, scripted.script) == (503, "Indexing is behind.", [])


@pytest.mark.parametrize("answer", [BUSY, HANG_UP])
def test_a_move_that_would_count_twice_is_not_sent_again(client, scripted, answer):
    scripted.script = [answer, ok({})]
    with pytest.raises(ApiError):
        client.control_replay("r", "next")
    assert len(scripted.seen) == 1


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (b"HTTP/1.0 307 Moved\r\nLocation: /elsewhere\r\n\r\n", "redirects to '/elsewhere'"),
        (b"HTTP/1.0 200 OK\r\n\r\n<html>", "did not answer as agent-debugger does, but with '<html>'"),
        (ok({"some": "other service"}), "did not answer as agent-debugger does"),
        (b"HTTP/1.0 502 Bad Gateway\r\n\r\n", "Bad Gateway"),
        (BUSY.replace(b"After: 0", b"After: 3600"), "Indexing is behind"),
    ],
)
def test_an_odd_answer_is_named_and_not_followed(client, scripted, answer, words):
    for call in (lambda: list(client.runs()), lambda: client.start_run("a")):
        scripted.script, scripted.seen = [answer], []
        with pytest.raises(ApiError, match=words):
            call()
        assert len(scripted.seen) == 1


def test_a_server_that_is_down_or_silent_is_named(connect):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(ApiError, match=f"Could not reach agent-debugger at http://{address} .*serve") as down:
            connect(f"http://me:secret@{address}").run("r")
        ours.listen()
        with pytest.raises(ApiError, match="did not answer in time"):
            connect(address, timeout=0.05).run("r")
    assert down.value.status is None


def test_loopback_is_reached_without_the_proxy_and_below_a_prefix(connect, scripted, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", scripted.url)
    scripted.script = [ok({})]
    connect(f"{scripted.url}/debugger/").step("../a b?")
    assert scripted.seen[0].path == "/debugger/api/steps/%2E%2E%2Fa%20b%3F"  # A proxy is sent the whole URL.


def test_a_missing_id_sends_nothing(client, scripted):
    with pytest.raises(ValueError, match="id is missing"):
        client.delete_run("")
    assert scripted.seen == []


def test_events_resume_after_the_last_whole_one(client, scripted):
    def step(index):
        return f'event: step\r\nid: {index}\r\ndata: {{"index": {index}}}\r\n\r\n'.encode()

    scripted.script = [
        STREAM + b"Content-Length: 999\r\n\r\n" + step(0) + b": heartbeat\n\n" + step(1)[:-6],
        STREAM + b"\r\n" + step(1),
        b'HTTP/1.0 404 Gone\r\n\r\n{"detail": "No such replay."}',
    ]
    assert list(client.replay_events("r")) == [{"event": "step", "index": 0}, {"event": "step", "index": 1}]
    assert [request.headers["Last-Event-ID"] for request in scripted.seen] == [None, "0", "1"]


def test_a_stream_that_gives_nothing_is_not_opened_for_ever(client, scripted):
    scripted.script = [STREAM + b"\r\n"] * 4
    with pytest.raises(ApiError, match="keeps closing"):
        list(client.replay_events("r"))
