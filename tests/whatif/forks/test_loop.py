"""How a sample goes on, and the run that it leaves."""

import pytest

from agent_debugger.debug.nearest import nearest_passing
from agent_debugger.model.errors import Conflict, Invalid, NotFound
from agent_debugger.model.runs import RunFilter
from agent_debugger.whatif.forks.views import comparison_of
from tests.scripted_model import ScriptedModel, calling, completion
from tests.traces import agent, answers, asks, chat, says, span
from tests.whatif.forks.forking import EXACTLY, RIGHT_AMOUNT, codes, scripted_run


def in_turn(model, *replies):
    waiting = list(replies)
    model.answer_by(lambda _: waiting.pop(0))


def last_contents(model, count=1):
    return [message["content"] for message in model.requests[-1]["body"]["messages"][-count:]]


def test_an_unedited_fork_is_its_parent_again(forker, debugger):
    step = forker.refund_decision()
    fork = forker.fork(step)
    run, parent = debugger.run(fork.run_ids[0]), debugger.run(step.run_id)
    assert (run.forked_from, run.forked_at, run.fork_id) == (parent.id, step.id, fork.id)
    assert (run.status, run.agent, run.user_id, run.session_id) == ("completed", parent.agent, parent.user_id, None)
    assert forker.origins(run.id) == [
        ("model", "recorded"),
        ("lookup_order", "recorded"),
        ("model", "live"),
        ("issue_refund", "recorded"),
        ("model", "live"),
    ]
    assert debugger.diff(parent.id, run.id).identical
    first, *live = debugger.steps(run.id, "llm_call")
    assert first.cost_usd == forker.call(parent.id, 0).cost_usd
    assert fork.progress.spent_usd == pytest.approx(sum(step.cost_usd for step in live))
    assert [message.change for message in debugger.context(live[0]).messages] == ["kept", "kept", "new", "new"]


def test_the_diff_shows_an_edited_setting_and_not_a_gap_that_was_filled(forker, debugger, model):
    run_id = scripted_run(debugger, [("get", {}, "one")], "Done.", **{"gen_ai.request.temperature": 1})
    model.answer_by(lambda _: completion("Done."))
    fork = forker.fork(forker.call(run_id, 1), {"temperature": 0})
    assert "tools_guessed" in codes(fork)
    assert [change.path for change in debugger.diff(run_id, fork.run_ids[0]).first_divergence.changes] == [
        "temperature"
    ]


def test_forks_are_found_by_filters_and_are_not_taken_for_real_runs(forker, debugger):
    step = forker.refund_decision()
    fork, runs = forker.fork(step), debugger.store.runs
    debugger.settle()
    assert runs.ids(RunFilter(fork_id=fork.id)) == fork.run_ids
    assert fork.run_ids[0] in runs.ids(RunFilter(forked_from=step.run_id, forks=True))
    assert fork.run_ids[0] not in runs.ids(RunFilter(forks=False))
    assert nearest_passing(runs, debugger.run(step.run_id)).run is None
    assert {hit.run_id for hit in debugger.search("torn")} == {step.run_id}


def test_an_unknown_call_waits_for_a_result_and_none_is_invented(forker, debugger, model):
    step = forker.refund_decision()
    fork = forker.fork(step, EXACTLY, check=RIGHT_AMOUNT | {"no_error": True})
    (pending,) = fork.pending
    assert (fork.status, pending.name, pending.arguments["amount"]) == ("needs_tool_result", "issue_refund", 59.9)
    assert (debugger.run(fork.run_ids[0]).status, len(model.requests)) == ("paused", 1)
    with pytest.raises(Invalid, match=pending.id):
        forker.supply(fork, id="another", result=1)

    fork = forker.supply(fork, result={"refunded": True})
    assert (fork.status, fork.pending, fork.recording_passed) == ("done", [], False)
    assert last_contents(model) == ['{"refunded":true}']
    assert forker.origins(fork.run_ids[0])[-2:] == [("issue_refund", "supplied"), ("model", "live")]
    (arm,) = comparison_of(debugger.recordings, fork).arms
    assert (arm.label, arm.successes, arm.llm_calls, arm.runs[0].warnings) == ("system prompt edited", 1, 3, [])
    divergence = debugger.diff(step.run_id, fork.run_ids[0]).first_divergence
    assert "had a different system prompt" in divergence.summary
    assert (divergence.changes[0].a[:11], divergence.changes[0].b) == ("You are the", EXACTLY["system"])
    with pytest.raises(Conflict, match="done"):
        forker.supply(fork, result=1)


def test_one_result_serves_every_sample_that_asked(forker):
    fork = forker.fork(forker.refund_decision(), EXACTLY, samples=3, check={"no_error": True})
    assert len(fork.pending[0].run_ids) == 3
    fork = forker.supply(fork, error="card expired")
    assert [(sample.ending, sample.passed) for sample in fork.samples] == [("answered", False)] * 3


