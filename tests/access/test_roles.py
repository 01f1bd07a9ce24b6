"""Named tokens: what each role may do on every route and over gRPC, and what the audit trail keeps of it."""

import base64
import re

import grpc
import pytest

from agent_debugger.api.app import openapi_document
from agent_debugger.api.router import Router
from tests.access.team import ADMIN, bearer
from tests.api.calls import detail, step
from tests.api.otlp import SERVICES, grpc_error, over_grpc
from tests.server import eventually

MAY = {
    "ingest": {"open", "ingest"},
    "viewer": {"open", "read"},
    "editor": {"open", "ingest", "read", "edit"},
    "admin": {"open", "ingest", "read", "edit", "admin"},
}
PERMISSIONS = {
    (method.upper(), path): operation.get("x-permission")
    for path, operations in openapi_document()["paths"].items()
    for method, operation in operations.items()
}


def routes_needing(permission):
    return {route for route, needed in PERMISSIONS.items() if needed == permission}


def test_every_route_declares_a_permission():
    assert {route for route, needed in PERMISSIONS.items() if needed not in MAY["admin"]} == set()
    with pytest.raises(TypeError, match="declares no permission"):
        Router().get("/forgotten")(lambda: None)


def test_the_declared_permissions_are_the_meant_ones():
    assert {path for _, path in routes_needing("open")} == {"/health", "/api/session"}
    assert all(re.match("/v1/|/api/ingest/|/api/import$", path) for _, path in routes_needing("ingest"))
    stores_nothing = re.compile("/replay|/llm/|/api/check$")
    assert all(method == "GET" or stores_nothing.search(path) for method, path in routes_needing("read"))
    for_admins = re.compile("/api/(settings|tokens|audit|users|backup|purge|retention)")
    assert {route for route in PERMISSIONS if for_admins.match(route[1])} <= routes_needing("admin")


@pytest.mark.parametrize("role", MAY)
def test_a_role_passes_on_exactly_its_routes(team, role):
    member = team.member(role)
    for (method, path), needed in PERMISSIONS.items():
        if path == "/api/session":
            continue
        status = member.request(method, re.sub("{.*?}", "x", path), json={}).status_code
        assert status in ((200, 202, 204, 400, 404, 409) if needed in MAY[role] else (403,)), (method, path)


@pytest.mark.parametrize("role", MAY)
@pytest.mark.parametrize("signal", SERVICES)
def test_a_role_holds_over_grpc(team, role, signal):
    sent = {"signal": signal, "metadata": [("authorization", f"Bearer {team.token(role)['token']}")]}
    if "ingest" in MAY[role]:
        assert not over_grpc(team.server, b"", **sent).partial_success.error_message
    else:
        assert grpc_error(team.server, b"", **sent).code() is grpc.StatusCode.PERMISSION_DENIED


def test_a_token_is_shown_once_and_kept_only_as_a_hash(team):
    made = team.token("viewer", "night shift")
    team.visitor(headers=bearer(made["token"])).get("/api/runs").raise_for_status()
    (listed,) = (each for each in team.server.get("/api/tokens")["tokens"] if each["id"] == made["id"])
    assert (listed["name"], listed["created_by"], "token" in listed) == ("night shift", "admin", False)
    assert listed["last_used_at"]
    secret = made["token"].rpartition("_")[2].encode()
    files = [team.server.log, *team.server.data.glob("record.sqlite*")]
    assert not any(secret in file.read_bytes() for file in files)


@pytest.mark.parametrize(
    ("body", "cause"),
    [({"role": "owner"}, "role"), ({"name": " "}, "name"), ({"name": "a\nb"}, "name"), ({"expires_in_days": 0}, "exp")],
)
def test_a_bad_token_request_names_its_cause(team, body, cause):
    assert cause in detail(team.server.send("POST", "/api/tokens", {"name": "a", "role": "viewer"} | body), 400)


def test_a_token_expires(team):
    member = team.visitor(headers=bearer(team.token("viewer", expires_in_days=1e-9)["token"]))
    assert "expired" in detail(member.get("/api/runs"), 401)


def test_a_token_may_come_as_a_password(team):
    login = base64.b64encode(f"any:{team.token('ingest')['token']}".encode()).decode()
    assert team.visitor().post("/v1/traces", json={}, headers={"Authorization": f"Basic {login}"}).status_code == 200


