"""Forks, blame and the stand-in, on both clients."""

import json
import threading

import httpx
import pytest

from agent_debugger_exporter import ApiError, Client
from tests.scripted_model import ScriptedModel, calling, completion
from tests.server import Server, eventually

QUESTION = {"role": "user", "content": "Refund?"}


@pytest.fixture(scope="module")
def model():
    scripted = ScriptedModel()
    yield scripted
    scripted.close()


@pytest.fixture(scope="module")
def server(tmp_path_factory, model):
    shared = Server(tmp_path_factory.mktemp("server"), MODEL_URL=model.url)
    try:
        yield shared.start()
    finally:
        shared.kill()


@pytest.fixture
def client(connect, server, model):
    model.answer_by(lambda request: completion("Yes." if "kind" in str(request) else "No."))
    return connect(server.url)


def record(server, system="Be firm.", answer="No."):
    """The ids of the run and of its model call."""
    request = {"model": "gpt-4o", "messages": [{"role": "system", "content": system}, QUESTION]}
    run_id = server.record([{"type": "llm_call", "name": "gpt-4o", "input": request, "output": completion(answer)}])
    return run_id, server.steps(run_id)[0]["id"]


def test_a_fork_is_estimated_started_awaited_compared_and_deleted(client, server):
    run_id, step_id = record(server)
    options = {"edits": {"system": "Be kind."}, "samples": 2, "control": True, "check": {"text_present": "yes"}}
    assert len(client.fork_draft(step_id)["messages"]) == 2
    assert client.estimate_fork(step_id, **options)["estimate"]["samples"] == 4
    fork = client.wait_for_fork(fork_id := client.start_fork(step_id, **options))
    assert (fork["status"], fork["effect"]["difference"], list(client.forks(run_id))) == ("done", 1, [fork])
    assert [arm["successes"] for arm in client.fork_comparison(fork_id)["arms"]] == [2, 0]
    eventually(lambda: len(list(client.runs(forked_from=run_id, fork_id=fork_id, forks=True))) == 4)
    assert list(client.runs(fork_id=fork_id, forks=False)) == []
    client.delete_fork(fork_id)
    with pytest.raises(ApiError, match="no fork"):
        client.fork(fork_id)
    with pytest.raises(TypeError, match="max_cost"):
        client.start_fork(step_id, max_cost=1)


def test_blame_names_the_cause(client, server):
    runs = record(server)[0], record(server, "Be kind.", "Yes.")[0]
    assert client.estimate_blame(*runs, samples=4)["estimate"]["samples"] == 8
    assert client.wait_for_fork(client.start_blame(*runs, samples=4))["blame"]["cause"] == 0


@pytest.mark.parametrize(("given", "told"), [({"result": None}, "null"), ({"error": "down"}, "Error: down")])
def test_a_pending_call_is_answered(client, server, model, given, told):
    model.answer_by(lambda request: calling(("pay", {})) if request["messages"][-1] == QUESTION else completion("Ok."))
    fork = client.wait_for_fork(client.start_fork(record(server)[1]))
    client.supply_tool_result(fork["id"], **given, call_id=fork["pending"][0]["id"])
    assert client.wait_for_fork(fork["id"])["status"] == "done"
    assert model.requests[-1]["body"]["messages"][-1]["content"] == told


def test_waiting_times_out_and_the_fork_is_cancelled(client, server, model):
    released = threading.Event()
    model.script = lambda _: released.wait(60) and "Too late."
    fork_id = client.start_fork(record(server)[1])
    with pytest.raises(TimeoutError, match="still running"):
        client.wait_for_fork(fork_id, timeout=0.05)
    assert client.cancel_fork(fork_id)["status"] == "cancelled"
    released.set()


@pytest.mark.parametrize("answer", [lambda to: to.reply(503, {}, {"Retry-After": "0"}), lambda _: None])
def test_what_can_spend_is_sent_once(connect, answer):
    troubled = ScriptedModel()
    troubled.script = lambda _: answer
    client = connect(troubled.url.removesuffix("/v1"))
    for call in (
        lambda: client.start_fork("s"),
        lambda: client.start_blame("a", "b"),
        lambda: client.supply_tool_result("f"),
    ):
        with pytest.raises(ApiError):
            call()
    troubled.close()
    assert len(troubled.requests) == 3


def test_a_recording_stands_in_and_becomes_a_test(client, server):
    run_id, step_id = record(server)
    assert client.stand_in(run_id)["calls"] == 1
    files = client.make_test(run_id, agent="shop:run", name="refund")["files"]
    assert "test_refund.py" in [file["name"] for file in files]
    with Client(server.url) as plain:
        url = plain.stand_in_url(run_id, any_time=True)
        assert plain.stand_in_url(run_id, "anthropic", live=True) == f"{server.url}/api/runs/{run_id}/llm/live"
    reply = httpx.post(f"{url}/chat/completions", json=client.step(step_id)["input"], trust_env=False)
    assert json.loads(reply.text)["choices"][0]["message"]["content"] == "No."
