"""What the server tells about itself, and what it never does."""

import base64
import subprocess
import sys

import pytest
from prometheus_client.parser import text_string_to_metric_families

from agent_debugger.access.secrecy import keep_secret, without_secrets
from tests.access.team import ADMIN, bearer
from tests.api.otlp import grpc_error, over_grpc
from tests.scripted_model import ScriptedModel
from tests.server import Server, eventually
from tests.traces import agent, span

GIVEN = {
    "AGENT_ADMIN_TOKEN": ADMIN,
    "AGENT_INGEST_TOKEN": "an/ingest+token=with&marks",
    "AGENT_ENCRYPTION_KEY": "c4" * 32,
    "MODEL_KEY": "a-model-key-from-the-environment",
}
PASSWORD = "a-password-in-the-url"


@pytest.fixture(scope="module")
def model():
    scripted = ScriptedModel()
    yield scripted
    scripted.close()


@pytest.fixture(scope="module")
def server(tmp_path_factory, model):
    url = model.url.replace("//", f"//me:{PASSWORD}@")
    shared = Server(tmp_path_factory.mktemp("server"), AGENT_LOG_LEVEL="debug", MODEL_URL=url, **GIVEN)
    try:
        yield shared.start()
    finally:
        shared.kill()


def scraped(server):
    families = text_string_to_metric_families(server.get("/metrics").decode())
    samples = [sample for family in families for sample in family.samples]
    return {(each.name.removeprefix("agent_debugger_"), *each.labels.values()): each.value for each in samples}


def test_metrics_count_what_happened_under_labels_of_our_own(server):
    spans = [span(1, agent("private-name")) | {"traceId": "ab" * 16}, span(2) | {"traceId": "0" * 32}]
    server.post("/v1/traces", {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})
    over_grpc(server, b"", metadata=[("authorization", f"Bearer {ADMIN}")])
    grpc_error(server, b"", metadata=[("authorization", "Bearer private-guess")])
    server.run("ab" * 16)
    for method, path in (("GET", "/api/private-path"), ("PURGE", "/health"), ("GET", "/api/sessions/private-id")):
        server.send(method, path)
    eventually(lambda: scraped(server)["index_backlog_spans",] == 0)

    found = scraped(server)
    assert "private" not in str(found) and "PURGE" not in str(found)
    expected = {
        ("received_spans_total", "http"): 1,
        ("refused_spans_total", "http"): 1,
        ("received_requests_total", "grpc"): 1,
        ("refused_requests_total", "false", "grpc"): 1,
        ("failed_sign_ins_total",): 1,
        ("runs",): 1,
        ("healthy",): 1,
        ("index_lag_seconds",): 0,
        ("http_requests_total", "GET", "/api/runs/{run_id}", "200"): 1,
        ("http_requests_total", "GET", "/api/sessions/{session_id}", "404"): 1,
        ("http_requests_total", "GET", "other", "404"): 1,
        ("http_request_duration_seconds_bucket", "+Inf", "POST", "/v1/traces"): 1,
    }
    assert {key: found.get(key) for key in expected} == expected
    assert found["disk_used_bytes",] > 0


def test_nobody_is_believed_about_an_address_by_default(server):
    server.call("PATCH", "/api/settings", {"model_name": "any"}, {"X-Forwarded-For": "198.51.100.7"})
    assert server.get("/api/audit?action=change")["entries"][0]["address"] == "127.0.0.1"


def test_no_secret_reaches_a_debug_log_or_the_trail(server, model):
    saved = {"model_key": "a-saved-model-key", "tool_webhook_key": "a-saved-webhook-key"}
    server.call("PATCH", "/api/settings", saved | {"tool_webhook_url": model.url})
    named = server.post("/api/tokens", {"name": "reader", "role": "viewer"})["token"]
    generated = server.post("/api/settings/ingest-token", {})["token"]
    secrets = [*GIVEN.values(), *saved.values(), PASSWORD, named, generated]
    unknown = "a-token-for-another-server"

    for secret in secrets:
        server.http.post(f"/v1/traces/{secret}", json={})
        server.http.delete(f"/api/tokens/{secret}")
        server.http.get("/api/search", params={"q": secret})
    for secret in [*secrets, unknown]:
        server.http.get("/api/runs", params={"access_token": secret})
        server.http.post("/v1/traces", json={}, headers=bearer(secret), params={"key": secret})
    grpc_error(server, b"", metadata=[("authorization", f"Bearer {unknown}")])
    cookie = server.http.post("/api/session", json={"token": named}).cookies["agent_debugger_session"]
    model.answer_with(401, {"error": {"message": f"Incorrect key: {saved['model_key']}"}})
    server.send("POST", f"/api/runs/{server.record([{'type': 'event', 'name': 'step'}])}/narration", {})
    assert model.requests
    shown = str([server.get("/api/audit?limit=1000"), server.get("/api/health/ingest")])
    assert server.stop() == 0

    log = server.log.read_text()
    assert "DELETE /api/tokens/{token_id} 404" in log and "/v1/traces/[hidden]" in log
    secrets += [unknown, cookie, named[-20:], base64.b64encode(f"me:{PASSWORD}".encode()).decode()]
    assert [secret for secret in secrets if secret in log + shown] == []


def test_nor_through_a_traceback():
    program = """
import threading, warnings
from agent_debugger.access.config import Config
from agent_debugger.cli.logs import start_logging
start_logging(config := Config(model_key="-".join(["sk", "in", "a", "traceback"])))
warnings.warn(config.model_key)
thread = threading.Thread(target=float, args=[config.model_key])
thread.start(), thread.join(), int(config.model_key)
"""
    shown = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert (shown.count("[hidden]"), shown.count("Traceback"), "sk-in-a" in shown) == (3, 2, False)


@pytest.mark.parametrize(
    "text",
    [
        "GET https://user:s3cret@example.com/v1",
        "{'Authorization': 'Bearer s3cret'}",
        "[(b'authorization', b'Basic s3cret')]",
        "[(b'x-api-key', b's3cret')]",
        '{"tool_webhook_key": 1, "password": "s3cret"}',
        "/v1?a=1&api_key=s3cret&b=2",
    ],
)
def test_what_is_written_like_a_secret_is_hidden(text):
    assert without_secrets(text) == text.replace("user:", "").replace("s3cret", "[hidden]")


def test_ordinary_words_stay():
    keep_secret("zq")
    text = "Send zqx in the header `Authorization: Bearer TOKEN`. Write it as AGENT_ADMIN_TOKEN=value."
    assert without_secrets(f"{text} zq") == f"{text} [hidden]"
