from statistics import quantiles

import pytest

from agent_debugger.insights.grouping import FILTERS
from tests.api.calls import detail
from tests.insights.fleet import ask, listed, run, send
from tests.scripted_model import ScriptedModel
from tests.server import eventually
from tests.traces import chat, log, new_run_id, span

DAY = 86_400


@pytest.fixture(scope="module")
def shop(server):
    """Version 1 passes 27 of 30 on one day, and version 2 passes 9 of 30 on the next, with a longer prompt."""
    runs = []
    for version, passes, prompt, tokens in ((1, 27, "Be brief.", 100), (2, 9, "Be brief. Be bold.", 300)):
        for n in range(30):
            tools = ["look", ("pay", {}, "declined" if n < 3 else None)][: 1 + n % 2]
            labels = {"version": f"v{version}", "user": f"u{n % 10}", "task_id": n, "plan": "free" if n % 3 else None}
            outcome = "failure" if n >= passes else "success" if n else None
            facts = {"at": version * DAY + n, "lasts": 1 + n, "tokens": (tokens + n, 10), "prompt": prompt}
            runs.append(run(*tools, outcome=outcome, agent="shop", **facts, **labels))
    return send(server, runs)


def test_the_figures_of_a_group(server, shop):
    stats = ask(server, "stats", group_by="version", agent="shop")
    first, second = stats["groups"]
    assert (first["key"], first["runs"], first["users"], first["success_rate"]) == ("v1", 30, 10, 0.9)
    assert first["success_interval"] == pytest.approx([0.7438, 0.9654], abs=1e-4)
    assert (first["assumed_successes"], stats["assumed_successes"], stats["total"]["runs"]) == (1, 2, 60)
    assert (first["input_tokens"], first["tokens_per_step"]) == (sum(range(100, 130)), 124.5)
    assert first["cost_usd"] == pytest.approx(sum(server.run(run_id)["cost_usd"] for run_id in shop[:30]))
    assert first["latency_ms"]["p95"] == pytest.approx(1000 * quantiles(range(1, 31), n=20, method="inclusive")[-1])
    assert (first["tool_calls"], first["tool_errors"], first["tool_error_rate"]) == (45, 1, 1 / 45)
    assert (first["cache_hit_rate"], first["confidence"]["mean"], first["scores"]) == (None, None, {})
    assert (first["gap"]["verdict"], second["gap"]["verdict"]) == ("higher", "lower")


@pytest.mark.parametrize("group_by", [*FILTERS, "day", "hour", "metadata.plan", "metadata.task_id", "metadata.\"'"])
def test_every_group_opens_just_its_runs(server, shop, group_by):
    groups = ask(server, "stats", group_by=group_by, agent="shop")["groups"]
    assert sum(group["runs"] for group in groups) == (90 if group_by == "tool" else 60)
    for group in groups[:3]:
        assert len(listed(server, **{"agent": "shop"} | group["filter"])) == group["runs"]
    assert len(listed(server, **{"agent": "shop", "passed": False} | groups[0]["filter"])) == groups[0]["failures"]


def test_a_tools_own_calls_and_a_small_cohort(server, shop):
    _, pay = ask(server, "stats", group_by="tool", agent="shop")["groups"]
    assert (pay["calls"]["calls"], pay["calls"]["errors"], pay["calls"]["latency_ms"]["p50"]) == (30, 2, 5)
    look = ask(server, "stats", group_by="tool", agent="shop", tool="pay")["groups"][0]
    assert look["key"] == "look" and len(listed(server, **{"agent": "shop", "tool": "pay"} | look["filter"])) == 30
    page = ask(server, "stats", group_by="user", agent="shop", limit=8)
    assert {(group["too_small"], group["gap"]["verdict"]) for group in page["groups"]} == {(True, "too small")}
    assert len(ask(server, "stats", group_by="user", agent="shop", cursor=page["next_cursor"])["groups"]) == 2
    assert {"name": "metadata.plan", "runs": 40, "values": 1} in ask(server, "stats/dimensions")["dimensions"]


