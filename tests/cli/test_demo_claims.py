"""The demo's claim-checking team shows off every way of understanding a run."""

import pytest

from agent_debugger.cli.demo import leave_review, send_claim_checks
from bench.server import free_ports


@pytest.fixture(scope="module")
def arms(server):
    return send_claim_checks(server.url, None)


def of_session(server, arm, suffix=""):
    return server.get(f"/api/sessions/{arm.session_id}{suffix}")


def right_figure(server, step_id):
    values = server.get(f"/api/steps/{step_id}/lineage")["values"]
    return next(value for value in values if value["path"] == "right_figure")


def test_each_arm_is_a_session_of_two_whole_runs(server, arms):
    assert [arm.passed for arm in arms] == [True, False]
    for arm, outcome in zip(arms, ["success", "failure"], strict=True):
        session = of_session(server, arm)
        assert session["run_ids"] == [arm.check_run_id, arm.publish_run_id]
        assert (session["user_id"], session["outcome"]) == ("demo-news-desk", outcome)
        for run in map(server.run, session["run_ids"]):
            assert (run["warnings"], run["metadata"]["model"]) == ([], "scripted")


def test_the_arms_differ_in_the_judges_prompt_alone(server, arms):
    careful, decisive = (of_session(server, arm, "/overview") for arm in arms)
    assert decisive["agents"] == ["scripted-claim-checker", "extractor", "matcher", "judge"]
    assert (decisive["purpose_declared"], decisive["command"]) == (True, "agent-debugger demo")
    assert "decisive" in decisive["scenario"]
    prompts = zip(careful["prompts"], decisive["prompts"], strict=True)
    assert [one["agents"] for one, other in prompts if one["text"] != other["text"]] == [["judge"]]
    diff = server.get(f"/api/diff?a={arms[0].check_run_id}&b={arms[1].check_run_id}")
    assert "system prompt" in diff["first_divergence"]["summary"]


def test_only_the_decisive_judge_invents_an_argument(server, arms):
    def invented(arm):
        calls = server.steps(arm.check_run_id, "tool_call")
        values = [value for step in calls for value in server.get(f"/api/steps/{step['id']}/lineage")["values"]]
        return [value["value"] for value in values if value["verdict"] == "invented"]

    assert [invented(arm) for arm in arms] == [[], ["€3.85 million"]]
    assert right_figure(server, arms[1].ruling_step_id)["verdict"] == "invented"
    doubt = min(of_session(server, arms[1], "/decisions")["decisions"], key=lambda each: each["confidence"] or 1)
    assert "I must reach a verdict" in doubt["reasoning"]
    assert doubt["alternatives"][0]["label"] == "Rule it unverified"


def test_entities_go_through_every_action_and_lead_back_to_their_sources(server, arms):
    graph = of_session(server, arms[1], "/entities")
    actions = {event["action"] for event in graph["events"]}
    assert actions == {"proposed", "matched", "linked", "judged", "read", "deleted"}
    histories = [of_session(server, arms[1], f"/entity?id={id}") for id in ("claim-3", "correction-2", "correction-3")]
    assert [each["source"] and each["source"]["kind"] for each in histories] == ["user_message", "document", None]


def test_state_memory_and_causes_carry_over_to_the_second_run(server, arms):
    careful, decisive = arms
    state = of_session(server, careful, "/state")
    claims = {"claim-1": "supported", "claim-2": "corrected", "claim-3": "unverified"}
    assert state["state"] == {"stage": "done", "claims": claims}
    assert [record["id"] for record in state["memory"]] == list(claims)

    def first_cause(step):
        cause = server.get(f"/api/steps/{step['id']}/causes")["caused_by"][0]
        return cause["relation"], cause["step_id"]

    relation, linked = first_cause(server.steps(decisive.publish_run_id, "llm_call")[0])
    assert (relation, linked[:32]) == ("link", decisive.check_run_id)
    assert first_cause(server.steps(decisive.publish_run_id, "tool_call")[-1]) == ("declared", decisive.ruling_step_id)


def test_the_review_is_left_once_for_each_time_that_the_demo_runs(server, arms):
    again = send_claim_checks(server.url, None)
    assert leave_review(server.url, None, *arms) and leave_review(server.url, None, *again)
    assert of_session(server, arms[1])["run_ids"] == [arms[1].check_run_id, arms[1].publish_run_id]
    for _, decisive in (arms, again):
        left = server.get(f"/api/annotations?session_id={decisive.session_id}")["annotations"]
        assert [each["kind"] for each in left] == ["bookmark", "comment", "comment", "score"]
        assert {each["author"] for each in left} == {"demo"}
        assert (left[0]["step_id"], left[2]["reply_to"]) == (decisive.ruling_step_id, left[1]["id"])


def test_a_review_that_is_refused_or_not_heard_raises_nothing(server, arms):
    assert not leave_review(f"{server.url}/api/no-such-place", None, *arms)
    assert not leave_review(f"http://127.0.0.1:{free_ports(1)[0]}", None, *arms)