def test_revoking_ends_the_sign_in_and_the_open_stream(team):
    made, run_id = team.token("viewer"), team.server.record([step(), step()])
    browser = team.visitor()
    assert browser.post("/api/session", json={"token": made["token"]}).json()["role"] == "viewer"
    assert detail(browser.delete(f"/api/runs/{run_id}"), 403)
    replay = "/api/replay/" + browser.post(f"/api/runs/{run_id}/replay", json={}).json()["session_id"]
    with browser.stream("GET", f"{replay}/events") as stream:
        pieces = stream.iter_text()
        assert '"index":0' in next(pieces)
        team.server.call("DELETE", f"/api/tokens/{made['id']}")
        team.server.post(f"{replay}/control", {"action": "jump", "index": 1})
        assert '"index":1' not in "".join(pieces)
    assert detail(browser.get("/api/runs"), 401)


def test_a_copy_of_a_cookie_is_worthless_after_signing_out(team):
    browser = team.visitor()
    copy = team.visitor(cookies=dict(browser.post("/api/session", json={"token": ADMIN}).cookies))
    assert copy.get("/api/runs").status_code == 200
    browser.delete("/api/session")
    assert detail(copy.get("/api/runs"), 401)


def test_an_ingest_token_cannot_read_a_run_by_ending_it(team):
    labels = dict.fromkeys(("agent", "name", "user_id", "version", "prompt_version"), "private")
    steps = [{"type": type, "name": "private", "output": "private"} for type in ("llm_call", "tool_call")]
    run_id = team.server.record(steps, metadata={"a": "private"}, **labels)
    reply = team.member("ingest").post(f"/api/ingest/run/{run_id}/complete", json={})
    assert reply.json()["id"] == run_id
    assert "private" not in reply.text


def test_the_trail_says_who_did_what_to_which_run(team):
    run_id = team.server.record([step(output="harpsichord")])
    editor = team.member("editor", "reviewer")
    for _ in range(3):
        editor.get(f"/api/runs/{run_id}")
        editor.get(f"/api/steps/{team.server.steps(run_id)[0]['id']}")
    editor.get("/api/search?q=harpsichord")
    editor.get(f"/api/runs/{run_id}/export?format=json")
    note = editor.post("/api/annotations", json={"run_id": run_id, "text": "Odd."}).json()
    assert note["author"] == "reviewer"
    editor.delete(f"/api/runs/{run_id}")
    editor.get("/api/runs/nobody")

    entries = team.trail(actor="reviewer")
    assert [(each["action"], each["target"], each["status"]) for each in entries] == [
        ("view", f"run {run_id}", 200),
        ("search", "runs", 200),
        ("export", f"run {run_id}", 200),
        ("change", f"annotation {note['id']}", 200),
        ("delete", f"run {run_id}", 403),
    ]
    assert (entries[1]["detail"], entries[1]["role"], entries[1]["address"]) == ("q=harpsichord", "editor", "127.0.0.1")
    assert team.trail(actor="reviewer", refused=True) == team.trail(actor="reviewer", action="delete") == entries[-1:]
    assert team.trail(actor="reviewer", q="HARPSI") == entries[1:2]


def test_the_trail_names_whoever_watches_anothers_replay(team):
    run_id = team.server.record([step()])
    replay = team.server.post(f"/api/runs/{run_id}/replay", {})["session_id"]
    with team.member("viewer", "onlooker").stream("GET", f"/api/replay/{replay}/events") as events:
        next(events.iter_lines())
    assert [(each["action"], each["target"]) for each in team.trail(actor="onlooker")] == [("view", f"run {run_id}")]


def test_the_trail_names_a_changed_setting_and_never_its_value(team):
    team.server.call("PATCH", "/api/settings", {"model_key": "sk-private"})
    assert team.trail(q="settings")[-1]["detail"] == "model_key"


def test_tokens_and_changes_survive_a_kill(team):
    kept, revoked = team.token("viewer"), team.token("viewer")
    team.server.call("DELETE", f"/api/tokens/{revoked['id']}")
    team.server.kill()
    team.server.start()
    statuses = [team.visitor(headers=bearer(each["token"])).get("/api/runs").status_code for each in (kept, revoked)]
    assert statuses == [200, 401]
    assert [each["action"] for each in team.trail(q=revoked["id"])] == ["change", "delete"]


def test_guessing_is_slowed_down_and_locks_nobody_out(team):
    guesser, member = team.visitor(), team.member("viewer")
    assert {guesser.get("/api/runs", headers=bearer("stale")).status_code for _ in range(30)} == {401}
    replies = [guesser.post("/api/session", json={"token": f"guess-{number}"}) for number in range(21)]
    assert "Too many" in detail(replies[-1], 429)
    assert 0 < int(replies[-1].headers["Retry-After"]) <= 60
    error = grpc_error(team.server, b"", metadata=[("authorization", "Bearer another")])
    assert error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED
    assert member.get("/api/runs").status_code == 200
    assert eventually(lambda: team.trail(action="sign_in", refused=True))[0]["actor"] is None
    assert "guess-" not in team.server.log.read_text()
