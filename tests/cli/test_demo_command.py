"""`agent-debugger demo`, with and without a server that is running."""

import re

from tests.server import eventually


def assert_links_work(server, shown):
    assert "scripted" in shown
    dashboard = re.escape(f"http://localhost:{server.dashboard_port}")
    assert server.run(re.search(rf"{dashboard}/runs/(\w+)", shown)[1])["outcome"] == "failure"
    assert server.get("/api" + re.search(rf"{dashboard}(/diff\S+)", shown)[1])["first_divergence"]
    session_id = re.search(rf"{dashboard}/session\?id=(\S+)", shown)[1]
    assert server.get(f"/api/sessions/{session_id}")["outcome"] == "failure"
    assert server.get("/api/diff" + re.search(rf"{dashboard}/side-by-side(\S+)", shown)[1])["first_divergence"]
    entity_id = re.search(rf"{dashboard}/entity\?session={session_id}&id=(\S+)", shown)[1]
    assert server.get(f"/api/sessions/{session_id}/entity?id={entity_id}")["source"] is None
    assert f"http://localhost:{server.dashboard_port}/review" in shown
    assert server.get(f"/api/annotations?session_id={session_id}")["annotations"]


def test_it_serves_when_nothing_does_and_otherwise_sends_and_ends(new_server):
    server = new_server(fresh=True, AGENT_ADMIN_TOKEN="the-token").start("demo")
    eventually(lambda: "/diff?" in server.log.read_text())
    assert_links_work(server, server.log.read_text())

    second = server.command("demo")
    assert (second.returncode, second.stderr) == (0, "")
    assert_links_work(server, second.stdout)
    assert server.stop() == 0
