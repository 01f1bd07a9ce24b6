"""Input past each limit, sent to one server whose memory is capped far below what that input asks for."""

import io
import json
import socket
import subprocess
import sys
import threading
import zipfile
from contextlib import ExitStack, suppress

import grpc
import psutil
import pytest
import zstandard

from agent_debugger.api import streams
from agent_debugger.api.connections import MAX_PIPELINED
from agent_debugger.debug.replay import sessions
from agent_debugger.model.errors import TooMany
from tests.access.team import ADMIN, Team, bearer
from tests.api import capped_server
from tests.api.calls import detail, names, step
from tests.api.capped_server import CONNECTIONS, SESSIONS, SESSIONS_PER_TOKEN
from tests.api.otlp import NO_PROXY, SERVICES, attribute, grpc_error, new_id, over_grpc, over_http, request, span
from tests.api.too_much import (
    GZIP_HEADER,
    MIB,
    ZLIB_HEADER,
    answer_on,
    begin,
    deflated,
    field,
    grpc_gzipped,
    zstd_zeros,
)
from tests.clickhouse.engine import needs_embedded_store
from tests.server import PROTOBUF, Server, eventually

pytestmark = needs_embedded_store  # The cap on memory leaves no room for chdb.

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux counts all memory against RLIMIT_DATA.")

HUGE = 3 << 30
JSON = {"Content-Type": "application/json"}
AS_ADMIN = [("authorization", f"Bearer {ADMIN}")]
BOMBS = {
    "gzip": lambda: GZIP_HEADER + deflated(HUGE),
    "deflate": lambda: ZLIB_HEADER + deflated(HUGE),
    "zstd": lambda: zstd_zeros(HUGE),
}
BODY_LIMITS = {
    "/v1/traces": 64 * MIB,
    "/api/ingest/steps": 64 * MIB,
    "/api/import": 64 * MIB,
    "/api/blame": 32 * MIB,
    "/api/runs/any/llm/v1/messages": 32 * MIB,
    "/api/annotations": MIB,
    "/api/session": 64 << 10,
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    # The cap counts all that an arena of malloc ever held, and there are eight for each core.
    capped = Server(tmp_path_factory.mktemp("server"), sys.executable, AGENT_ADMIN_TOKEN=ADMIN, MALLOC_ARENA_MAX="2")
    try:
        yield capped.start(capped_server.__file__, "serve")
    finally:
        capped.kill()


@pytest.fixture
def token(server):
    return bearer(Team(server).token("viewer")["token"])


def refusal(reply):
    return reply.status_code, reply.content.decode(errors="replace")


def check(answer, status, cause):
    assert answer[0] == status and cause in answer[1], answer


def test_the_cap_bites_whoever_unpacks_without_a_limit(server):
    def unpack(size):
        command = [sys.executable, capped_server.__file__, "control", str(size)]
        return subprocess.run(command, input=zstd_zeros(size), capture_output=True)

    assert unpack(MIB).returncode == 0
    assert b"MemoryError" in unpack(max(HUGE, capped_server.CAP)).stderr
    assert psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_DATA) == (capped_server.CAP,) * 2


@pytest.mark.parametrize("is_declared", [True, False], ids=["declared", "chunked"])
@pytest.mark.parametrize("path", BODY_LIMITS)
def test_a_large_body_is_refused_before_it_ends(server, path, is_declared):
    limit = BODY_LIMITS[path]
    framing = {"Content-Length": HUGE} if is_declared else {"Transfer-Encoding": "chunked"}
    with begin(server.port, f"POST {path}", bearer(ADMIN) | JSON | framing) as connection:
        if not is_declared:
            connection.sendall(b"%x\r\n" % HUGE)
            connection.sendall(bytes(limit + 1))
        check(answer_on(connection), 413, f"{limit >> 20} MiB" if limit >= MIB else "64 KiB")


def test_a_sender_without_a_token_is_refused_before_its_body(server):
    with begin(server.port, "POST /v1/traces", JSON | {"Content-Length": MIB}) as connection:
        check(answer_on(connection), 401, "token")


@pytest.mark.parametrize(
    ("path", "encoding"),
    [("/v1/traces", "gzip"), ("/v1/logs", "deflate"), ("/v1/metrics", "zstd"), ("/api/ingest/step", "zstd")],
)
def test_a_body_that_unpacks_to_gigabytes(server, path, encoding):
    check(refusal(server.send("POST", path, BOMBS[encoding](), {"Content-Encoding": encoding})), 413, "64 MiB")


def test_many_such_bodies_at_once(server):
    headers = bearer(ADMIN) | JSON | {"Content-Encoding": "zstd", "Content-Length": len(bomb := zstd_zeros(HUGE))}
    with ExitStack() as stack:
        connections = [stack.enter_context(begin(server.port, "POST /v1/traces", headers)) for _ in range(12)]
        for each in connections:
            each.sendall(bomb)
        for each in connections:
            check(answer_on(each), 413, "64 MiB")


