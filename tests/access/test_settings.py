"""Settings, and the secrets among them."""

import base64

import grpc
import pytest

from tests.api.calls import detail
from tests.api.otlp import grpc_error, over_grpc


def change(server, **settings):
    return server.call("PATCH", "/api/settings", settings)


def ingest_status(server, token=None):
    return server.send("POST", "/v1/traces", {}, {"Authorization": f"Bearer {token}"} if token else {}).status_code


def test_only_what_is_sent_changes_and_blank_clears(server):
    change(server, model_url="http://localhost:11434/v1", model_name=" small ")
    assert change(server, model_url="")["model_name"] == "small"
    cleared = change(server, model_name=None)
    assert (cleared["model_url"], cleared["model_name"]) == (None, None)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("redact", ["(email"]),
        ("retention_days", 0),
        ("retention_gb", "10 GB"),
        ("audit_days", True),
        ("colour", "red"),
        ("admin_token", "mine"),
        ("model_url", "localhost:11434"),
        ("model_url", "http://localhost:port/v1"),
        ("model_url", "https://me:password@localhost/v1"),
        ("model_key", "two\nlines"),
        ("ingest_token", 7),
    ],
)
def test_a_setting_that_cannot_apply_is_refused_with_the_rest(server, name, value):
    before = server.get("/api/settings")
    assert name in detail(server.send("PATCH", "/api/settings", {"model_name": "lost", name: value}), 400)
    assert server.get("/api/settings") == before


def test_an_ingest_token_applies_at_once_and_only_to_ingest(server):
    change(server, ingest_token="chosen")
    assert [ingest_status(server, token) for token in (None, "wrong", "chosen")] == [401, 401, 200]
    assert detail(server.send("POST", "/api/ingest/run", {"agent": "a"}), 401)
    assert grpc_error(server, b"").code() is grpc.StatusCode.UNAUTHENTICATED
    over_grpc(server, b"", metadata=[("authorization", "Bearer chosen")])
    assert server.send("GET", "/api/runs").status_code == 200

    generated = server.post("/api/settings/ingest-token", {})["token"]
    assert [ingest_status(server, token) for token in ("chosen", generated)] == [401, 200]
    change(server, ingest_token=None)
    assert ingest_status(server) == 200


def test_secrets_outlive_a_restart_but_are_in_no_answer_file_or_log(new_server):
    server = new_server(
        AGENT_LOG_LEVEL="debug",
        AGENT_ADMIN_TOKEN="hush-admin",
        MODEL_KEY="hush-variable",
        MODEL_URL="http://me:hush-password@localhost:1/v1",
    ).start()
    answers = [server.get("/api/settings"), change(server, ingest_token="hush-ingest", model_key="hush-model")]
    answers += [server.send("PATCH", "/api/settings", {"model_key": "hush-ü"}).text, server.get("/api/server")]
    assert ingest_status(server, "hush-mistyped") == 401
    server.kill()  # Leaves the write-ahead log to be looked at too.

    files = b"".join(file.read_bytes() for file in server.folder.rglob("*") if file.is_file())
    for trace in (b"hush-", base64.b64encode(b"hush-i"), b"hush-".hex().encode()):
        assert trace not in files
    assert "hush-" not in str(answers)
    assert answers[0]["model_key"] == {"is_set": True, "source": "environment"}
    assert "localhost:1/v1" in answers[0]["model_url"]
    assert (server.data / "encryption.key").stat().st_mode & 0o777 == 0o600
    assert server.data.stat().st_mode & 0o777 == 0o700

    server.start()
    assert ingest_status(server, "hush-ingest") == 200
    assert server.get("/api/settings")["model_key"] == {"is_set": True, "source": "settings"}
