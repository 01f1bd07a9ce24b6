"""Two backends on one store, in one process as chdb requires."""

import random
import threading
import time
from contextlib import ExitStack, closing
from unittest.mock import Mock

import httpx
import pytest

from agent_debugger.api import sharing
from agent_debugger.cli.in_process import app_transport
from agent_debugger.model.errors import NotFound, Unavailable
from agent_debugger.store.clickhouse import peers
from tests.clickhouse.engine import new_database
from tests.scripted_model import ScriptedModel
from tests.server import eventually
from tests.traces import Debugger, agent, chat, new_run_id, says, span, tool
from tests.whatif.forks.forking import Forker, refunds

ADMIN = "admin-0123456789abcdef"


class Member(Debugger):
    def __init__(self, folder, url):
        super().__init__(folder, is_serving=True, store_url=url, encryption_key="0a" * 32, admin_token=ADMIN)
        self.peers, self._opened = self.store.peers, ExitStack()
        self._opened.callback(self.backend.close)
        transport = self._opened.enter_context(app_transport(self.backend))
        headers = {"Authorization": f"Bearer {ADMIN}"}
        self.http = httpx.Client(base_url="http://localhost", transport=transport, headers=headers)

    def call(self, method, path, body=None):
        reply = self.http.request(method, path, json=body).raise_for_status()
        return reply.json() if reply.content else None

    def own_run_id(self):
        return next(filter(self.peers.indexes, iter(new_run_id, None)))

    def stop(self):
        self._opened.close()

    def lose_the_store(self, monkeypatch):
        """To the others it is as good as dead: it neither works nor says that it has gone."""

        def refuse(*_, **__):
            raise Unavailable("Cut off.")

        for name in ("query", "command", "write", "set_clock"):
            monkeypatch.setattr(self.store._database, name, refuse)