def zipped():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("runs.json.zst", zstd_zeros(HUGE))
    return content.getvalue()


@pytest.mark.parametrize(
    ("make", "status", "cause"),
    [
        (BOMBS["gzip"], 413, "256 MiB"),
        (lambda: zstandard.compress(zstd_zeros(HUGE)), 413, "256 MiB"),
        (zipped, 400, "zip"),
        (lambda: zstandard.compress(b'{"spans":[' + b"{}," * 20_000_000 + b"{}]}"), 413, "objects"),
        (lambda: b'{"spans":' + b"[" * MIB, 400, "nested"),
        (lambda: b"[" * MIB, 400, "holds no"),
    ],
    ids=["gzip", "zstd twice", "zip", "objects", "a deep object", "deep arrays"],
)
def test_a_file_that_is_too_much(server, make, status, cause):
    check(refusal(server.send("POST", "/api/import", make())), status, cause)


@pytest.mark.parametrize("path", ["/v1/traces", "/api/ingest/step", "/api/blame", "/api/annotations"])
def test_deep_json(server, path):
    for body in (b"[" * MIB, b'{"a":' * 201 + b"0" + b"}" * 201):
        check(refusal(server.send("POST", path, body)), 400, "200 levels")


@pytest.mark.parametrize("path", ["/v1/traces", "/api/ingest/steps"])
def test_json_of_millions_of_empty_objects(server, path):
    body = zstandard.compress(b'{"steps":[' + b"{}," * 20_000_000 + b"{}]}")
    check(refusal(server.send("POST", path, body, {"Content-Encoding": "zstd"})), 413, "4,194,304 JSON objects")


def test_json_of_millions_of_short_strings(server):
    body = zstandard.compress(b'{"resourceSpans":[' + b'"ab",' * 12_000_000 + b"0]}")
    check(refusal(server.send("POST", "/v1/traces", body, {"Content-Encoding": "zstd"})), 413, "8,388,608 JSON values")


def test_protobuf_of_millions_of_empty_spans(server):
    body = zstandard.compress(field(1, field(2, field(2, b"") * 15_000_000)))
    reply = server.send("POST", "/v1/traces", body, PROTOBUF | {"Content-Encoding": "zstd"})
    check(refusal(reply), 413, "4,194,304 protobuf messages")


def test_deep_protobuf_costs_only_its_span(server):
    value = b""
    for _ in range(2000):
        value = field(5, field(1, value))
    deep = span(run_id := new_id()).SerializeToString() + field(9, field(2, value))
    body = field(1, field(2, field(2, deep))) + request(span(run_id, "sound"))
    for answer in (over_http(server, body), over_grpc(server, body, metadata=AS_ADMIN)):
        assert answer.partial_success.rejected_spans == 1 and "nested" in answer.partial_success.error_message
    assert names(server, run_id) == ["sound"]


@pytest.mark.parametrize(("token", "cause"), [(ADMIN, b"larger than max"), (None, b"A token is needed")])
def test_a_grpc_request_that_unpacks_to_gigabytes(server, token, cause):
    assert cause in grpc_gzipped(server.grpc_port, BOMBS["gzip"](), token)


def test_a_large_grpc_request_is_refused_and_counted(server):
    assert grpc_error(server, bytes(64 * MIB + 1), metadata=AS_ADMIN).code() is grpc.StatusCode.RESOURCE_EXHAUSTED
    eventually(lambda: "A request was over 64 MiB" in json.dumps(server.get("/api/health/ingest")))


@pytest.mark.parametrize(
    ("line", "headers", "status"),
    [
        ("GET /api/runs?q=" + "a" * MIB, {}, 414),
        ("GET /api/runs", {"Cookie": "a" * MIB}, 431),
        ("GET /api/runs", {f"X-{n}": "" for n in range(10_000)}, 431),
    ],
    ids=["url", "one header", "many headers"],
)
def test_a_large_head(server, line, headers, status):
    with begin(server.port, line, headers) as connection:
        check(answer_on(connection), status, "64 KiB")


def test_senders_that_stall_are_held_to_a_budget_and_then_dropped(server):
    headers, finished = bearer(ADMIN) | JSON | {"Content-Length": 64 * MIB}, threading.Event()
    with ExitStack() as stack:
        connections = [stack.enter_context(begin(server.port, "POST /v1/traces", headers)) for _ in range(5)]
        for each in connections * 55:
            each.sendall(bytes(MIB))
        small = stack.enter_context(begin(server.port, "POST /api/session", {"Content-Length": 9}))
        headless = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))
        headless.sendall(b"GET /hea")
        channel = stack.enter_context(grpc.insecure_channel(f"127.0.0.1:{server.grpc_port}", NO_PROXY))
        stack.callback(finished.set)
        export = channel.stream_unary(f"/opentelemetry.proto.collector.{SERVICES['traces']}/Export")
        calls = [export.future(iter(finished.wait, True), 60, AS_ADMIN) for _ in range(8)]

        *stalled, surplus = sorted(map(answer_on, connections))
        check(surplus, 503, "too much at once")
        for answer in [*stalled, answer_on(small)]:
            check(answer, 408, "paused")
        check(answer_on(headless), 408, "headers took over")
        assert {call.code() for call in calls} == {grpc.StatusCode.CANCELLED}


