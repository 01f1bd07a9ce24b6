import gc

from agent_debugger_exporter._delivery import timing
from tests.exporter.delivery.agents import full_steps, run_id, statuses
from tests.exporter.delivery.proxy import is_pending
from tests.server import PROTOBUF, eventually


def test_an_open_step_shows_follows_its_changes_and_is_replaced(agent, server):
    with agent.root() as root:
        run = run_id(root)
        with agent.tool("search") as span:
            eventually(lambda: statuses(server, run) == {"invoke_agent planner": "running", "search": "running"})
            span.set_attribute("gen_ai.tool.call.arguments", '{"query": "shoes"}')
            eventually(lambda: full_steps(server, run, "tool_call")[0]["input"] == {"query": "shoes"})
            assert (server.run(run)["status"], server.run(run)["warnings"]) == ("running", [])
            assert server.steps(run, "tool_call")[0]["duration_ms"] is None
    assert agent.flush()
    assert (statuses(server, run), server.run(run)["status"]) == (
        {"invoke_agent planner": "ok", "search": "ok"},
        "completed",
    )
    assert "agent_debugger.pending" not in span.attributes


def test_a_pending_copy_that_comes_last_changes_nothing(agent, server, proxy):
    proxy.rule = lambda request: 200 if any(map(is_pending, request.spans)) else None
    with agent.root() as root:
        assert agent.flush()
    assert agent.flush()
    pending = next(request for request in proxy.seen if request.spans)
    server.post("/v1/traces", pending.body, PROTOBUF | {"authorization": pending.headers["authorization"]})
    assert (statuses(server, run_id(root)), server.run(run_id(root))["status"]) == (
        {"invoke_agent planner": "ok"},
        "completed",
    )


def test_a_finished_step_brings_its_open_parents_at_once(new_agent, server, monkeypatch):
    monkeypatch.setattr(timing, "LIVE_AFTER", 3600)
    agent = new_agent()
    with agent.root() as root, agent.tool("outer"):
        with agent.tool("inner"):
            pass
        expected = {"invoke_agent planner": "running", "outer": "running", "inner": "ok"}
        eventually(lambda: statuses(server, run_id(root)) == expected)


def test_an_unchanged_step_is_sent_again_only_as_its_runs_heartbeat(agent, proxy, monkeypatch):
    with agent.root(), agent.tool("hung"):
        assert agent.flush() and agent.flush()
        assert len(proxy.spans()) == 2
        monkeypatch.setattr(timing, "HEARTBEAT", 0.05)
        eventually(lambda: len(proxy.spans()) > 4)
        beats = proxy.spans()[2:]
    assert {span.name for span in beats} == {"execute_tool hung"}
    # The server stores equal requests once, and they would be no sign of life.
    assert len({span.end_time_unix_nano for span in beats}) == len(beats)


def test_a_span_that_was_dropped_unended_stops_beating(agent, proxy, monkeypatch):
    span = agent.tracer.start_span("forgotten")
    assert agent.flush()
    del span
    gc.collect()
    monkeypatch.setattr(timing, "HEARTBEAT", 0)
    assert agent.flush()
    sent = len(proxy.spans())
    assert agent.flush()
    assert len(proxy.spans()) == sent


def test_a_collector_that_was_named_as_the_endpoint_gets_finished_spans_only(agent, proxy, caplog):
    proxy.rule = lambda request: 200 if request.body else (405, {}, b"405 method not allowed, supported: [POST]")
    with agent.root():
        assert agent.flush()
    assert agent.flush()
    assert [is_pending(span) for span in proxy.spans()] == [False]
    assert "is a Collector" in caplog.text
