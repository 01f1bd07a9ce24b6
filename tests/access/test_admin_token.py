"""A server with an admin token and an ingest token."""

import re

import grpc
import httpx
import pytest

from agent_debugger.api.app import openapi_document
from tests.api.calls import detail
from tests.api.otlp import grpc_error, new_id, over_grpc, request, span, status_message
from tests.cli.terminal import welcome
from tests.server import PROTOBUF, Server

ADMIN, INGEST = "the-admin-token", "the-ingest-token"
# Signing in is the page's own business, and tells nothing that is recorded.
OPEN = ("/health", "/api/session")
ROUTES = [
    (method.upper(), re.sub("{.*?}", "x", path))
    for path, operations in openapi_document()["paths"].items()
    for method in operations
    if path not in OPEN
] + [("GET", "/openapi.json")]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    guarded = Server(tmp_path_factory.mktemp("server"), AGENT_ADMIN_TOKEN=ADMIN, AGENT_INGEST_TOKEN=INGEST)
    try:
        yield guarded.start()
    finally:
        guarded.kill()


@pytest.fixture
def visitor(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield client


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_every_route_needs_a_token(visitor):
    for method, path in ROUTES:
        for headers in ({}, bearer("wrong"), bearer(ADMIN[:-1]), {"Authorization": ADMIN}):
            reply = visitor.request(method, path, headers=headers)
            assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer"), path


def test_the_ingest_token_only_writes_runs(visitor):
    for method, path in ROUTES:
        status = visitor.request(method, path, json={}, headers=bearer(INGEST)).status_code
        assert status in ((200, 400, 404) if path.startswith(("/v1/", "/api/ingest/", "/api/import")) else (403,)), path


def test_health_and_the_page_are_open(visitor):
    assert visitor.get("/health").json() == {"status": "ok"}
    assert visitor.get("/api/session").json() == {
        "signed_in": False,
        "token_required": True,
        "name": None,
        "role": None,
    }
    assert visitor.get("/runs/abc").headers["Content-Type"].startswith("text/html")


@pytest.mark.parametrize("authorization", [f"Bearer {ADMIN}", f"bearer  {INGEST}"])
def test_either_token_writes_on_either_transport(server, visitor, authorization):
    run_id = new_id()
    visitor.post("/v1/traces", content=request(span(run_id)), headers=PROTOBUF | {"Authorization": authorization})
    over_grpc(server, request(span(run_id)), metadata=[("authorization", authorization)])
    assert server.run(run_id)["step_count"] == 2


@pytest.mark.parametrize("signal", ["traces", "logs", "metrics"])
def test_otlp_without_a_token_is_told_how_to_send_one(server, visitor, signal):
    assert "Bearer" in status_message(visitor.post(f"/v1/{signal}", headers=PROTOBUF))
    for metadata in ([], [("authorization", "Bearer wrong")]):
        error = grpc_error(server, b"", signal=signal, metadata=metadata)
        assert error.code() is grpc.StatusCode.UNAUTHENTICATED
        assert error.details() in server.log.read_text()


def test_a_token_that_is_not_ascii_is_only_wrong(visitor):
    assert detail(visitor.get("/api/runs", headers={"Authorization": "Bearer ключ".encode()}), 401)
    assert detail(visitor.post("/api/session", json={"token": "ключ"}), 401)


def test_with_a_token_any_host_name_will_do(server):
    assert server.send("GET", "/api/runs", headers={"Host": "debugger.example:4200"}).status_code == 200


def test_signing_in_and_out(visitor):
    for wrong in ("", "wrong", INGEST):
        assert detail(visitor.post("/api/session", json={"token": wrong}), 401)

    cookie = visitor.post("/api/session", json={"token": f" {ADMIN}\n"}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=strict" in cookie
    assert ADMIN not in cookie
    assert visitor.get("/api/session").json()["signed_in"]
    assert visitor.get("/api/runs").status_code == 200

    visitor.delete("/api/session")
    assert detail(visitor.get("/api/runs"), 401)


def test_an_altered_cookie_is_worthless(visitor):
    ((name, cookie),) = visitor.post("/api/session", json={"token": ADMIN}).cookies.items()
    visitor.cookies.clear()
    for altered in (f"9{cookie}", cookie[:-1], cookie.partition(".")[0], ".", "é.é"):
        assert detail(visitor.get("/api/runs", headers={"Cookie": f"{name}={altered}".encode()}), 401)


def test_another_site_cannot_write_even_when_signed_in(server, visitor):
    visitor.post("/api/session", json={"token": ADMIN})
    assert visitor.patch("/api/settings", json={}, headers={"Origin": server.url}).status_code == 200
    for origin in ("https://other.example", "http://127.0.0.1:3000"):
        assert detail(visitor.patch("/api/settings", json={}, headers={"Origin": origin}), 403)


def test_off_loopback_a_token_is_made_printed_once_and_kept(new_server):
    server = new_server(AGENT_HOST="0.0.0.0").start()
    (token,) = re.findall(r"Admin token +(\w{32,})", welcome(server))
    assert detail(server.send("GET", "/api/runs"), 401)
    assert server.send("POST", "/v1/traces", {}).status_code == 401
    server.post("/api/session", {"token": token})

    server.stop()
    server.start()
    assert server.send("GET", "/api/runs").status_code == 200  # By the cookie.
    assert server.send("POST", "/v1/traces", {}, bearer(token)).status_code == 200
    server.stop()
    assert server.log.read_text().count(token) == 1
    assert not any(token.encode() in file.read_bytes() for file in server.data.rglob("*") if file.is_file())

    server.env["AGENT_ADMIN_TOKEN"] = ADMIN
    server.start()
    assert detail(server.send("GET", "/api/runs"), 401)
    assert detail(server.send("GET", "/api/runs", headers=bearer(token)), 401)


def test_only_a_visitor_who_is_signed_in_gets_a_head_start_on_a_diff(visitor):
    query = f"?a={'a' * 32}&b={'b' * 32}"
    assert "link" not in visitor.get(f"/diff{query}").headers
    visitor.post("/api/session", json={"token": ADMIN}).raise_for_status()
    assert visitor.get(f"/diff{query}").headers["link"].startswith(f"</api/diff{query}>")
    assert "link" not in visitor.get("/diff?a=>%0d%0a&b=b").headers
