"""`import` and `reindex`, with and without a server, and the routes behind them."""

import json

from bench.server import PORT_VARIABLES, free_ports
from tests.ingest.test_import import TRANSCRIPTS, lines
from tests.server import eventually


def write(server, name="chats.jsonl", text=None):
    (server.folder / name).write_text(text or lines(TRANSCRIPTS), encoding="utf-8")
    return name


def test_without_a_server_and_one_bad_file_among_good_ones(new_server):
    server = new_server()
    result = server.command("import", write(server), "missing.json", write(server, "notes.txt", "\x1b[31mhello"))
    assert (result.returncode, result.stdout.splitlines()[0]) == (1, "chats.jsonl: 2 runs")
    missing, notes = result.stderr.splitlines()
    assert "missing.json: No such file" in missing and "Line 1" in notes and "\x1b" not in notes
    assert server.command("reindex").returncode == 0
    assert len(server.start().get("/api/runs?q=tide")["runs"]) == 2


def test_through_the_server_that_has_the_directory_whatever_its_ports(new_server):
    server = new_server(AGENT_ADMIN_TOKEN="secret").start()
    elsewhere = dict(zip(PORT_VARIABLES, map(str, free_ports(4)), strict=True))
    file = write(server, text=lines(TRANSCRIPTS) + "oops\n")
    assert "AGENT_ADMIN_TOKEN" in server.command("import", file, AGENT_ADMIN_TOKEN="").stderr
    result = server.command("import", file, **elsewhere)
    assert result.returncode == 0 and "Line 3" in result.stderr and f":{server.dashboard_port}/runs/" in result.stdout
    runs = eventually(lambda: [run for run in server.get("/api/runs")["runs"] if run["status"] == "completed"][1:])
    before = server.run(runs[0]["id"])  # A list may be a moment behind.
    assert server.command("reindex", **elsewhere).returncode == 0
    assert server.run(runs[0]["id"]) == before and before["agent"] == "imported"
    received = server.get("/api/health/ingest")["received"]
    assert [each["transport"] for each in received if each["spans"]] == ["import"]


def test_the_route(server):
    imported = server.post("/api/import", (lines(TRANSCRIPTS) + "{").encode())
    assert [server.run(run_id)["metadata"] for run_id in imported["run_ids"]] == [{"task_id": 1}, {"task_id": 2}]
    assert [problem["line"] for problem in imported["problems"]] == [3]
    refused = server.send("POST", "/api/import", json.dumps({"weather": 1}).encode())
    assert refused.status_code == 400 and "weather" in refused.json()["detail"]
    form = server.http.post("/api/import", files={"file": b"{}"})
    assert form.status_code == 415 and "--data-binary" in form.json()["detail"]
