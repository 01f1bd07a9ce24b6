"""One server as a team would run it: with TLS from a private authority, tokens, and a proxy."""

import json
import ssl

import grpc
import httpx
import pytest
from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter as GrpcSpans
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter as HttpSpans
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

from tests.access.team import ADMIN, bearer
from tests.api.otlp import NO_PROXY
from tests.cli.terminal import welcome
from tests.mcp.coding_agent import coding_agent
from tests.operations.certificates import issue
from tests.operations.outcomes import findings, refusal, said
from tests.server import Server, eventually


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("server"), issue("authority", is_authority=True)
    intermediate = issue("intermediate", authority, is_authority=True)
    files = issue("localhost", intermediate).saved(folder, intermediate)
    secure = Server(folder, AGENT_ADMIN_TOKEN=ADMIN, AGENT_TRUSTED_PROXIES="127.0.0.1", **files)
    secure.authority, secure.url = folder / "authority.pem", f"https://localhost:{secure.port}"
    secure.authority.write_bytes(authority.pem)
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trust.load_verify_locations(secure.authority)
    secure.http = httpx.Client(base_url=secure.url, headers=bearer(ADMIN), trust_env=False, verify=trust, timeout=60)
    try:
        yield secure.start()
    finally:
        secure.kill()


@pytest.fixture
def remote(server, command):
    """Runs a command as on another machine."""
    far = {"AGENT_URL": server.url, "AGENT_TLS_CA": server.authority, "AGENT_TOKEN": ADMIN}
    return lambda *arguments, **variables: command(*arguments, **far | variables)


def test_it_says_https_and_speaks_nothing_else(server):
    assert f"https://localhost:{server.dashboard_port}" in welcome(server)
    assert "http://" not in welcome(server)
    assert server.get("/api/server")["tls"] is True
    with pytest.raises(httpx.TransportError):
        server.http.get(f"http://localhost:{server.otlp_port}/health")
    for scheme, status in (("https", 200), ("http", 403)):
        reply = server.send("POST", "/v1/traces", {}, {"Origin": f"{scheme}://localhost:{server.port}"})
        assert reply.status_code == status
    assert "Secure" in server.send("POST", "/api/session", {"token": ADMIN}).headers["set-cookie"]
    server.http.cookies.clear()


@pytest.mark.parametrize("transport", ["http", "grpc"])
def test_the_stock_exporters_deliver(server, transport, monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost")
    for variable in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):  # They win over the HTTP exporter's own setting.
        monkeypatch.delenv(variable, raising=False)
    headers = {"authorization": f"Bearer {ADMIN}"}
    if transport == "http":
        url = f"https://localhost:{server.otlp_port}/v1/traces"
        exporter = HttpSpans(url, certificate_file=str(server.authority), headers=headers)
    else:
        trust = grpc.ssl_channel_credentials(server.authority.read_bytes())
        url = f"https://localhost:{server.grpc_port}"
        exporter = GrpcSpans(url, credentials=trust, headers=headers, channel_options=tuple(NO_PROXY))
    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    with provider.get_tracer("test").start_as_current_span(transport) as sent:
        pass
    provider.shutdown()
    assert server.run(f"{sent.get_span_context().trace_id:032x}")["name"] == transport


def test_commands_beside_it_need_no_authority(server, command):
    assert "https://localhost" in said(command("demo", **server.env))
    assert json.loads(command("runs", "--json", AGENT_DATA_DIR=server.data, AGENT_TOKEN=ADMIN).stdout)["runs"]

    def stored():
        return server.get("/api/health/index")["recorded"], server.get("/api/runs?all=true&limit=1")["runs"][0]["id"]

    eventually(lambda: not server.get("/api/health/index")["waiting"])
    before = stored()
    checked = findings(command("doctor", "--json", **server.env), "ok")
    assert checked.keys() >= {"server", "ports", "disk", "record", "key", "tls", "index", "http", "grpc"}
    assert stored() == before