def test_parallel_calls_are_answered_one_by_one(forker, model):
    step = forker.call(scripted_run(forker.debugger, [("get", {"n": 1}, "one")], "Done."), 0)
    in_turn(model, calling(("get", {"n": 2}), ("get", {"n": 1.0}), ("get", {"n": 3})), completion("All."))
    fork = forker.fork(step)
    fork = forker.supply(fork, id=fork.pending[1].id, result="three")
    assert (fork.status, len(fork.pending)) == ("needs_tool_result", 1)
    assert forker.supply(fork, result="two").status == "done"
    assert last_contents(model, 3) == ["two", "one", "three"]


def test_a_repeated_call_gets_its_results_in_turn(forker, model):
    turns = [[("get", {}, result)] for result in ("old", OSError("busy"), "new")]
    step = forker.call(scripted_run(forker.debugger, *turns, "Done."), 1)
    model.answer_by(lambda _: calling(("get", {})))
    fork = forker.fork(step, max_steps=4)
    assert last_contents(model, 7)[::2] == ["old", "Failed: busy", "new", "new"]
    run = forker.debugger.run(fork.run_ids[0])
    assert (fork.status, codes(fork)[-1], run.status, run.error_count) == ("done", "step_limit", "incomplete", 1)
    assert run.id in forker.debugger.store.runs.ids(RunFilter(status="incomplete"))


def test_results_may_come_from_another_run(forker):
    passing = forker.debugger.send_case("otel-openai/pass")["trace_ids"][0]
    fork = forker.fork(forker.refund_decision(), EXACTLY, results_from=[passing])
    refund = forker.debugger.full(forker.debugger.steps(fork.run_ids[0], "tool_call")[-1])
    assert (fork.status, refund.origin, refund.error) == ("done", "recorded", None)
    assert refund.metadata["recorded_step_id"].startswith(passing)


def test_an_edited_result_is_marked_as_supplied(forker, model):
    step = forker.refund_decision()
    lookup, refund = forker.debugger.steps(step.run_id, "tool_call")
    fork = forker.fork(step, {"tool_results": {lookup.id: {"total": 599}, refund.id: "paid"}})
    assert [origin for _, origin in forker.origins(fork.run_ids[0])][1::2] == ["supplied", "supplied"]
    assert last_contents(model, 3)[::2] == ['{"total":599}', "paid"]
    assert forker.debugger.diff(step.run_id, fork.run_ids[0]).first_divergence.a_step_id == lookup.id


def test_a_tool_is_forced_for_one_call_only(forker, model):
    fork = forker.fork(forker.refund_decision(), {"force_tool": "lookup_order"})
    choices = [request["body"].get("tool_choice") for request in model.requests]
    assert choices == [{"type": "function", "function": {"name": "lookup_order"}}, None]
    assert codes(fork) == ["not_forced"]


def test_a_declared_alternative_is_taken(forker, model):
    alternatives = [{"tool": "get", "arguments": {"n": 1}}, "ask the user first"]
    run_id = scripted_run(
        forker.debugger, [("get", {"n": 1}, "one")], "Done.", **{"agent_debugger.alternatives": alternatives}
    )
    model.answer_by(lambda _: completion("Fine."))
    fork = forker.fork(forker.call(run_id, 1), {"alternative": 0})
    assert forker.origins(fork.run_ids[0])[2:] == [("model", "supplied"), ("get", "recorded"), ("model", "live")]
    fork = forker.fork(forker.call(run_id, 1), {"alternative": 1})
    assert "ask the user first" in last_contents(model)[0] and "alternative_asked_for" in codes(fork)


def test_the_user_goes_on_only_after_the_answer_that_they_replied_to(forker, model):
    step = forker.call(scripted_run(forker.debugger, "Which one?", ("user", "The red."), "Done."), 0)
    for first, options, requests in (("Which  one?", {}, 2), ("What?", {}, 1), ("What?", {"replay_user": True}, 2)):
        model.requests.clear()
        in_turn(model, completion(first), completion("Fine."))
        forker.fork(step, {"system": "Be kind."}, **options)
        assert len(model.requests) == requests
        assert last_contents(model, 4) == ["Be kind.", "Go.", first, "The red."][: 2 * requests]


def test_the_agents_own_trimming_and_handoff_are_repeated_with_the_edit(forker, model):
    first, second = asks(("a", "get", {})), asks(("b", "hand_over", {}))
    got, handed = answers("a", "one"), answers("b", "ok")
    run_id = forker.debugger.send(
        span(1, chat([says("system", "It is 9:00."), says("user", "Go.")], first)),
        span(2, chat([says("system", "It is 9:01."), first, got], second)),
        span(3, agent("billing"), lasts=2),
        span(
            4, chat([says("system", "You bill."), first, got, second, handed], says("assistant", "Billed.")), parent=3
        ),
    )
    in_turn(model, calling(("get", {})), calling(("hand_over", {})), completion("Done."))
    fork = forker.fork(forker.call(run_id, 0), {"system": "Edited."})
    sent = [[message["content"] for message in request["body"]["messages"]] for request in model.requests]
    assert sent == [["Edited.", "Go."], ["Edited.", None, "one"], ["You bill.", None, "one", None, "ok"]]
    assert "agent_edits_context" in codes(fork)


