"""Bad input never gets a 5xx, and no route redirects. The routes come from the OpenAPI document."""

import json
import re
from dataclasses import fields
from pathlib import Path
from urllib.parse import quote

import pytest

from agent_debugger.api.app import openapi_document
from agent_debugger.model.runs import RunFilter
from tests.api.calls import detail, step
from tests.server import eventually

NOT_PARAMETERS = ("active_since", "breaking", "metadata", "ids", "found_by_search")
DOCUMENT = openapi_document()
OPERATIONS = [
    (method.upper(), path, operation)
    for path, operations in DOCUMENT["paths"].items()
    for method, operation in operations.items()
    if path.startswith("/api/")
]
RUN_FILTERS = [field.name for field in fields(RunFilter) if field.name not in NOT_PARAMETERS]
TEXTS = ["", "-1", "0", "9999999", "9" * 40, "²", "\0", "' OR 1=1 --", '"*', "🙂" * 500, "0001-01-01T00:00:00+23:59"]
TEXTS += ["9999-12-31T23:59:59-23:59", f"{'9' * 19}-{'f' * 32}"]
VALUES = [None, True, -1, 2**64, 10**400, 1e308, float("nan"), "", "\0\ud800", "x" * 10_000, [], [None], [{}], {"": {}}]


def label(value):
    return value if isinstance(value, str) else ""


@pytest.fixture
def ids(server):
    first = server.record([step(name="model", type="llm_call", output="word")])
    # One id names both a replay and a session of runs, since their routes call it by the same name.
    session_id = server.post(f"/api/runs/{first}/replay", {})["session_id"]
    run_id = server.record([step(name="model", type="llm_call", input="Hi", output="word")], session_id=session_id)
    return {
        "run_id": run_id,
        "step_id": server.steps(run_id)[0]["id"],
        "session_id": session_id,
        "fork_id": "none",
        "options": "live",
        "token_id": "none",
        "user_id": "none",
        "annotation_id": server.post("/api/annotations", {"run_id": run_id, "text": "x"})["id"],
    }


def check(reply, sent):
    assert reply.status_code in (200, 204, 400, 404, 405, 409, 413), (sent, reply.text)
    if not reply.is_success:
        assert len(detail(reply, reply.status_code)) < 1000, sent


def test_the_committed_openapi_document_is_current():
    assert json.loads((Path(__file__).parents[2] / "proto/openapi.json").read_text(encoding="utf-8")) == DOCUMENT


def test_the_server_serves_that_document(server):
    assert server.get("/openapi.json") == DOCUMENT


@pytest.mark.parametrize(
    "path",
    [
        "/api/runs",
        "/api/search",
        "/api/diff",
        "/api/stats",
        "/api/batches",
        "/api/runs/{run_id}/steps",
        "/api/runs/{run_id}/entity",
        "/api/sessions",
        "/api/sessions/{session_id}/steps",
        "/api/sessions/{session_id}/state",
        "/api/steps/{step_id}/lineage",
    ],
)
def test_any_parameter(server, ids, path):
    eventually(lambda: server.get("/api/search?q=word")["hits"])
    parameters = [each["name"] for each in DOCUMENT["paths"][path]["get"]["parameters"] if each["in"] == "query"]
    valid = {"a": ids["run_id"], "b": ids["run_id"]} | ({"q": "word"} if "search" in path else {})
    valid |= {"group_by": "day"} if "group_by" in parameters else {}
    if path != "/api/runs" and set(parameters) > set(RUN_FILTERS):  # One function reads those for every route.
        parameters = [name for name in parameters if name not in RUN_FILTERS or name in ("since", "until", "agent")]
    for name in [*parameters, "metadata.", "metadata.'\0"]:
        for text in TEXTS:
            check(server.http.get(path.format(**ids), params=valid | {name: text}), (name, text))


def test_any_id(server):
    for method, path, _ in OPERATIONS:
        for text in ("nobody", "\0", "a,b", "🙂" * 500, "0" * 32, f"{'a' * 32}-{'b' * 16}") if "{" in path else ():
            check(server.send(method, re.sub("{.*?}", quote(text), path), {}), (method, path, text))


@pytest.mark.parametrize(
    ("method", "path", "operation"),
    [each for each in OPERATIONS if "application/json" in each[2].get("requestBody", {}).get("content", {})],
    ids=label,
)
def test_any_field(server, ids, method, path, operation):
    known = step(ids["run_id"]) | {"agent": "a", "error": "e", "action": "jump", "steps": [], "token": "t"}
    known |= {
        "failing": ids["run_id"],
        "passing": ids["run_id"],
        "rules": [],
        "name": "n",
        "role": "viewer",
        "redact": ["email"],
    }
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    valid = {name: known[name] for name in schema.get("required", [])}
    valid |= {"run_id": ids["run_id"], "text": "x"} if path == "/api/annotations" else {}
    for name in sorted(set(schema["properties"]) - {"ingest_token"}):
        for value in VALUES:
            check(server.send(method, path.format(**ids), valid | {name: value}), (name, value))
    for value in VALUES:
        check(server.send(method, path.format(**ids), json.dumps(value).encode()), value)

    server.get(f"/api/runs/{ids['run_id']}/steps?full=true")
    assert "Traceback" not in server.log.read_text()


@pytest.mark.parametrize(
    ("query", "cause"),
    [("limit=0", "limit"), ("status=fine", "'failed'"), ("since=today", "since"), ("cursor=x", "next_cursor")],
)
def test_a_bad_parameter_is_named(server, query, cause):
    assert cause in detail(server.send("GET", f"/api/runs?{query}"), 400)


def test_a_trailing_slash_is_never_a_redirect(server, ids):
    for method, path, _ in OPERATIONS:
        reply = server.send(method, path.format(**ids) + "/")
        # A session's or a user's id may end in a slash, and these are then about another one.
        if method == "DELETE" and path.startswith(("/api/sessions/", "/api/users/")):
            assert reply.json() == {"runs": 0, "purge_by": None}
        else:
            assert detail(reply, 405 if path.startswith("/api/sessions/") and method != "GET" else 404)


def test_a_wrong_method_is_405_and_lists_the_right_ones(server, ids):
    reply = server.send("PUT", f"/api/runs/{ids['run_id']}")
    assert "PUT" in detail(reply, 405)
    assert sorted(reply.headers["Allow"].split(", ")) == ["DELETE", "GET", "PATCH"]
