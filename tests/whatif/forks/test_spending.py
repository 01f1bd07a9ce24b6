"""Caps, retries, cancelling and restarts."""

import threading
import time
from email.utils import formatdate

import pytest

from agent_debugger.model.errors import Invalid
from agent_debugger.whatif.asking import retry_after_seconds
from agent_debugger.whatif.forks.views import comparison_of
from tests.scripted_model import ScriptedModel, completion
from tests.server import eventually
from tests.whatif.forks.forking import EXACTLY, codes, refunds, scripted_run


def answer_in_turn(model, *answers):
    """Each is a status and headers. After them, the model works."""
    waiting, times = list(answers), []

    def answer(handler):
        times.append(time.monotonic())
        status, headers = waiting.pop(0) if waiting else (200, {})
        handler.reply(status, completion("Done.") if status == 200 else {"error": {"message": "No."}}, headers)

    model.script = lambda _: answer
    return times


@pytest.fixture
def gate(model):
    """The model answers only once this is set."""
    opened = threading.Event()
    model.answer_by(lambda request: opened.wait(30) and refunds(request))
    yield opened
    opened.set()


def test_an_estimate_sends_nothing(forker, model):
    step = forker.refund_decision()
    later = forker.debugger.steps(step.run_id, "llm_call")[1:]
    estimate = forker.plan(step, samples=5, control=True, max_steps=9).estimate
    assert (estimate.samples, estimate.model_calls, estimate.max_model_calls) == (10, 20, 90)
    assert estimate.cost_usd == pytest.approx(10 * sum(call.cost_usd for call in later))
    assert forker.plan(step, {"system": "word " * 4000}).estimate.input_tokens > 9000
    assert model.requests == []


def test_the_cap_on_cost_holds_for_all_samples_together(forker, model):
    cap = 0.001
    fork = forker.fork(forker.refund_decision(), samples=30, max_cost_usd=cap, concurrency=2)
    assert (fork.status, "max_cost_usd" in fork.reason, "over_cap" in codes(fork)) == ("failed", True, True)
    assert fork.progress.spent_usd == pytest.approx(len(model.requests) * 0.00021)
    assert cap / 2 < fork.progress.spent_usd <= cap
    assert all(sample.is_over for sample in fork.samples) and len(fork.run_ids) < 10


def test_calls_without_usage_count_at_an_estimate(forker, model):
    model.answer_by(lambda _: completion("Done."))
    fork = forker.fork(forker.refund_decision())
    assert fork.progress.spent_is_estimated and fork.progress.spent_usd > 0
    (arm,) = comparison_of(forker.debugger.recordings, fork).arms
    assert (arm.cost_usd, arm.total_tokens, arm.llm_calls) == (None, None, 2)


def test_a_cap_that_cannot_be_kept_is_refused(forker):
    step = forker.refund_decision()
    with pytest.raises(Invalid, match="price for home-made"):
        forker.plan(step, {"model": "home-made"}, max_cost_usd=1)
    fork = forker.fork(step, {"model": "home-made"})
    assert (fork.estimate.cost_usd, fork.progress.spent_usd, codes(fork)) == (None, None, ["no_price"])


def test_concurrency_is_capped_and_cancel_ends_it_at_once(forker, model, gate):
    fork = forker.start(forker.refund_decision(), samples=10, concurrency=3)
    eventually(lambda: len(model.requests) == 3)
    running = forker.forks.get(fork.id)
    assert [sample.status for sample in running.samples] == ["running"] * 3 + ["queued"] * 7
    cancelled = forker.forks.cancel(fork.id)
    assert (cancelled.status, cancelled.progress.finished, len(model.requests)) == ("cancelled", 10, 3)
    assert {forker.debugger.run(run_id).status for run_id in cancelled.run_ids} == {"incomplete"}


def test_another_url_stops_a_running_fork(forker, model, gate):
    fork = forker.start(forker.refund_decision(), samples=3, concurrency=1)
    eventually(lambda: model.requests)
    forker.backend.change_settings({"model_name": "other"})
    assert forker.forks.get(fork.id).status == "running"
    forker.backend.change_settings({"model_url": None})
    assert "URL" in forker.forks.get(fork.id).reason and len(model.requests) == 1


def test_a_fork_that_waits_can_be_cancelled(forker):
    fork = forker.forks.cancel(forker.fork(forker.refund_decision(), EXACTLY).id)
    assert (fork.status, fork.pending, forker.debugger.run(fork.run_ids[0]).status) == ("cancelled", [], "incomplete")


def test_a_retry_waits_as_long_as_the_provider_asks(forker, model):
    times = answer_in_turn(model, (429, {"Retry-After": "0.6"}), (503, {"Retry-After": "0"}))
    fork = forker.fork(forker.refund_decision())
    assert (fork.status, len(times)) == ("done", 3) and times[1] - times[0] >= 0.6


