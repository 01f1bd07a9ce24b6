"""Narration over HTTP, with a scripted model."""

import pytest

from agent_debugger.debug.narration.narrator import MAX_ASKED, MAX_BABBLES, MAX_FLAGS_IN_A_ROW
from agent_debugger.debug.narration.prompt import MAX_WINDOW
from agent_debugger_exporter import Client
from tests.api.calls import detail
from tests.scripted_model import ScriptedModel, completion
from tests.server import eventually


def tool(name, **fields):
    return {"type": "tool_call", "name": name} | fields


def tools(count):
    return [tool(f"tool_{number}") for number in range(count)]


def truthful(window):
    return f"It used {window.splitlines()[0].removeprefix('Tool: ')}."


def narrate(server, run_id, query=""):
    return server.post(f"/api/runs/{run_id}/narration{query}", None)


def is_template(beat):
    return beat["text"] == beat["template"] and beat["text"].startswith("The agent called")


@pytest.fixture
def model(server):
    made = ScriptedModel()
    made.script = truthful
    server.call("PATCH", "/api/settings", {"model_url": made.url, "model_name": "small"})
    yield made
    server.call("PATCH", "/api/settings", {"model_url": None})
    made.close()


def test_reading_asks_no_model_and_asking_twice_asks_once(server, model):
    run_id = server.record([tool("read_file", input={"path": "a.txt"}, output="x" * 500_000), tool("move_file")])
    path = f"/api/runs/{run_id}/narration"
    before = server.get(path)
    assert all(map(is_template, server.get(f"{path}?saved=true")["beats"]))
    assert model.requests == []

    told = narrate(server, run_id)
    assert [beat["text"] for beat in told["beats"]] == ["It used read_file.", "It used move_file."]
    assert (told["message"], told["resume_at"]) == (None, None)
    assert narrate(server, run_id) == server.get(f"{path}?saved=true") == told
    assert server.get(path) == before
    assert [request["body"]["temperature"] for request in model.requests] == [0, 0]
    assert len(model.requests[0]["body"]["messages"][-1]["content"]) <= MAX_WINDOW

    server.call("PATCH", "/api/settings", {"model_name": "large"})
    narrate(server, run_id)
    assert [request["body"]["model"] for request in model.requests[2:]] == ["large", "large"]


def test_each_lie_is_flagged_and_the_template_stands(server, model):
    script = {
        "honest": "<think>Hm, 7?</think> The agent called honest with 59.9.",
        "number": "The agent called number with 599.0.",
        "path": "The agent called path on /etc/passwd.",
        "person": "The agent called person for Mallory.",
        "swapped": "The agent called honest with 59.9.",
        "gloomy": "The agent called gloomy, which failed.",
        "broken": "The agent successfully called broken.",
    }
    model.script = lambda window: script[window.split()[1]]
    steps = [tool(name, input={"amount": 59.9}, error="down" if name == "broken" else None) for name in script]
    honest, *lies = narrate(server, server.record(steps))["beats"]
    assert (honest["text"], honest["verified"], honest["flag"]) == ("The agent called honest with 59.9.", True, None)
    assert [beat["model_text"] for beat in lies] == list(script.values())[1:]
    assert all(is_template(beat) and beat["flag"] and not beat["verified"] for beat in lies)


def test_without_a_model_the_template_comes_with_a_message(server):
    told = narrate(server, server.record(tools(2)))
    assert "No model is configured" in told["message"]
    assert [is_template(beat) and beat["verified"] for beat in told["beats"]] == [True, True]


@pytest.mark.parametrize(
    ("status", "body", "cause", "requests"),
    [
        (500, {"error": {"message": "out of memory"}}, "answered 500: out of memory", 1),
        (200, b"<html>", "other than a chat completion", 1),
        (200, completion("la " * 10**6), "an answer of over", 1),
        (200, completion(None), "no text", MAX_BABBLES),
        (200, completion({"a": [1]}), "no text", MAX_BABBLES),
        (200, completion("la " * 500), "ran on", MAX_BABBLES),
        (200, {"choices": [{"message": {"content": "It us"}, "finish_reason": "length"}]}, "ran on", MAX_BABBLES),
        (200, completion("Purple \ud800 monkeys\0."), "all failed the check", MAX_FLAGS_IN_A_ROW),
    ],
    ids=range(8),
)
def test_a_failing_model_is_left_early(server, model, status, body, cause, requests):
    model.answer_with(status, body)
    told = narrate(server, server.record(tools(30)))
    assert cause in told["message"]
    assert [is_template(beat) for beat in told["beats"]] == [True] * 30
    assert len(model.requests) == requests


def test_nonsense_about_a_short_run_gets_a_message_too(server, model):
    model.script = lambda _: "Purple monkeys."
    assert "None of the model's sentences passed" in narrate(server, server.record(tools(2)))["message"]


def test_a_model_that_goes_down_keeps_what_it_wrote(server, model):
    run_id = server.record(tools(3))
    model.script = lambda window: truthful(window) if "tool_0" in window else lambda handler: None
    told = narrate(server, run_id)
    assert [is_template(beat) for beat in told["beats"]] == [False, True, True]
    assert told["resume_at"] == told["beats"][1]["step_id"]
    model.close()
    assert "cannot be reached" in narrate(server, run_id)["message"]


def test_a_long_session_is_told_a_part_at_a_time(server, model):
    for steps in (tools(MAX_ASKED), [tool("last_one")] * 2):
        server.record(steps, session_id="long/one")
    eventually(lambda: len(server.send("GET", "/api/sessions/long%2Fone").json().get("run_ids", [])) == 2)
    with Client(server.url) as client:
        told = client.narrate(session_id="long/one")
        assert told["resume_at"]
        assert len(model.requests) <= MAX_ASKED
        while told["resume_at"]:
            told = client.narrate(session_id="long/one", start=told["resume_at"])
        assert client.narration(session_id="long/one", saved=True) == told
    assert [beat["index"] for beat in told["beats"]] == list(range(MAX_ASKED + 2))
    assert not any(map(is_template, told["beats"]))
    assert len(model.requests) == MAX_ASKED + 1


def test_a_run_that_is_deleted_while_the_model_writes_leaves_no_sentence(server, model):
    run_id = server.record(tools(1))

    def delete_first(window):
        server.call("DELETE", f"/api/runs/{run_id}")
        return truthful(window)

    model.script = delete_first
    narrate(server, run_id)
    assert server.record(tools(1), run_id=run_id) == run_id
    assert server.get(f"/api/runs/{run_id}/narration?saved=true")["beats"][0]["model_text"] is None


def test_the_last_five_minutes(server, model):
    run_id = server.record([tool("wake_up")], agent="owl")
    with Client(server.url) as client:
        recent = eventually(lambda: (found := client.recent_narration("owl"))["beats"] and found)
        assert ([run["id"] for run in recent["runs"]], model.requests) == ([run_id], [])
        told = client.narrate_recent("owl", until=recent["until"])
        assert [beat["text"] for beat in told["beats"]] == ["It used wake_up."]
        assert client.recent_narration("owl", until="2001-01-01T00:00:00Z")["beats"] == []


@pytest.mark.parametrize(
    "query", ["minutes=0", "minutes=nan", "minutes=1e99", "until=0001-01-01T00:00:00Z", "until=9999-12-31T23:59:59"]
)
def test_a_bad_time_is_named(server, query):
    assert query.partition("=")[0] in detail(server.send("GET", f"/api/narration?{query}"), 400)
