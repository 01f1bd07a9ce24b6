import json
import uuid

import pytest
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.trace import StatusCode

from agent_debugger_exporter import stats
from agent_debugger_exporter._components import LogProcessor
from agent_debugger_exporter._delivery import timing
from tests.exporter.delivery.agents import TOKEN, full_steps, outputs, run_id, statuses
from tests.exporter.delivery.proxy import HANG_UP
from tests.server import eventually

ONLY_INGEST = ("/v1/", "/api/import")
RUN_FIELDS = ["agent", "name", "status", "outcome", "error", "output", "llm_calls", "tool_calls", "step_count"]
RUN_FIELDS += ["input_tokens", "output_tokens", "cost_usd", "user_id", "tags", "metadata", "warnings"]
STEP_FIELDS = ["type", "name", "status", "error", "input_tokens", "reasoning", "confidence", "state", "changes"]


def message(role, text):
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]}])


def record(agent):
    """In a session of its own, as a context is compared with the session's last."""
    labels = {"gen_ai.conversation.id": uuid.uuid4().hex, "user.id": "ann", "agent_debugger.tags": ["a", "b"]}
    chat = {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "gpt-4o",
        "gen_ai.system_instructions": json.dumps([{"type": "text", "content": "Be brief."}]),
        "gen_ai.tool.definitions": json.dumps([{"type": "function", "name": "find"}]),
        "gen_ai.input.messages": message("user", "Where is order 7?"),
        "gen_ai.output.messages": message("assistant", "It has shipped."),
        "gen_ai.usage.input_tokens": 90,
        "gen_ai.usage.output_tokens": 12,
    }
    find = {
        "gen_ai.tool.call.arguments": '{"order": 7}',
        "gen_ai.tool.call.result": '{"shipped": true}',
        "agent_debugger.reasoning": "The user named an order.",
        "agent_debugger.confidence": 0.9,
        "agent_debugger.state": '{"asked": 1}',
        "agent_debugger.changes": '[{"op": "upsert", "id": "order-7"}]',
    }
    with agent.root(**labels, **{"agent_debugger.metadata.shop": "north"}) as root:
        with agent.tool("find", **find), agent.tool("query") as inner:
            inner.set_status(StatusCode.ERROR, "timed out")
        agent.tracer.start_span("chat gpt-4o", attributes=chat).end()
        root.set_attribute("agent_debugger.outcome", "success")
    assert agent.flush()
    return run_id(root)


def as_read(server, run):
    """Without the root step, which is plumbing only over OTLP."""
    steps, whole = full_steps(server, run), server.run(run)
    names = {step["id"]: step["index"] for step in steps}
    context = server.get(f"/api/steps/{steps[-1]['id']}/context")
    return {
        "run": {field: whole[field] for field in RUN_FIELDS},
        "has_session": bool(whole["session_id"]),
        "steps": [{field: step.get(field) for field in STEP_FIELDS} for step in steps[1:]],
        "parents": [names.get(step["parent_id"]) for step in steps],
        "tool": (steps[1]["input"], steps[1]["output"]),
        "context": {field: context[field] for field in ("messages", "tools", "output")},
    }


@pytest.mark.parametrize(
    ("blocked", "answer"),
    [(["/v1/"], 404), (["/v1/"], 415), (["/v1/"], HANG_UP), (ONLY_INGEST, 403), (ONLY_INGEST, 502)],
)
def test_a_run_reads_as_it_does_over_otlp(agent, proxy, server, blocked, answer):
    over_otlp = record(agent)
    proxy.block(*blocked, answer=answer)
    assert as_read(server, record(agent)) == as_read(server, over_otlp)


@pytest.mark.parametrize("ways", [[(), ONLY_INGEST, ()], [ONLY_INGEST, ("/v1/",), ONLY_INGEST], [ONLY_INGEST, (), ()]])
def test_a_run_that_changes_its_way_has_each_step_once_and_ends(agent, proxy, server, monkeypatch, ways):
    monkeypatch.setattr(timing, "RETRY_OTLP", 0)
    proxy.block(*ways[0])
    with pytest.raises(KeyError), agent.root() as root:
        with agent.tool("slow"):
            assert agent.flush()
            assert statuses(server, run_id(root))["slow"] == "running"
            proxy.block(*ways[1])
        assert agent.flush()
        proxy.block(*ways[2])
        raise KeyError("lost")
    assert agent.flush()
    run = server.run(run_id(root))
    assert (run["status"], run["step_count"], statuses(server, run["id"])["slow"]) == ("failed", 2, "ok")


def test_a_step_too_large_for_the_native_api_stays_until_otlp_is_back(agent, proxy, server, monkeypatch, caplog):
    monkeypatch.setattr(timing, "RETRY_OTLP", 0)
    proxy.block(*ONLY_INGEST)
    run = agent.run("small", "x" * 60_000)
    assert not agent.flush()
    assert (outputs(server, run), stats().waiting) == (["small"], 1)
    assert "AGENT_MAX_STEP_SIZE" in caplog.text and "AGENT_MAX_STEP_SIZE" in stats().problem
    proxy.block()
    agent.processor._pipeline._courier._sender._held_until.clear()
    assert agent.flush()
    eventually(lambda: outputs(server, run) == ["small", "x" * 60_000])


def test_a_run_begun_natively_ends_when_a_later_process_sends_its_root(new_agent, proxy, server, spool):
    proxy.block(*ONLY_INGEST)
    first = new_agent()
    with first.root() as root:
        assert first.flush()
        proxy.answer_all(503)
    first.provider.shutdown()
    first.processor._pipeline._courier.join()
    proxy.answer_all(None)
    assert new_agent().flush()
    assert (server.run(run_id(root))["status"], list(spool.glob("*/*/*"))) == ("completed", [])


def test_logs_outside_a_span_outlast_an_outage_behind_a_proxy(proxy, spool):
    provider = LoggerProvider(shutdown_on_exit=False)
    provider.add_log_record_processor(processor := LogProcessor(endpoint=proxy.url, token=TOKEN, spool_dir=spool))
    proxy.answer_all(502)
    provider.get_logger("test").emit(body="hello")
    assert (processor.force_flush(), stats().waiting, stats().dropped) == (False, 1, 0)
    proxy.block("/v1/")
    assert (processor.force_flush(), stats().waiting, stats().dropped) == (True, 0, 1)
    provider.shutdown()