def test_retry_after_in_each_form():
    assert retry_after_seconds(formatdate(time.time() + 100, usegmt=True)) == pytest.approx(100, abs=20)
    assert [retry_after_seconds(each) for each in ("2", formatdate(0), "soon", "nan", "-1", None)] == [
        2,
        0,
        *[None] * 4,
    ]


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([(401, {})], "refused the key"),
        ([(404, {})], "name another in `model`"),
        ([(429, {"Retry-After": "86400"})], "pause of over"),
        ([(500, {"Retry-After": "0"})] * 5, "answered 500"),
    ],
)
def test_a_failure_that_would_meet_every_sample_stops_them_all(forker, model, answers, cause):
    times = answer_in_turn(model, *answers)
    fork = forker.fork(forker.refund_decision(), samples=20, concurrency=1)
    assert (fork.status, len(times)) == ("failed", len(answers)) and cause in fork.reason
    assert forker.debugger.run(fork.run_ids[0]).error == fork.reason


def test_a_bad_request_fails_only_its_sample(forker, model):
    answer_in_turn(model, (400, {}))
    fork = forker.fork(forker.refund_decision(), samples=3, concurrency=1)
    assert [sample.status for sample in fork.samples] == ["failed", "done", "done"]
    assert (fork.status, codes(fork)) == ("done", ["failed"])


def test_the_newer_name_of_the_token_limit_is_used_when_asked_for(forker, model):
    def answer(handler):
        refusal = {"error": {"message": "Use 'max_completion_tokens' instead."}}
        handler.reply(*((400, refusal) if "max_tokens" in handler.body else (200, completion("Done."))))

    model.script = lambda _: answer
    run_id = scripted_run(forker.debugger, "Done.", **{"gen_ai.request.max_tokens": 64})
    assert forker.fork(forker.call(run_id, 0)).status == "done"
    assert model.requests[-1]["body"]["max_completion_tokens"] == 64


def test_a_call_that_times_out_is_tried_once_more_and_counted(forker, gate):
    fork = forker.fork(forker.refund_decision(), timeout_seconds=0.05)
    assert fork.status == "failed" and "within 0.05 seconds" in fork.reason
    assert fork.progress.spent_is_estimated


def test_the_key_does_not_follow_a_redirect(forker, model):
    elsewhere = ScriptedModel()
    model.answer_with(307, {}, {"Location": elsewhere.url + "/chat/completions"})
    fork = forker.fork(forker.refund_decision())
    elsewhere.close()
    assert "redirect" in fork.reason and elsewhere.requests == []
    assert model.requests[0]["authorization"] == "Bearer sk-a-key-of-some-length"


def test_a_restart_cuts_off_a_running_fork_and_spares_one_that_waits(new_server, model):
    server = new_server(MODEL_URL=model.url).start()
    step_id = server.steps(server.send_case("otel-openai/fail"), "llm_call")[1]["id"]

    def start(**body):
        return "/api/forks/" + server.post(f"/api/steps/{step_id}/fork", body)["fork_id"]

    edits = b'{"system": "exactly", "temperature": 0.50, "tool_results": {"lookup_order": [2.50]}}'
    started = server.post(f"/api/steps/{step_id}/fork", b'{"max_cost_usd": 1.00, "edits": %s}' % edits)
    waiting = f"/api/forks/{started['fork_id']}"
    eventually(lambda: server.get(waiting)["status"] == "needs_tool_result")
    for end in (server.kill, server.stop):
        model.requests.clear()
        model.answer_by(lambda request: refunds(request) if len(model.requests) < 4 else model.closing.wait(30))
        running = start(samples=3, concurrency=1)
        eventually(lambda: len(model.requests) == 4)
        end()
        fork = server.start().get(running)
        assert fork["status"] == "failed" and "restart" in fork["reason"]
        assert [sample["status"] for sample in fork["samples"]] == ["done", "cancelled", "cancelled"]
        cut_off = server.run(fork["run_ids"][1])
        assert cut_off["status"] == "incomplete" and "restart" in cut_off["warnings"][0]["message"]

    model.answer_by(refunds)
    server.post(f"{waiting}/tool-results", b'{"result": {"paid": 59.90}}')
    eventually(lambda: server.get(waiting)["status"] == "done")
    assert [each["content"] for each in model.requests[-1]["body"]["messages"][3::2]] == ["[2.50]", '{"paid":59.90}']
    assert b"[2.50]" in server.send("GET", waiting).content and server.get(waiting)["options"] == {"max_cost_usd": 1}
    assert [fork["status"] for fork in server.get(f"/api/runs/{fork['run_id']}/forks")["forks"]][1:] == [
        "failed",
        "done",
    ]
    assert "Traceback" not in server.log.read_text()


def test_under_a_given_cap_one_sample_shows_the_cost_before_the_others_start(forker, model):
    model.answer_by(lambda _: completion("Done.") | {"usage": {"prompt_tokens": 10**6, "completion_tokens": 10**6}})
    fork = forker.fork(forker.refund_decision(), samples=8, max_cost_usd=1)
    assert (fork.status, len(model.requests), fork.progress.spent_usd) == ("failed", 1, pytest.approx(0.75))
