"""Sessions over HTTP."""

from urllib.parse import quote

import pytest

from tests.api.calls import detail
from tests.server import eventually

ODD_ID = "shop/visit 3?%2F#é"
PATH = f"/api/sessions/{quote(ODD_ID, safe='')}"


def record(server, session_id, day, *names, error=None, **run):
    began = f"2026-03-{day:02}T12:00:00Z"
    steps = [{"type": "tool_call", "name": name, "started_at": began, "state_patch": {name: day}} for name in names]
    return server.record(steps, error, session_id=session_id, started_at=began, **run)


@pytest.fixture(scope="module")
def runs(server):
    later = record(server, ODD_ID, 5, "pay", "mail", error="declined", prompt_version="v2")
    earlier = record(server, ODD_ID, 1, "find", user_id="u-9")
    record(server, "other", 3, "browse", user_id="u-1")
    record(server, None, 4, "alone")
    eventually(lambda: server.get("/api/search?q=alone")["hits"])
    return [earlier, later]


def listed(server, query=""):
    return [session["id"] for session in server.get(f"/api/sessions?{query}")["sessions"]]


def test_a_session_sums_up_its_runs_in_order_of_their_start(server, runs):
    session = server.get(PATH)
    assert (session["run_ids"], session["user_id"], session["tool_calls"]) == (runs, "u-9", 3)
    assert (session["status"], session["outcome"], session["failed_runs"]) == ("failed", "failure", 1)
    assert (session["started_at"], session["cost_usd"], session["total_tokens"]) == ("2026-03-01T12:00:00Z", None, None)
    assert [run["id"] for run in server.get(f"{PATH}/runs")["runs"]] == runs


def test_sessions_are_found_by_any_of_their_runs_and_keep_all_of_them(server, runs):
    assert listed(server) == [ODD_ID, "other"]
    assert listed(server, "user_id=u-1") == listed(server, "since=2026-03-02&until=2026-03-04") == ["other"]
    assert listed(server, "prompt_version=v2") == listed(server, "q=mail") == [ODD_ID]
    assert server.get("/api/sessions?user_id=u-9")["sessions"][0]["run_ids"] == runs
    first = server.get("/api/sessions?limit=1")
    rest = server.get(f"/api/sessions?limit=1&cursor={first['next_cursor']}")
    assert (rest["sessions"][0]["id"], rest["next_cursor"]) == ("other", None)


def test_steps_and_a_replay_count_through_the_session(server, runs):
    steps = server.get(f"{PATH}/steps")["steps"]
    assert [(step["index"], step["name"]) for step in steps] == [(0, "find"), (1, "pay"), (2, "mail")]
    page = server.get(f"{PATH}/steps?cursor=1&limit=1")
    assert (page["steps"], page["next_cursor"]) == (steps[1:2], "2")

    replay = server.post(f"{PATH}/replay", {"breakpoints": [{"text": "MAIL"}]})
    control = f"/api/replay/{replay['session_id']}/control"
    assert (replay["total_steps"], server.post(control, {"action": "next"})["index"]) == (3, 1)
    server.post(control, {"action": "play", "speed": 1000})
    eventually(lambda: server.post(control, {"action": "set"}) == {"state": "paused", "index": 2})


def test_state_carries_over_between_runs_when_asked(server, runs):
    pay = server.steps(runs[1])[0]["id"]
    assert server.get(f"/api/steps/{pay}/state")["state"] == {"pay": 5}
    assert server.get(f"/api/steps/{pay}/state?session=true")["state"] == {"find": 1, "pay": 5}
    assert server.get(f"{PATH}/state")["state"] == {"find": 1, "pay": 5, "mail": 5}
    assert server.get(f"{PATH}/state?at=2020-01-01T00:00:00Z")["step_id"] is None


def test_since_and_until_pick_a_part(server, runs):
    assert [each["name"] for each in server.get(f"{PATH}/overview?until=2026-03-02")["tools"]] == ["find"]
    assert "in that time" in detail(server.send("GET", f"{PATH}/steps?since=2030-01-01"), 404)
    assert "GET /api/sessions" in detail(server.send("GET", "/api/sessions/nobody"), 404)
    assert "no entity" in detail(server.send("GET", f"{PATH}/entity?id=x"), 404)


def test_a_session_is_there_as_soon_as_its_run_is_acknowledged(server, runs):
    for number in range(5):
        run_id = server.post("/api/ingest/run", {"agent": "quick", "session_id": f"quick {number}"})["run_id"]
        assert server.get(f"/api/sessions/quick%20{number}")["run_ids"] == [run_id]


@pytest.mark.parametrize("session_id", ["flow/state", "flow/runs", "two\nlines"])
def test_an_escaped_id_is_never_taken_for_a_route(server, session_id):
    run_id, path = record(server, session_id, 9, "find"), f"/api/sessions/{quote(session_id, safe='')}"
    assert server.get(path)["run_ids"] == [run_id]
    assert server.get(f"{path}/state")["state"] == {"find": 9}