def test_calls_and_results_pair_up_within_each_run(server):
    call, result, failed = {"type": "tool_call", "name": "t"}, {"type": "tool_result", "name": "t"}, {"error": "no"}
    for steps in ([call, result | failed], [call | failed], [result], [call | failed, result | failed]):
        server.record(steps, agent="paired")
    (group,) = ask(server, "stats", group_by="tool", agent="paired")["groups"]
    assert (group["calls"]["calls"], group["calls"]["errors"]) == (group["tool_calls"], group["tool_errors"]) == (4, 3)


def test_history_has_a_series_for_each_group(server, shop):
    history = ask(server, "stats/history", group_by="version", agent="shop")
    assert (history["period_seconds"], [series["key"] for series in history["series"]]) == (3600, ["v1", "v2"])
    (point,) = history["series"][1]["points"]
    assert listed(server, **point["filter"]) == set(shop[30:])


def test_no_runs_give_no_groups_and_no_zeros(server):
    stats = ask(server, "stats", agent="nobody")
    assert (stats["groups"], stats["total"]["success_rate"], stats["total"]["cost_usd"]) == ([], None, None)
    assert ask(server, "stats/history", agent="nobody")["series"] == ask(server, "patterns", agent="nobody")["patterns"]
    assert "prompt_version" in detail(server.send("GET", "/api/stats?group_by=colour"), 400)


def test_two_prompts_side_by_side(server, shop):
    comparison = ask(server, "stats/compare", group_by="prompt_version", agent="shop")
    assert [comparison[side]["text"] for side in ("a_prompt", "b_prompt")] == ["Be brief.", "Be brief. Be bold."]
    found = {each["figure"]: each for each in comparison["differences"]}
    assert [found[name]["verdict"] for name in ("success_rate", "tokens_per_run", "duration_ms")] == [
        "lower",
        "higher",
        "no evidence",
    ]
    assert found["tokens_per_run"]["interval"] == pytest.approx([195.45, 204.55], abs=0.01)
    assert "v9" in detail(server.send("GET", "/api/stats/compare?group_by=version&a=v1&b=v9"), 404)


def test_equal_costs_do_not_differ_by_rounding(server):
    send(server, [run(agent="same", version="ab"[n > 22], tokens=(123, 17)) for n in range(64)])
    differences = ask(server, "stats/compare", group_by="version", agent="same")["differences"]
    assert {each["verdict"] for each in differences} == {"no evidence"}


def test_an_empty_tag_opens_just_its_runs(server):
    blank, _ = server.record([], agent="tagged", tags=[""]), server.record([], agent="tagged", tags=["x"])
    group = ask(server, "stats", group_by="tag", agent="tagged")["groups"][0]
    assert (group["key"], listed(server, agent="tagged", **group["filter"])) == ("", {blank})


def test_two_batches_are_paired_by_task(server):
    nights = {"mon": {"a": "P", "b": "F", "c": "PF", "d": "P", "e": "F", "f": "P"}, "tue": {"a": "F", "b": "P"}}
    nights["tue"] |= {"c": "PP", "d": "P", "e": "F", "g": "P", None: "P"}
    runs = [
        run(outcome={"P": "success", "F": "failure"}[mark], agent="nightly", night=night, case_id=task, at=at)
        for at, (night, tasks) in enumerate(nights.items())
        for task, marks in tasks.items()
        for mark in marks
    ]
    run_ids = send(server, runs)
    batches = ask(server, "batches", group_by="metadata.night", agent="nightly")
    changes = ["regressed", "fixed", "flaky", "failing", "passing", "only_a", "only_b"]
    assert [(task["key"], task["change"]) for task in batches["tasks"]] == list(zip("abcedfg", changes, strict=True))
    regressed, fixed, *_ = batches["tasks"]
    assert (regressed["diff"], fixed["diff"]) == ([run_ids[0], run_ids[7]], [run_ids[8], run_ids[1]])
    assert (batches["task_key"], batches["runs_without_task"], batches["p_value"]) == ("case_id", 1, pytest.approx(1))
    assert "night" in detail(server.send("GET", "/api/batches?group_by=metadata.night&task_key=nightly"), 404)