def test_idle_connections_give_way(server):
    with ExitStack() as stack:
        for _ in range(CONNECTIONS + 10):
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        assert answer_on(stack.enter_context(begin(server.port, "GET /health")))[0] == 200
        held = psutil.Process(server.process.pid).net_connections()
        assert sum(bool(each.raddr) and each.laddr.port == server.port for each in held) <= CONNECTIONS


def test_a_flood_of_pipelined_requests_ends_its_connection(server):
    with begin(server.port, "GET /health") as connection:
        answers = b""
        with suppress(ConnectionError):
            connection.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n" * 1000)
            while more := connection.recv(MIB):
                answers += more
    assert answers.count(b"200 OK") <= MAX_PIPELINED


def check_places(server, path, token, places, cause):
    with ExitStack() as stack:
        held = [stack.enter_context(begin(server.port, f"GET {path}", token)) for _ in range(places)]
        assert {answer_on(each)[0] for each in held} == {200}
        reply = server.send("GET", path, headers=token)
        assert cause in detail(reply, 429) and int(reply.headers["Retry-After"]) > 0

        def status_for(headers):
            with begin(server.port, f"GET {path}", headers) as connection:
                return answer_on(connection)[0]

        assert status_for(bearer(ADMIN)) == 200
        held[0].close()
        eventually(lambda: status_for(token) == 200)


def test_event_streams_of_one_token(server, token):
    session_id = server.post(f"/api/runs/{server.record([step()])}/replay", {})["session_id"]
    check_places(server, f"/api/replay/{session_id}/events", token, streams.MAX_EVENT_STREAMS_PER_TOKEN, "streams")
    server.call("DELETE", f"/api/replay/{session_id}")


def test_downloads_that_one_token_leaves_unread(server, token):
    # More than the system buffers for a connection.
    over_http(server, request(span(run_id := new_id(), attributes=[attribute("page", "." * 8 * MIB)])))
    check_places(server, f"/api/runs/{run_id}/export?format=otlp", token, streams.MAX_DOWNLOADS_PER_TOKEN, "downloads")


def test_the_places_of_all_tokens_together():
    places = streams.Places("downloads", in_all=2, per_token=2)
    with (
        places.taken_by("first"),
        places.taken_by("second"),
        pytest.raises(TooMany, match="The server has 2 downloads"),
    ):
        places.taken_by("third").__enter__()
    with places.taken_by("third"), places.taken_by("third"), pytest.raises(TooMany, match="One token"):
        places.taken_by("third").__enter__()


def check_sessions(server, stack, token, breakpoints, room, cause):
    path, body = f"/api/runs/{server.record([step()])}/replay", json.dumps({"breakpoints": breakpoints}).encode()
    started = [server.post(path, body, token)["session_id"] for _ in range(room)]
    reply = server.send("POST", path, body, token)
    assert cause in detail(reply, 429) and int(reply.headers["Retry-After"]) > 0

    server.call("DELETE", f"/api/replay/{started.pop()}")
    for session_id in [*started, server.post(path, body, token)["session_id"]]:
        stack.callback(server.call, "DELETE", f"/api/replay/{session_id}")


def test_replay_sessions_of_one_token_and_of_all(server, token):
    with ExitStack() as stack:
        check_sessions(server, stack, token, [], SESSIONS_PER_TOKEN, "One token")
        check_sessions(server, stack, bearer(ADMIN), [], SESSIONS - SESSIONS_PER_TOKEN, "The server")


def test_replay_sessions_with_large_breakpoints(server, token):
    text = "🙂" + "a" * 1_000_000  # The emoji makes each character take four bytes.
    with ExitStack() as stack:
        check_sessions(server, stack, token, [{"text": text}], sessions.MAX_BYTES_PER_TOKEN // 4_000_000, "256 MiB")


def test_after_all_that_it_takes_and_serves_a_run(server):
    over_grpc(server, request(span(sent := new_id(), "by gRPC")), metadata=AS_ADMIN)
    recorded = server.record([step(name="survivor")])
    assert (names(server, sent), names(server, recorded)) == (["by gRPC"], ["survivor"])
    eventually(lambda: server.get("/api/search?q=survivor")["hits"])
    assert "Traceback" not in server.log.read_text()
