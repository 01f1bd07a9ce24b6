"""However the server is stopped, what it acknowledged is there afterwards."""

import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from select import select

import grpc
import httpx
import psutil
import pytest

from tests.api.calls import start_run, step
from tests.api.otlp import attribute, new_id, over_grpc, request, span
from tests.cli.terminal import launch
from tests.server import NO_AUTHORITIES, PROTOBUF, eventually

MOST_WRITES = 2000


def write_native(server, run_id, name):
    server.http.post("/api/ingest/step", json=step(run_id, name, output="survivor")).raise_for_status()


def write_http(server, run_id, name):
    """Not by the native writer's client: when one thread's connection fails, the other may wait out its timeout."""
    options = {"headers": PROTOBUF, "verify": NO_AUTHORITIES, "trust_env": False, "timeout": 60}
    httpx.post(f"{server.url}/v1/traces", content=tool_span(run_id, name), **options).raise_for_status()


def write_grpc(server, run_id, name):
    over_grpc(server, tool_span(run_id, name))


def tool_span(run_id, name):
    attributes = {"operation.name": "execute_tool", "tool.name": name, "tool.call.result": "survivor"}
    return request(
        span(run_id, name, attributes=[attribute(f"gen_ai.{key}", text) for key, text in attributes.items()])
    )


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_stopping_under_load(new_server, how):
    server = new_server().start()
    writers = {start_run(server): write_native, new_id(): write_http, new_id(): write_grpc}
    acknowledged = {run_id: [] for run_id in writers}

    def keep_writing(run_id):
        with suppress(httpx.HTTPError, grpc.RpcError):
            for name in map(str, range(MOST_WRITES)):
                writers[run_id](server, run_id, name)
                acknowledged[run_id].append(name)

    with ThreadPoolExecutor(len(writers)) as pool:
        writing = pool.map(keep_writing, writers)
        eventually(lambda: all(len(names) > 30 for names in acknowledged.values()))
        server.process.send_signal(how)
        assert server.process.wait(30) == (-how if how == signal.SIGKILL else 0)
        list(writing)

    server.start()
    for run_id, names in acknowledged.items():
        assert [each["name"] for each in server.steps(run_id)][: len(names)] == names
    step_ids = sorted(each["id"] for run_id in writers for each in server.steps(run_id))
    eventually(lambda: searchable(server) == step_ids)
    assert "Traceback" not in server.log.read_text()
    assert "ERROR" not in server.log.read_text()


def searchable(server):
    found, cursor = [], ""
    while cursor is not None:
        page = server.get(f"/api/search?q=survivor&all=true&limit=500&cursor={cursor}")
        found, cursor = found + [hit["step_id"] for hit in page["hits"] if hit["step_id"]], page["next_cursor"]
    return sorted(found)


def test_a_second_interrupt_cuts_off_a_stalled_sender_who_is_told_to_retry(new_server):
    server = new_server().start()
    head = "POST /v1/traces HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as stalled:
        stalled.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
        assert stalled.recv(1000).startswith(b"HTTP/1.1 100")
        eventually(lambda: server.process.send_signal(signal.SIGINT) or select([stalled], [], [], 0.2)[0])
        assert stalled.recv(1000).startswith(b"HTTP/1.1 503")
    assert server.process.wait(30) == 0
    assert "Traceback" not in server.log.read_text()


def is_importing(server):
    """A few of the larger libraries are loaded, and more are to come."""
    return psutil.Process(server.process.pid).memory_info().rss > 45 << 20


def is_opening_the_store(server):
    return server.data.exists()


@pytest.mark.parametrize("moment", [is_importing, is_opening_the_store])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=lambda how: how.name)
def test_stopping_during_start_up(new_server, how, moment):
    server = new_server()
    launch(server)
    eventually(lambda: moment(server), 60)
    server.process.send_signal(how)
    assert server.process.wait(30) == 0
    assert "Traceback" not in server.log.read_text()
    if server.data.exists():
        assert server.run(server.start().record([step()]))["step_count"] == 1
