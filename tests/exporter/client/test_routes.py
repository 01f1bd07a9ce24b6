"""Every route, on both clients, against a real server."""

import inspect
import json
import secrets
from datetime import UTC, datetime, timedelta, timezone
from itertools import islice

import pytest

from agent_debugger_exporter import ApiError, AsyncClient, Client
from tests.server import Server, eventually

TOKEN = "an-admin-token-for-this-file"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    guarded = Server(tmp_path_factory.mktemp("server"), AGENT_ADMIN_TOKEN=TOKEN)
    try:
        yield guarded.start()
    finally:
        guarded.kill()


@pytest.fixture
def client(connect, server):
    return connect(server.url, TOKEN)


@pytest.fixture
def word():
    return f"w{secrets.token_hex(6)}"


def events(count, **fields):
    return [{"type": "event", "name": f"e{number}", **fields} for number in range(count)]


def test_a_run_is_written_read_edited_and_deleted(client, word):
    run_id = client.start_run(word, session_id="s", tags={"a"}, metadata={"at": datetime(2026, 1, 2, tzinfo=UTC)})
    asked = client.add_step(run_id, "llm_call", "gpt-4o", input=[{"role": "user", "content": "Hi"}], output="Ho")
    used = client.add_step(run_id, "tool_call", "add", input={"n": 2**70, "odd": b"x"}, caused_by=[asked], confidence=0)
    run = client.complete_run(run_id, output="Ho", outcome="success")
    assert run == client.run(run_id)
    assert (run["status"], run["tags"], run["metadata"]) == ("completed", ["a"], {"at": "2026-01-02T00:00:00+00:00"})
    assert [step["id"] for step in client.steps(run_id)] == [asked, used]
    step = client.step(used)
    assert (step["input"], step["caused_by"], step["confidence"]) == ({"n": 2**70, "odd": "b'x'"}, [asked], 0)
    assert client.context(asked)["messages"][0]["parts"] == [{"type": "text", "content": "Hi"}]

    assert client.update_run(run_id, outcome="failure", name="n")["outcome"] == "failure"
    run = client.update_run(run_id, outcome=None)
    assert (run["outcome"], run["name"]) == ("success", "n")
    assert client.delete_run(run_id) is None
    with pytest.raises(ApiError, match="no run") as refused:
        client.run(run_id)
    assert refused.value.status == 404


@pytest.mark.parametrize("name", ["a b?c#d%2F", "..", "köln", "a/b"])
def test_a_run_may_be_ended_by_the_name_that_it_was_given(client, name):
    run_id = client.start_run("named", run_id=name)
    run = client.fail_run(name, ValueError("no"))
    assert (run["id"], run["error"]) == (run_id, "ValueError('no')")
    client.delete_run(run_id)


def test_lists_go_on_over_pages(client, word):
    run_id = client.start_run(word)
    step_ids = client.add_steps(run_id, iter(events(520, output=word)))
    assert [step["id"] for step in client.steps(run_id, full=True)] == step_ids
    eventually(lambda: len(list(client.search(word, type="event", limit=130))) == 130)
    assert len({hit["step_id"] for hit in client.search(word, type="event", limit=230)}) == 230
    assert list(client.search(word, limit=0)) == []


def test_runs_are_filtered(client, word):
    noon = datetime(2026, 3, 1, 12, tzinfo=timezone(timedelta(hours=2)))
    early, late = (
        client.start_run(word, started_at=noon + timedelta(hours=n), metadata={"a&b": n, "late": n > 0}) for n in (0, 1)
    )
    client.fail_run(late, "no")

    def found(**filters):
        return [run["id"] for run in client.runs(agent=word, **filters)]

    eventually(lambda: found(status="failed") and len(found()) == 2)
    assert (found(), found(order="asc", limit=1), found(until=noon)) == ([late, early], [early], [early])
    assert found(metadata={"a&b": 1}) == found(metadata={"late": True}) == found(problems=True) == [late]
    with pytest.raises(TypeError, match=r"'sesion_id'.*session_id"):
        client.runs(sesion_id="s")


