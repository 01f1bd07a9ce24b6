"""`export`, with and without a server, and the routes and client methods behind it."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from agent_debugger.cli.export_command import format_for
from agent_debugger.cli.moments import moment
from agent_debugger.cli.saving import _saved
from agent_debugger.model.errors import Invalid
from agent_debugger_exporter import Client
from tests.api.calls import detail, step
from tests.api.test_bad_requests import TEXTS, check
from tests.cli.terminal import error_line
from tests.server import eventually

SESSION = "shop/7 .. é"


@pytest.fixture(scope="module")
def run_ids(server):
    old = server.record([step()], name="Old", started_at="2020-01-01T00:00:00Z")
    recent = [server.record([step()], agent='退款 "a"\r\nX: 1', session_id=SESSION) for _ in range(2)]
    server.post("/api/annotations", {"run_id": recent[0], "text": "Look here"})
    eventually(lambda: len(server.get("/api/runs?status=completed")["runs"]) == 3)
    return [old, *recent]


def written(server, *arguments):
    result = server.command("export", *arguments)
    assert result.returncode == 0, result.stderr
    return server.folder / result.stdout.removeprefix("Exported to ").strip()


def test_through_a_server_and_back_into_a_directory(server, run_ids, new_server):
    (server.folder / "Bug-12.json").write_text("mine")
    file = written(server, "--since", "2h", "--name", "Bug 12")
    assert (file.name, (server.folder / "Bug-12.json").read_text()) == ("Bug-12-2.json", "mine")
    assert json.loads(file.read_bytes())["run_ids"] == run_ids[1:]
    assert written(server, "--session", SESSION, "--format", "csv").name == "Session-shop-7-..-é.csv"
    assert server.command("import", str(file)).stderr == ""

    other = new_server()
    assert "Imported 2 runs" in other.command("import", str(file)).stdout
    (other.folder / "pair.otlp.json").write_text("replace me")
    pair = written(other, run_ids[2][:8], run_ids[1], "-o", "pair.otlp.json")
    head = json.loads(pair.read_bytes())["agentDebugger"]
    assert (head["kind"], head["run_ids"], head["annotations"][0]["text"]) == ("pair", run_ids[:0:-1], "Look here")


def test_a_failure_is_one_line_and_leaves_no_file(server, run_ids, tmp_path):
    assert "no run 'ffff'" in error_line(server.command("export", "ffff", "-o", str(tmp_path / "run.html")))

    def interrupted():
        yield b"half"
        raise KeyboardInterrupt

    (tmp_path / "kept.json").write_text("whole")
    with pytest.raises(KeyboardInterrupt):
        _saved(interrupted(), tmp_path / "kept.json", "run.json", ".json")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("kept.json", "whole")]


def test_times_and_formats_as_people_write_them():
    assert round((datetime.now(UTC) - moment("1h30m", "--since")) / timedelta(hours=0.5)) == 3
    assert moment("2026-03-01T09:00+01:00", "--since") == datetime(2026, 3, 1, 8, tzinfo=UTC)
    for text in ("", "2", "soon", "2h ago", "9" * 30 + "d"):
        with pytest.raises(Invalid, match="such as 30m"):
            moment(text, "--since")
    names = ["a.HTML", "a.otlp.json", "a.json", "a.zip", "a.csv", "-"]
    assert [format_for(Path(name)) for name in names] == ["html", "otlp", "json", "site", "csv", "json"]


def test_the_routes(server, run_ids):
    reply = server.send("GET", f"/api/runs/{run_ids[1]}/export?format=csv")
    name = f"a-X-1-{run_ids[1][:8]}.csv"
    disposition = f"attachment; filename=\"{name}\"; filename*=UTF-8''%E9%80%80%E6%AC%BE-{name}"
    assert (reply.headers["Content-Disposition"], reply.headers["Content-Type"]) == (
        disposition,
        "text/csv; charset=utf-8",
    )
    assert "'site'" in detail(server.send("GET", f"/api/runs/{run_ids[0]}/export?format=pdf"), 400)
    assert "Say which runs" in detail(server.send("GET", "/api/export"), 400)
    assert "No run matches" in detail(server.send("GET", "/api/export?agent=nobody"), 404)
    for text in TEXTS:
        for query in ({"run": text}, {"since": text}, {"run": run_ids[0], "name": text}):
            check(server.http.get("/api/export", params=query), query)


def test_the_client(server, run_ids):
    with Client(server.url) as client:
        files = [client.export_run(run_ids[0]), client.export_session(SESSION), client.export_pair(*run_ids[:2])]
        files.append(client.export_runs(status="completed", name="All"))
        assert [json.loads(file)["kind"] for file in files] == ["run", "session", "pair", "runs"]
        assert client.import_file(client.export_run(run_ids[1], "otlp"))["run_ids"] == [run_ids[1]]


def test_the_ingest_token_imports_runs_but_no_annotations(server, run_ids, new_server):
    content = server.send("GET", f"/api/runs/{run_ids[1]}/export").content
    guarded = new_server(AGENT_ADMIN_TOKEN="admin", AGENT_INGEST_TOKEN="sender").start()
    sender, notes = {"Authorization": "Bearer sender"}, f"/api/annotations?run_id={run_ids[1]}"
    answer = guarded.post("/api/import", content, sender)
    assert answer["run_ids"] == [run_ids[1]] and "admin token" in answer["problems"][0]["message"]
    assert guarded.get(notes)["annotations"] == []
    assert detail(guarded.send("GET", f"/api/runs/{run_ids[1]}/export", headers=sender), 403)
    assert guarded.post("/api/import", content)["problems"] == []
    assert guarded.get(notes) == server.get(notes)