def test_a_sub_agent_behind_a_recorded_call_comes_with_it(forker, model):
    run_id = forker.debugger.send_case("pydantic-ai-multi/pass")["trace_ids"][0]
    ask = forker.debugger.full(forker.debugger.steps(run_id, "tool_call")[0])
    in_turn(model, calling((ask.name, ask.input)), completion(forker.debugger.run(run_id).output))
    fork = forker.fork(forker.call(run_id, 0))
    assert forker.debugger.diff(run_id, fork.run_ids[0]).identical
    assert "ends_early" in codes(forker.plan(forker.call(run_id, 1)))


def test_a_tool_that_carries_the_answer_ends_the_sample(forker, model):
    step = forker.call(scripted_run(forker.debugger, [("final_result", {"total": 1}, None)]), 0)
    in_turn(model, calling(("final_result", {"total": 2})))
    fork = forker.fork(step, check={"text_present": '"total":2'})
    assert (fork.status, fork.samples[0].passed) == ("done", True)


def test_a_native_run_with_separate_results(forker, model):
    given = {"messages": [{"role": "user", "content": "Go."}]}
    run_id = forker.debugger.record(
        {"type": "event", "name": "start", "step_id": "s", "state": {"n": 1}},
        {"type": "llm_call", "name": "m", "input": given, "output": "I will look.", "caused_by": ["s"]},
        {"type": "tool_call", "name": "get", "input": {"n": 1}},
        {"type": "tool_result", "name": "get", "output": "one"},
    )
    in_turn(model, calling(("get", {"n": 1})), completion("One."))
    fork = forker.fork(forker.call(run_id, 0))
    assert last_contents(model) == ["one"]
    assert [step.type for step in forker.debugger.steps(fork.run_ids[0])][:4] == [
        step.type for step in forker.debugger.steps(run_id)
    ]


def test_a_long_runs_copy_grows_with_its_length_and_can_be_forked_again(forker, debugger, model):
    run_id = scripted_run(debugger, *([("get", {"n": n}, f"{n} " * 200)] for n in range(40)), "Done.")
    model.answer_by(lambda _: completion("Done."))
    (copy,) = forker.fork(forker.call(run_id, -1)).run_ids
    sizes = [step.size_bytes for step in debugger.steps(copy, "llm_call")]
    assert sizes[-2] < 2 * sizes[1] and debugger.diff(run_id, copy).identical
    assert forker.request(forker.call(copy, 30)) == forker.request(forker.call(run_id, 30))


@pytest.fixture
def webhook(debugger):
    hook = ScriptedModel()
    debugger.backend.change_settings({"tool_webhook_url": hook.url, "tool_webhook_key": "hook-key"})
    yield hook
    hook.close()


def test_the_webhook_runs_what_no_recording_answers(forker, model, webhook):
    webhook.answer_with(200, {"result": {"refunded": 59.9}})
    step = forker.refund_decision()
    fork = forker.fork(step, EXACTLY)
    (asked,) = webhook.requests
    assert (asked["authorization"], asked["body"]["arguments"]["amount"]) == ("Bearer hook-key", 59.9)
    assert (forker.origins(fork.run_ids[0])[-2], last_contents(model)) == (
        ("issue_refund", "live"),
        ['{"refunded":59.9}'],
    )
    assert forker.fork(step).status == "done"
    assert forker.fork(step, EXACTLY, webhook=False).status == "needs_tool_result"
    assert len(webhook.requests) == 1


@pytest.mark.parametrize(
    ("status", "body", "cause"), [(307, {}, "307"), (200, b"<p>", "not JSON"), (200, {}, "neither")]
)
def test_a_webhook_without_a_result_leaves_it_to_the_user(forker, webhook, status, body, cause):
    webhook.answer_with(status, body, {"Location": webhook.url})
    fork = forker.fork(forker.refund_decision(), EXACTLY)
    assert cause in fork.pending[0].reason
    assert forker.supply(fork, result="ok").status == "done" and len(webhook.requests) == 1


def test_another_webhook_does_not_get_the_key(debugger, webhook):
    debugger.backend.change_settings({"tool_webhook_url": webhook.url + "/other"})
    assert debugger.backend.preferences.tool_webhook().key is None


def test_forks_go_with_their_run(forker, debugger):
    run_id = scripted_run(debugger, [("lookup_order", {"order_id": "A-1042"}, "found")], "Done.")
    waiting = forker.fork(forker.call(run_id, 0), samples=2)
    nested = forker.fork(forker.call(waiting.run_ids[0], 1))
    debugger.backend.delete_run(waiting.run_ids[1])
    left = forker.forks.get(waiting.id)
    assert (left.status, left.run_ids) == ("cancelled", waiting.run_ids[:1])

    debugger.backend.delete_run(run_id)
    assert debugger.store.journal.span_counts(waiting.run_ids + nested.run_ids) == {}
    for fork in (waiting, nested):
        with pytest.raises(NotFound):
            forker.forks.get(fork.id)