def test_a_failed_run_is_compared_with_the_nearest_that_passed(client, server, word):
    good, bad = (
        server.record(
            [{"type": "tool_call", "name": "pay", "input": {"n": n}}], error, agent=word, metadata={"task": 1}
        )
        for n, error in [(1, None), (2, "too much")]
    )
    assert eventually(lambda: client.nearest_passing(bad)["run"])["id"] == good
    (change,) = client.diff(good, bad)["first_divergence"]["changes"]
    assert (change["a"], change["b"]) == (1, 2)


def test_a_replay_is_controlled_watched_and_resumed(client, server):
    run_id = server.record(events(4, output="one\u2028line"))
    replay_id = client.start_replay(run_id, speed=10_000, breakpoints=[{"name": "e2"}])["session_id"]
    watched = client.replay_events(replay_id)
    assert next(watched)["step"]["name"] == "e0"
    client.control_replay(replay_id, "play")
    assert [event.get("state", event["index"]) for event in islice(watched, 4)] == ["playing", 1, 2, "paused"]
    assert client.control_replay(replay_id, "jump", index=0) == {"state": "paused", "index": 0}
    assert next(watched)["index"] == 0

    resumed = client.replay_events(replay_id, after=1)
    assert [(each["event"], each["index"]) for each in islice(resumed, 3)] == [("step", 2), ("state", 2), ("step", 0)]
    client.end_replay(replay_id)
    assert list(watched) == list(resumed) == []
    with pytest.raises(ApiError) as refused:
        next(client.replay_events(replay_id))
    assert refused.value.status == 404


def test_a_file_is_imported_by_path_or_bytes(client, tmp_path, word):
    file = tmp_path / "chat.json"
    file.write_text(json.dumps([{"role": "user", "content": word}, {"role": "assistant", "content": "Yes."}]))
    (run_id,) = client.import_file(file)["run_ids"]
    assert (client.run(run_id)["output"], client.import_file(file.read_bytes())["run_ids"]) == ("Yes.", [run_id])


def test_the_address_and_token_come_from_the_environment(connect, server, monkeypatch):
    monkeypatch.setenv("AGENT_DEBUGGER_URL", server.url)
    with pytest.raises(ApiError, match="token") as refused:
        list(connect().runs())
    assert refused.value.status == 401
    monkeypatch.setenv("AGENT_ADMIN_TOKEN", TOKEN)
    assert list(connect().runs(agent="nobody")) == []


def test_a_named_token_reads_an_anonymised_export_and_is_audited(client, connect, server, monkeypatch, word):
    made, run_id = client.create_token(word, "viewer"), server.record(events(1), user_id=f"user-{word}")
    monkeypatch.setenv("AGENT_TOKEN", made["token"])
    assert word.encode() not in connect(server.url).export_run(run_id, anonymise=True)
    assert [(each["action"], each["target"]) for each in client.audit(actor=word)] == [("export", f"run {run_id}")]
    client.revoke_token(made["id"])
    assert made["id"] not in [each["id"] for each in client.tokens()]


def test_a_user_and_a_session_are_erased(client, server, word):
    server.record(events(1), user_id=f"a/{word}")
    server.record(events(1), session_id=word)
    assert [client.erase_user(f"a/{word}", dry_run=dry_run)["runs"] for dry_run in (True, False, False)] == [1, 1, 0]
    assert client.erase_session(word)["runs"] == 1
    client.start_purge()
    eventually(lambda: not client.purge_state()["pending"])


def test_both_clients_show_a_route_as_it_was_written():
    assert list(inspect.signature(Client.diff).parameters) == ["self", "a", "b"]
    assert Client.diff.__doc__ == AsyncClient.diff.__doc__ == "Where run `b` left the path of run `a`."
    assert (inspect.iscoroutinefunction(Client.diff), inspect.iscoroutinefunction(AsyncClient.diff)) == (False, True)
