"""Erasure as a user meets it: over HTTP, and with `erase` and `purge`."""

import io
import json
from urllib.parse import quote

from tests.api.calls import detail, step
from tests.erasure.leftovers import places_of


def test_an_id_may_be_any_text_or_stored_as_a_placeholder(server):
    server.call("PATCH", "/api/settings", {"redact": ["email"]})
    for kind in ("user", "session"):
        for name in ("東京/a b%2F\n/state", "maren@example.org"):
            run_id, route = server.record([step()], **{f"{kind}_id": name}), f"/api/{kind}s/{quote(name, safe='')}"
            assert server.call("DELETE", f"{route}?dry_run=true") == {"runs": 1, "purge_by": None}
            assert server.call("DELETE", route)["purge_by"] == server.get("/api/purge")["purge_by"]
            assert detail(server.send("GET", f"/api/runs/{run_id}"), 404)
        assert kind in detail(server.send("DELETE", f"/api/{kind}s/"), 400)
    assert "maren" not in json.dumps(server.get("/api/audit"))
    assert "retention_days" in detail(server.send("GET", "/api/retention?retention_days=0"), 400)


def test_an_open_replay_ends_with_its_run(server):
    run_id = server.record([step(), step()], session_id="watched")
    replay = "/api/replay/" + server.post(f"/api/runs/{run_id}/replay", {})["session_id"]
    server.call("DELETE", "/api/sessions/watched")
    assert "has ended" in detail(server.send("GET", f"{replay}/events"), 404)


def test_erase_asks_first(server, cli, monkeypatch):
    run_id = server.record([step()])
    assert "one thing" in cli("erase", run_id, "--user", "ana").stderr
    for typed, code, status in (("", 1, 200), ("y\n", 0, 404)):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        done = cli("erase", run_id[:8])
        assert (done.returncode, server.send("GET", f"/api/runs/{run_id}").status_code) == (code, status)
        assert "with 1 run in all?" in done.stderr
    assert "Nothing is recorded" in cli("erase", "--user", "nobody", "--yes").stdout
    assert json.loads(cli("purge", "--json").stdout)["pending"] is False


def test_an_erasure_outlives_a_kill_and_a_stopped_server_can_be_purged(server, cli):
    for word in ("wombat", "numbat", "quokka"):
        server.record([step(output=word)], name=word, user_id=word[0])
    server.call("DELETE", "/api/users/w")
    server.kill()
    assert json.loads(cli("erase", "--user", "n", "--yes", "--json").stdout)["runs"] == 1
    assert [run["name"] for run in json.loads(cli("runs", "--json").stdout)["runs"]] == ["quokka"]
    assert cli("purge").returncode == 0
    found = [places_of(server.data, word) for word in ("wombat", "numbat", "quokka")]
    assert found[:2] == [set(), set()] and found[2] >= {"runs.duckdb", "search"}