def joined(folder_factory, url, opened):
    both = [Member(folder_factory.mktemp("data"), url) for _ in range(2)]
    for each in both:
        opened.callback(each.stop)
    eventually(lambda: all(len(each.peers._held) == peers.SHARDS // 2 for each in both))
    return both


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with new_database() as url, ExitStack() as opened:
        yield joined(tmp_path_factory, url, opened)


@pytest.fixture
def mortal_pair(tmp_path_factory, url, monkeypatch):
    monkeypatch.setattr(peers, "LEASE_SECONDS", 4)
    with ExitStack() as opened:
        yield joined(tmp_path_factory, url, opened)


@pytest.fixture
def slow_model():
    """It answers only once its `gate` is set."""
    with closing(ScriptedModel()) as model:
        model.gate = threading.Event()
        model.answer_by(lambda request: model.gate.wait(30) and refunds(request))
        yield model
        model.gate.set()


def spans_of_a_run(word):
    calls = [
        span(n, chat([says("user", f"{word} {n}")], says("assistant", "ok"), (10, 1)), parent=1) for n in (2, 4, 6)
    ]
    tools = [span(n, tool("find", {"n": n}, f"{word}{n}"), parent=1) for n in (3, 5)]
    return [span(1, agent(), lasts=9), *calls, *tools]


def assert_whole(member, run_id, word):
    run = member.run(run_id)
    assert (run.status, run.step_count, run.total_tokens, run.warnings) == ("completed", 6, 33, [])
    assert [step.id[-1] for step in member.steps(run_id)] == list("123456")
    assert [hit.step_id[-1] for hit in member.search(f"{word}3", ids=[run_id])] == ["3"]


@pytest.mark.parametrize("owner", [0, 1])
def test_spans_reach_either_in_any_order_and_each_reads_what_the_other_took(pair, owner):
    rng, run_id = random.Random(owner), pair[owner].own_run_id()
    spans = rng.sample(spans_of_a_run("tide"), 6)
    for count, each in enumerate(spans, 1):
        pair[count % 2].send(each, run_id=run_id)
        assert pair[1 - count % 2].run(run_id).step_count == count
    for member in pair:
        member.send(spans[0], run_id=run_id)
    for member in pair:
        assert_whole(member, run_id, "tide")


def test_one_dies_between_recording_and_indexing_and_the_run_is_whole(mortal_pair, monkeypatch):
    dying, survivor = mortal_pair
    run_id, spans = dying.own_run_id(), spans_of_a_run("kelp")
    dying.send(*spans[1:3], run_id=run_id)
    assert survivor.run(run_id).step_count == 2
    with monkeypatch.context() as cut_off:
        cut_off.setattr(dying.store.runs, "replace", lambda *_: dying.lose_the_store(cut_off) or dying.peers.renew())
        dying.send(*spans[3:5], run_id=run_id)
        survivor.send(spans[5], spans[0], run_id=run_id)
        assert_whole(survivor, run_id, "kelp")
        assert len(survivor.peers._held) == peers.SHARDS

    # Back again, it must not write what it remembers over what the other has indexed.
    eventually(lambda: dying.peers.indexes(run_id))
    dying.send(spans[1], spans[2] | {"flags": 1}, run_id=run_id)
    assert_whole(dying, run_id, "kelp")
    dying.backend.check_health()


def test_one_stops_midway_and_the_other_takes_over(mortal_pair):
    leaving, staying = mortal_pair
    run_ids, spans = [each.own_run_id() for each in mortal_pair], spans_of_a_run("reef")
    for run_id in run_ids:
        leaving.send(*spans[:3], run_id=run_id)
    leaving.stop()
    for run_id in run_ids:
        staying.send(*spans[3:], run_id=run_id)
        assert_whole(staying, run_id, "reef")


def test_tokens_settings_and_rules_reach_the_other(pair, monkeypatch):
    one, other = pair
    monkeypatch.setattr(one.backend.sharing, "wait_for_others", lambda: None)  # A busy machine may need longer.

    def status_at_other(token):
        return other.http.get("/api/runs", headers={"Authorization": f"Bearer {token['token']}"}).status_code

    token = one.call("POST", "/api/tokens", {"name": "qa", "role": "viewer"})
    eventually(lambda: other.backend.gate.tokens.all())
    assert status_at_other(token) == 200
    one.call("DELETE", f"/api/tokens/{token['id']}")
    other.backend.gate.tokens.save_uses()
    eventually(lambda: not other.backend.gate.tokens.all())
    assert (status_at_other(token), one.call("GET", "/api/tokens")["tokens"]) == (401, [])

    one.call("PUT", "/api/rules", {"rules": [{"name": "short", "max_steps": 99}]})
    one.call("PATCH", "/api/settings", {"redact": ["email"]})
    eventually(lambda: other.call("GET", "/api/settings")["redact"] == ["email"])
    eventually(lambda: [rule["name"] for rule in other.call("GET", "/api/rules")["rules"]] == ["short"])
    gists = [each.steps(each.send(span(1, tool("mail", result="to a@example.org"))))[0].gist for each in pair]
    assert gists[0] == gists[1] and "a@" not in gists[0]


def test_no_sign_out_overwrites_another(pair):
    both = [each.backend.gate.sign_ins for each in pair]
    cookies = [each.begin(None) for each in both]
    for sign_ins, cookie in zip(both, cookies, strict=True):
        sign_ins.end(cookie)
    eventually(lambda: not any(each.read(cookie) for each in both for cookie in cookies))


def test_what_search_failed_to_take_stays_pending_when_a_backend_stops(mortal_pair, monkeypatch):
    failing, other = mortal_pair
    run_id, commit = failing.own_run_id(), Mock(side_effect=Unavailable("Too many parts."))
    monkeypatch.setattr(failing.store.search, "commit", commit)
    for each in spans_of_a_run("moss"):
        failing.run(failing.send(each, run_id=run_id))
    eventually(lambda: commit.called)
    failing.stop()
    assert_whole(other, run_id, "moss")


def test_a_change_waits_for_the_others_only_if_there_are_any(pair, monkeypatch, debugger):
    waits = []
    monkeypatch.setattr(sharing, "time", type("Time", (), {"sleep": waits.append}))
    debugger.backend.change_settings({"model_name": "alone"})
    assert waits == []
    pair[0].call("PATCH", "/api/settings", {"model_name": "shared"})
    assert len(waits) == 1 and waits[0] > sharing.LISTEN_SECONDS


def test_an_erasure_reaches_the_others_runs_and_replays(pair):
    one, other = pair
    run_id = one.send(*spans_of_a_run("secret"), run_id=other.own_run_id())
    session = other.call("POST", f"/api/runs/{run_id}/replay", {})["session_id"]
    one.call("DELETE", f"/api/runs/{run_id}")
    for member in pair:
        with pytest.raises(NotFound):
            member.run(run_id)
        assert member.search("secret3") == [] and member.call("GET", "/api/purge")["pending"]
    eventually(lambda: other.http.post(f"/api/replay/{session}/control", json={"action": "pause"}).status_code == 404)


def test_a_fork_is_followed_and_cancelled_from_the_other(pair, slow_model):
    one, other = pair
    one.backend.change_settings({"model_url": slow_model.url})
    forker = Forker(one)
    fork = forker.start(forker.refund_decision(), samples=4, concurrency=1)
    eventually(lambda: slow_model.requests)
    other.backend.forks.close_leftovers()
    assert other.call("GET", f"/api/forks/{fork.id}")["status"] == "running"
    assert (other.backend.forks.cancel(fork.id).status, len(slow_model.requests)) == ("cancelled", 1)


def test_the_fork_of_one_that_died_is_closed(mortal_pair, slow_model, monkeypatch):
    dying, survivor = mortal_pair
    dying.backend.change_settings({"model_url": slow_model.url})
    forker = Forker(dying)
    fork = forker.start(forker.refund_decision())
    eventually(lambda: slow_model.requests)
    with monkeypatch.context() as cut_off:
        dying.lose_the_store(cut_off)
        assert survivor.backend.forks.cancel(fork.id).status == "failed"


def test_the_leader_applies_retention_to_the_runs_of_both(mortal_pair):
    leader, other = sorted(mortal_pair, key=lambda each: not each.peers.leads)
    assert not other.peers.leads
    for member in mortal_pair:
        member.run(member.send(*spans_of_a_run("old"), run_id=member.own_run_id()))
    other.call("PATCH", "/api/settings", {"retention_days": 1e-6})
    eventually(lambda: leader.backend.preferences.retention().retention_days)
    time.sleep(0.1)
    leader.backend.chores.do_now()
    eventually(lambda: other.call("GET", "/api/audit?actor=retention")["entries"])
    assert (other.call("GET", "/api/runs")["runs"], other.store.journal.sizes()) == ([], {})