def test_batches_with_no_task_in_common_say_so(server):
    send(server, [run(agent="apart", night=n, task_id=n) for n in range(2)])
    assert "no task in common" in ask(server, "batches", group_by="metadata.night", agent="apart")["summary"]


def test_a_batch_that_is_worse_is_said_to_be(server, shop):
    batches = ask(server, "batches", group_by="day", agent="shop", change="regressed", limit=5)
    assert (batches["counts"]["regressed"], len(batches["tasks"]), batches["next_cursor"]) == (18, 5, "5")
    assert "second batch is worse" in batches["summary"]


def test_scores_come_from_evaluations_and_from_people(server):
    def evaluation(value, **more):
        name = "gen_ai.evaluation.score." + ("label" if isinstance(value, str) else "value")
        return {"gen_ai.evaluation.name": "helpful", name: value} | more

    def logged(*records):
        server.post("/v1/logs", {"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]})

    event = "gen_ai.evaluation.result"
    answering = [*run(agent="rated"), span(9, chat() | {"gen_ai.response.id": "resp-1"}, parent=1)]
    flattened = {"evaluations.0.evaluation.name": "helpful", "evaluations.0.evaluation.score": 4.0}
    runs = [run(agent="rated", events=[(event, evaluation("pass"))]), run(agent="rated"), answering]
    runs += [run(agent="rated", **flattened), run(agent="rated", session="talk", **{"agent_debugger.confidence": 0.5})]
    on_span, by_log, *_ = send(server, runs)
    logged(log(2, event, attributes=evaluation(2.0)) | {"traceId": by_log})
    logged(log(0, event, attributes=evaluation(3.0, **{"gen_ai.response.id": "resp-1"})))
    server.post("/api/annotations", {"session_id": "talk", "name": "helpful", "value": 5})
    server.post("/api/annotations", {"run_id": on_span, "value": 1e300})

    def helpful():
        server.get("/api/check")
        return ask(server, "stats", agent="rated")["total"]["scores"]["helpful"]

    assert (helpful()["runs"], helpful()["mean"]) == (5, 3)
    assert ask(server, "stats", agent="rated")["total"]["confidence"] == {"runs": 1, "mean": 0.5, "deviation": None}
    server.call("DELETE", f"/api/runs/{on_span}")
    server.post("/api/reindex", {})
    assert (helpful()["runs"], helpful()["mean"]) == (4, 3.5)
    judge = new_run_id()
    logged(log(1, event, attributes=evaluation(11.0, **{"gen_ai.response.id": "resp-1"})) | {"traceId": judge})
    assert helpful()["mean"] == 4.5


def test_forks_are_left_out_unless_asked_for(server):
    (run_id,) = send(server, [run(agent="forked")])
    model = ScriptedModel()
    server.call("PATCH", "/api/settings", {"model_url": model.url})
    fork = server.post(f"/api/steps/{server.steps(run_id, 'llm_call')[0]['id']}/fork", {"samples": 2})
    eventually(lambda: server.get(f"/api/forks/{fork['fork_id']}")["status"] == "done")
    model.close()
    server.get("/api/check")
    options = ({}, {"include_forks": True}, {"forked_from": run_id})
    assert [ask(server, "stats", agent="forked", **each)["total"]["runs"] for each in options] == [1, 3, 2]
    (group,) = ask(server, "stats", agent="forked", group_by="agent")["groups"]
    assert listed(server, **group["filter"]) == {run_id}
    by_fork = ask(server, "stats", agent="forked", group_by="fork_id")["groups"]
    assert [(each["key"], each["runs"]) for each in by_fork] == [(fork["fork_id"], 2), (None, 1)]