def test_a_command_that_is_turned_away_says_what_to_do_and_opens_no_directory(server, remote, command, tmp_path):
    viewer = remote("tokens", "create", "reader", "--role", "viewer").stdout.strip()
    said(remote("runs", AGENT_TOKEN=viewer))
    assert "role admin" in refusal(remote("backup", "stolen.tar", AGENT_TOKEN=viewer))
    assert "AGENT_TOKEN" in refusal(remote("runs", AGENT_TOKEN=""))
    assert "AGENT_TLS_CA" in refusal(remote("runs", AGENT_TLS_CA=""))
    assert "Use a name" in refusal(remote("runs", AGENT_URL=f"https://127.0.0.1:{server.port}"))
    assert "use https://" in refusal(remote("runs", AGENT_URL=f"localhost:{server.port}"))
    assert "only OTLP" in refusal(remote("runs", AGENT_URL=f"https://localhost:{server.otlp_port}"))
    assert "hunter2" not in refusal(remote("runs", AGENT_URL=f"https://me:hunter2@localhost:{server.port}"))
    assert "reader" in said(remote("tokens"))
    said(remote("tokens", "revoke", "reader"))
    assert "revoked" in refusal(remote("runs", AGENT_TOKEN=viewer))
    assert "backup" in said(remote("audit", "--actor", "reader", "--refused"))
    assert list(tmp_path.iterdir()) == []


def test_the_exporters_variable_names_the_server_when_nothing_else_does(server, remote, tmp_path):
    unset = dict.fromkeys(["AGENT_URL", "AGENT_PORT", "AGENT_DASHBOARD_PORT", "AGENT_DATA_DIR"], "")
    server.record([], agent="far-away")
    assert "far-away" in said(remote("show", "latest", AGENT_DEBUGGER_URL=server.url, HOME=tmp_path, **unset))
    assert "far-away" not in said(remote("runs", "--data-dir", "near", AGENT_DEBUGGER_URL=server.url, AGENT_TOKEN=""))


def test_a_coding_agent_reads_by_its_role_and_under_its_name(server, tmp_path):
    run_id = server.record([{"type": "event", "name": "private-step"}])
    viewer, sender = (
        server.post("/api/tokens", {"name": f"bot-{role}", "role": role}) for role in ("viewer", "ingest")
    )
    far = {"AGENT_URL": server.url, "AGENT_TLS_CA": str(server.authority), "AGENT_DATA_DIR": str(tmp_path / "none")}
    with coding_agent(server, AGENT_TOKEN=viewer["token"], **far) as agent:
        assert "private-step" in agent.ask("list_steps", run=run_id)
        server.call("DELETE", f"/api/tokens/{viewer['id']}")
        assert "revoked" in agent.refusal("list_steps", run=run_id)
    with coding_agent(server, AGENT_TOKEN=sender["token"], **far) as agent:
        assert "may only write runs" in agent.refusal("list_steps", run=run_id)
    (entry,) = server.get(f"/api/audit?actor=bot-viewer&q={run_id}")["entries"]
    assert (entry["action"], entry["role"]) == ("view", "viewer")
    assert not (tmp_path / "none").exists()


def test_the_trail_and_the_rate_limit_see_the_address_behind_the_proxy(server):
    def guess(number, address):
        return server.send("POST", "/api/session", {"token": f"guess-{number}"}, {"X-Forwarded-For": address})

    assert [guess(number, f"203.0.113.{number}, 198.51.100.7").status_code for number in range(21)][-2:] == [401, 429]
    assert guess(0, "198.51.100.8").status_code == 401
    entries = server.get("/api/audit?action=sign_in&refused=true")["entries"]
    assert [each["address"] for each in entries[:2]] == ["198.51.100.8", "198.51.100.7"]


def test_an_idle_connection_does_not_hold_up_a_stop(server):
    server.get("/health")
    assert server.stop() == 0
    assert "ERROR" not in server.log.read_text()
