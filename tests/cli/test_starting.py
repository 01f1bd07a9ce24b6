"""The command, its start-up message and its ports."""

import socket
from contextlib import ExitStack
from functools import partial
from importlib.metadata import version

import pytest

from bench.server import PORT_VARIABLES, free_ports
from tests.cli.terminal import error_line, launch, welcome


@pytest.fixture
def new_server(new_server):
    return partial(new_server, fresh=True)


def test_help_and_version_start_nothing(new_server):
    server = new_server(NO_COLOR="1", COLUMNS="200")
    assert server.command("--version").stdout == f"agent-debugger {version('agent-debugger-otel')}\n"
    for arguments, words in ((["--help"], ["serve", "demo"]), (["serve", "-h"], ["--port", "AGENT_DATA_DIR", "4317"])):
        result = server.command(*arguments)
        assert result.returncode == 0
        assert all(word in result.stdout for word in words)
    assert not server.data.exists()


@pytest.mark.parametrize("arguments", [["srve"], ["--prot", "1"], ["--port", "http"]])
def test_a_mistyped_command_is_named(new_server, arguments):
    result = new_server(NO_COLOR="1").command(*arguments)
    assert result.returncode == 2
    assert arguments[0] in result.stderr
    assert "Traceback" not in result.stderr


def test_the_bare_command_serves_and_says_where(new_server):
    server = new_server()
    launch(server)
    shown = welcome(server)
    for port in (server.port, server.dashboard_port, server.otlp_port, server.grpc_port):
        assert f"http://localhost:{port}\n" in shown
    assert str(server.data) in shown
    for port in (server.port, server.dashboard_port):
        assert server.get(f"http://127.0.0.1:{port}/health") == {"status": "ok"}
        assert server.get(f"http://127.0.0.1:{port}/api/runs") == {"runs": [], "next_cursor": None}
        assert b"<!doctype html>" in server.get(f"http://127.0.0.1:{port}/").lower()
    assert server.stop() == 0
    assert server.log.read_text() == f"{shown}Stopped.\n"


def test_flags_the_environment_and_the_file_each_count(new_server):
    server = new_server()
    server.env |= {"AGENT_PORT": str(free_ports(1)[0]), "AGENT_DATA_DIR": ""}
    (server.folder / ".env").write_text("AGENT_DATA_DIR=my données\r\nAGENT_DASHBOARD_PORT=0\r\n", encoding="utf-16")
    server.start("--port", str(server.port), "--data-dir", "")
    assert server.get("/api/server")["dashboard_port"] == server.dashboard_port
    assert (server.folder / "my données/record.sqlite").exists()


@pytest.mark.parametrize("variable", [PORT_VARIABLES[0], PORT_VARIABLES[-1]])
def test_a_chosen_port_that_is_taken_is_an_error(new_server, variable):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = str(taken.getsockname()[1])
        line = error_line(new_server().command("serve", **{variable: port}))
    assert port in line
    assert variable in line


def test_a_default_port_that_is_taken_is_a_warning(new_server):
    server = new_server(AGENT_OTLP_GRPC_PORT="", AGENT_OTLP_HTTP_PORT="")
    with ExitStack() as taken:
        try:
            for port in (4317, 4318):
                taken.enter_context(socket.create_server(("127.0.0.1", port)))
        except OSError:
            pytest.skip("Another program has a default OTLP port.")
        shown = welcome(server.start())
    assert "Port 4317 is in use" in shown
    assert "AGENT_OTLP_HTTP_PORT" in shown
    assert f"OTLP/HTTP    http://localhost:{server.port}\n" in shown
    assert server.get("/api/server")["otlp_grpc_port"] is None
    assert server.post("/v1/traces", {}) == {}


def test_one_port_may_serve_all_of_http(new_server):
    server = new_server()
    server.env |= dict.fromkeys(PORT_VARIABLES[:3], str(server.port))
    assert server.start().get("/api/runs")["runs"] == []
