"""A record of each released format opens whole. The files in tests/data/formats never change; a new format adds one."""

import gzip
from contextlib import closing

import pytest

from agent_debugger.store.embedded.migrations import MIGRATIONS
from agent_debugger.store.embedded.store import EmbeddedStore
from tests.scripted_model import ScriptedModel
from tests.server import CORPUS, eventually


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_released_record_opens_whole(new_server, version):
    server = new_server(AGENT_ENCRYPTION_KEY="11" * 32)
    server.data.mkdir()
    record = gzip.decompress((CORPUS.with_name("formats") / f"{version}.sqlite.gz").read_bytes())
    (server.data / "record.sqlite").write_bytes(record)
    server.start()

    eventually(lambda: len(server.get("/api/runs?forks=false")["runs"]) == 3)
    runs = {run["agent"]: run for run in server.get("/api/runs?forks=false")["runs"]}
    traced, native, imported = runs["support-agent"], server.run("nightly"), runs["imported"]
    assert (traced["step_count"], traced["output"]) == (6, "Sorry, the refund could not be issued.")
    assert traced["cost_usd"] == pytest.approx(0.505)
    assert (native["error"], native["tags"], native["warnings"][0]["code"]) == ("gave up", ["kept"], "step_too_large")
    (step,) = server.get("/api/runs/nightly/steps?full=true")["steps"]
    assert (step["input"], step["output"]) == ({"n": 2**70}, "heirloom")
    assert (imported["outcome"], imported["llm_calls"], imported["metadata"]) == ("success", 2, {"task_id": 1})
    assert eventually(lambda: server.get("/api/search?q=heirloom")["hits"])[0]["step_id"] == step["id"]
    assert server.send("POST", "/v1/traces", {}).status_code == 401
    server.post("/v1/traces", {}, {"Authorization": "Bearer sesame"})
    if version >= 5:
        assert_holds_what_format_5_added(server)
    if version >= 4:
        assert_holds_what_format_4_added(server)
    if version >= 3:
        assert_holds_what_format_3_added(server, traced["id"])
    if version >= 2:
        assert_holds_what_format_2_added(server, native["id"], step["id"], traced["session_id"])
    else:
        note = server.post("/api/annotations", {"step_id": step["id"], "text": "New."})
        assert server.get("/api/annotations?q=new")["annotations"] == [note]


def assert_holds_what_format_2_added(server, run_id, step_id, session_id):
    note, reply, bookmark, score = server.get("/api/annotations")["annotations"]
    assert (note["step_id"], note["author"], note["resolved"]) == (step_id, "qa", True)
    assert (reply["reply_to"], reply["text"]) == (note["id"], "It was cached.")
    assert (bookmark["kind"], bookmark["run_id"]) == ("bookmark", run_id)
    assert (score["session_id"], score["name"], score["value"]) == (session_id, "helpful", 0.25)
    assert server.get("/api/search?q=keepsake")["hits"][0]["annotation"]["id"] == note["id"]
    server.stop()
    with closing(EmbeddedStore(server.data)) as store:
        assert store.narrations.get(run_id, ["key"]) == {"key": "It gave up."}


def assert_holds_what_format_5_added(server):
    assert (server.get("/api/settings")["retention_days"], server.get("/api/purge")["pending"]) == (36_500, True)
    late = {"resourceSpans": [{"scopeSpans": [{"spans": [{"traceId": "e" * 32, "spanId": "1" * 16}]}]}]}
    refusal = server.post("/v1/traces", late, {"Authorization": "Bearer sesame"})["partialSuccess"]
    assert "erased" in refusal["errorMessage"]


def assert_holds_what_format_4_added(server):
    (token,) = server.get("/api/tokens")["tokens"]
    assert (token["name"], token["role"]) == ("collector", "ingest")
    server.post("/v1/traces", {}, {"Authorization": f"Bearer adb_{token['id']}_{'5' * 48}"})
    (entry,) = server.get("/api/audit?action=export")["entries"]
    assert (entry["actor"], entry["target"], entry["detail"]) == ("qa", "runs", "format=csv")


def assert_holds_what_format_3_added(server, run_id):
    waiting, measured = server.get(f"/api/runs/{run_id}/forks")["forks"]
    assert (measured["status"], measured["effect"]["difference"]) == ("done", 1)
    steps = server.steps(measured["control_run_ids"][0])
    assert [step["origin"] for step in steps] == ["recorded", "recorded", "live", "recorded", "live"]
    with closing(ScriptedModel()) as model:
        model.script = lambda result: f"It says {result}."
        server.call("PATCH", "/api/settings", {"model_url": model.url})
        server.post(f"/api/forks/{waiting['id']}/tool-results", {"result": "paid"})
        assert eventually(lambda: server.run(waiting["run_ids"][0])["output"]) == "It says paid."
