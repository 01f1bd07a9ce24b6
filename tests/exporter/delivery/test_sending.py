import asyncio
import contextvars
import gzip
import stat
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from opentelemetry import context, trace
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import BatchLogRecordProcessor
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider, sampling
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from agent_debugger_exporter import AgentDebuggerLogExporter, AgentDebuggerSpanExporter, stats
from agent_debugger_exporter._delivery import connection, encoding, pipeline, sender, timing
from tests.exporter.delivery.agents import TOKEN, full_steps, outputs, run_id, statuses
from tests.exporter.delivery.proxy import HANG, HANG_UP, is_pending
from tests.server import eventually


def warnings_of(server, run):
    return [warning["code"] for warning in server.run(run)["warnings"]]


def test_threads_and_tasks_lose_nothing_even_when_crowded(agent, server, monkeypatch):
    monkeypatch.setattr(pipeline, "CROWDED_ITEMS", 20)

    async def task(number):
        with agent.tool(f"task{number}"):
            await asyncio.sleep(0)

    async def tasks():
        await asyncio.gather(*map(task, range(50)))

    with agent.root() as root, ThreadPoolExecutor(8) as pool:
        for job in [pool.submit(contextvars.copy_context().run, asyncio.run, tasks()) for _ in range(8)]:
            job.result()
    assert agent.flush()
    assert server.run(run_id(root))["tool_calls"] == 400
    assert (stats().sent, stats().waiting, stats().dropped) == (401, 0, 0)


@pytest.mark.parametrize("answer", [500, 503, 403, HANG_UP, (200, {"content-type": "text/html"})])
def test_what_the_server_missed_arrives_when_it_is_back(agent, proxy, server, answer):
    proxy.answer_all(answer)
    run = agent.run("kept")
    assert not agent.flush()
    assert (stats().waiting, bool(stats().problem)) == (2, True)
    proxy.answer_all(None)
    eventually(lambda: stats().waiting == 0)
    assert outputs(server, run) == ["kept"]


def test_a_refused_token_keeps_the_spans_privately_and_says_why_once(new_agent, server, spool, caplog):
    refused = new_agent(token="wrong-secret")
    run = refused.run("kept")
    assert [refused.flush(), refused.flush()] == [False, False]
    refused.provider.shutdown()
    (message,) = caplog.messages
    assert "401" in message and "AGENT_INGEST_TOKEN" in message and "wrong-secret" not in message
    for path in [spool, *spool.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600)
        assert "wrong-secret" not in str(path) and (path.is_dir() or b"wrong-secret" not in gunzipped(path))
    assert new_agent().flush()
    assert outputs(server, run) == ["kept"]


def gunzipped(path):
    return gzip.decompress(path.read_bytes())


def test_a_spool_is_never_sent_to_another_server(new_agent, proxy, new_proxy):
    proxy.answer_all(503)
    first, other = new_agent(), new_proxy()
    first.run("private")
    first.provider.shutdown()
    assert new_agent(endpoint=other.url).flush()
    assert other.seen == []


def test_a_redirect_is_not_followed_and_loopback_takes_no_proxy(new_agent, proxy, new_proxy, monkeypatch):
    elsewhere = new_proxy()
    monkeypatch.setenv("http_proxy", elsewhere.url)
    monkeypatch.setenv("no_proxy", "")
    proxy.answer_all((307, {"location": f"{elsewhere.url}/v1/traces"}))
    agent = new_agent()
    agent.run()
    assert not agent.flush()
    assert (stats().waiting, "redirect" in stats().problem, elsewhere.seen) == (1, True, [])


def test_no_request_comes_before_the_time_that_the_server_asked_for(agent, proxy):
    proxy.answer_all((429, {"retry-after": "200"}))
    agent.run()
    assert [agent.flush() for _ in range(3)] == [False] * 3
    assert len(proxy.seen) == 1


def test_a_flush_waits_out_a_short_retry_after(agent, proxy):
    proxy.rule = lambda request: None if proxy.seen else (503, {"retry-after": "1"})
    agent.run()
    assert agent.flush()


def test_413_splits_down_to_the_one_span_that_stays(new_agent, proxy, server, caplog):
    proxy.rule = lambda request: 413 if len(request.body) > 6000 else None
    agent, results = new_agent(), [f"{number} {'x' * 1000}" for number in range(20)]
    run = agent.run(*results[:7], "y" * 9000, *results[7:])
    assert not agent.flush()
    assert outputs(server, run) == results
    assert (stats().waiting, stats().dropped) == (1, 0)
    assert "413" in caplog.text
    assert warnings_of(server, run) == ["spans_dropped"]
    agent.provider.shutdown()
    proxy.answer_all(None)
    assert new_agent().flush()
    assert len(outputs(server, run)) == 21


def test_a_partial_success_is_counted_and_reported(agent, server, caplog):
    agent.processor.on_end(
        ReadableSpan("no id", trace.SpanContext(7, 0, False, trace.TraceFlags(1)), start_time=1, end_time=2)
    )
    run = agent.run("fine")
    agent.provider.shutdown()
    assert outputs(server, run) == ["fine"]
    assert "dropped 1 spans or log records. The server rejected them" in caplog.text


def test_a_full_spool_drops_the_oldest_and_the_run_says_so(new_agent, proxy, server, spool, monkeypatch, caplog):
    monkeypatch.setenv("AGENT_SPOOL_MAX_SIZE", "40000")
    proxy.answer_all((503, {"retry-after": "200"}))
    agent = new_agent()
    with agent.root() as root:
        for number in range(30):
            with agent.tool(f"tool{number}"):
                pass
            agent.flush()
    agent.flush()
    assert sum(max(file.stat().st_size, 4096) for file in spool.glob("*/*")) <= 40000
    dropped = stats().dropped
    agent.provider.shutdown()
    proxy.answer_all(None)
    assert new_agent().flush()
    assert 0 < dropped < 30
    assert [step["name"] for step in server.steps(run_id(root), "tool_call")] == [
        f"tool{n}" for n in range(dropped, 30)
    ]
    assert warnings_of(server, run_id(root)) == ["spans_dropped"]
    assert "AGENT_SPOOL_MAX_SIZE" in caplog.text


def test_a_torn_file_costs_only_itself(new_agent, proxy, server, spool, caplog):
    proxy.answer_all(503)
    first = new_agent()
    with first.tool("torn"):
        pass
    first.flush()
    (file,) = spool.glob("*/*.traces.gz")
    run = first.run("whole")
    first.provider.shutdown()
    file.write_bytes(file.read_bytes()[:-20])
    file.with_name("notes.txt").write_text("not ours")
    proxy.answer_all(None)
    second = new_agent()
    assert second.flush()
    assert (outputs(server, run), stats().dropped) == (["whole"], 1)
    assert [path.name for path in spool.glob("*/*")] == ["notes.txt"]
    second.provider.shutdown()
    assert "damaged" in caplog.text


def test_without_a_disk_spans_wait_in_memory(new_agent, proxy, server, spool, caplog):
    spool.write_text("a file, so no folder can be made here")
    proxy.answer_all(503)
    agent = new_agent()
    run = agent.run("kept")
    assert not agent.flush()
    assert "in memory" in caplog.text
    proxy.answer_all(None)
    assert agent.flush()
    assert outputs(server, run) == ["kept"]
    proxy.answer_all(503)
    agent.run("lost")
    agent.provider.shutdown()
    assert "dropped 2 spans or log records. The process ended" in caplog.text


def test_shutdown_does_not_wait_for_a_server_or_a_name_that_hangs(new_agent, proxy, spool, monkeypatch):
    monkeypatch.setattr(timing, "EXIT", 0.2)
    monkeypatch.setattr(timing, "REQUEST", None)
    proxy.answer_all(HANG)
    unanswered = new_agent()
    unanswered.run()
    eventually(lambda: proxy.seen)
    unanswered.provider.shutdown()

    def resolve(*_):
        proxy.closed.wait()
        raise OSError("no such name")

    monkeypatch.setattr("socket.getaddrinfo", resolve)
    unresolved = new_agent()
    unresolved.run()
    unresolved.provider.shutdown()
    eventually(lambda: len(list(spool.glob("*/*.traces.gz"))) == 2)


def test_odd_values_arrive_as_text_and_a_broken_span_costs_only_itself(agent, server):
    with agent.root() as root:
        with agent.tool("odd", **{"gen_ai.tool.call.result": "half \ud83d pair", "wide": 2**70}) as span:
            span.update_name("name \udc80")
        agent.tracer.start_span("broken", start_time=-5).end()
    assert agent.flush()
    (step,) = full_steps(server, run_id(root), "tool_call")
    assert (step["output"], step["metadata"]["wide"]) == ("half \\ud83d pair", str(2**70))
    assert (stats().dropped, warnings_of(server, run_id(root))) == (1, ["spans_dropped"])


def test_our_requests_are_hidden_from_instrumentation(agent, monkeypatch):
    plain, suppressed = connection.httpx.HTTPTransport.handle_request, []

    def traced(transport, request):
        if (
            request.headers.get("user-agent") == "agent-debugger-exporter"
            and "sender" in threading.current_thread().name
        ):
            suppressed.append(context.get_value(context._SUPPRESS_INSTRUMENTATION_KEY))
            agent.tracer.start_span("a careless instrumentation's").end()
        return plain(transport, request)

    monkeypatch.setattr(connection.httpx.HTTPTransport, "handle_request", traced)
    agent.run()
    assert agent.flush() and agent.flush()
    assert (set(suppressed), stats().sent) == ({True}, 1)


def test_spans_that_the_sampler_leaves_out_are_not_sent(new_agent, proxy):
    agent = new_agent(sampler=sampling.StaticSampler(sampling.Decision.RECORD_ONLY))
    with agent.root():
        assert agent.flush()
    assert agent.flush()
    assert proxy.seen == []


def test_the_exporters_work_under_the_stock_processors(proxy, server, spool):
    where = {"endpoint": proxy.url, "token": TOKEN, "spool_dir": spool}
    traces, logs = TracerProvider(shutdown_on_exit=False), LoggerProvider(shutdown_on_exit=False)
    traces.add_span_processor(BatchSpanProcessor(AgentDebuggerSpanExporter(**where)))
    logs.add_log_record_processor(BatchLogRecordProcessor(AgentDebuggerLogExporter(**where)))
    with traces.get_tracer("test").start_as_current_span("chat", attributes={"gen_ai.operation.name": "chat"}) as span:
        logs.get_logger("test").emit(event_name="gen_ai.user.message", body={"content": "hello"})
        logs.get_logger("agent_debugger_exporter").emit(body="a line of our own")
    traces.shutdown()
    logs.shutdown()
    (step,) = server.steps(run_id(span))
    assert server.get(f"/api/steps/{step['id']}/context")["messages"][0]["parts"][0]["content"] == "hello"
    assert not any(b"our own" in request.body for request in proxy.seen)


def test_an_otel_endpoint_gets_the_token_and_live_steps_once_it_is_known_as_ours(new_agent, server, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.otlp_port}")
    agent = new_agent(endpoint=None)
    with agent.tool("slow") as span:
        assert agent.flush()
        assert statuses(server, run_id(span)) == {"slow": "running"}


def test_a_collector_gets_its_own_key_and_finished_spans_only(new_agent, proxy, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", proxy.url)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-api-key=their%20key")
    proxy.rule = lambda request: 200 if request.path == "/v1/traces" else 404
    agent = new_agent(endpoint=None)
    with agent.root():
        assert agent.flush()
    assert agent.flush()
    assert [is_pending(span) for span in proxy.spans()] == [False]
    assert {(seen.headers["x-api-key"], seen.headers.get("authorization")) for seen in proxy.seen} == {
        ("their key", None)
    }


def test_a_span_that_no_request_may_hold_arrives_cut(agent, server, monkeypatch):
    monkeypatch.setattr(encoding, "LARGEST_ITEM", 5000)
    monkeypatch.setattr(encoding, "KEPT_OF_EACH_TEXT", 100)
    run = agent.run("x" * 6000, "y" * 4000)
    assert agent.flush()
    assert (outputs(server, run), warnings_of(server, run)) == (["x" * 100 + "…", "y" * 4000], ["spans_dropped"])


def test_a_bulky_span_of_an_earlier_process_does_not_hold_up_newer_ones(new_agent, proxy, server, monkeypatch):
    monkeypatch.setattr(sender, "_BULKY_BYTES", 5000)
    monkeypatch.setattr(timing, "LIVE_AFTER", 3600)
    proxy.answer_all(503)
    first = new_agent()
    with first.tool("bulky", **{"gen_ai.tool.call.result": "x" * 6000}):
        pass
    first.flush()
    run = first.run("small")
    first.provider.shutdown()
    proxy.rule = lambda request: 503 if len(request.body) > 5000 else None
    assert not new_agent().flush()
    assert outputs(server, run) == ["small"]


def test_a_stuck_disk_slows_an_agent_with_large_spans_and_hides_none(agent, monkeypatch):
    inner, is_stuck, is_free, pauses = agent.processor._pipeline, threading.Event(), threading.Event(), []
    monkeypatch.setattr(inner._spool, "put", lambda *_, **__: (is_stuck.set(), is_free.wait()))
    monkeypatch.setattr(timing, "LIVE_AFTER", 3600)
    monkeypatch.setattr(pipeline, "CROWDED_BYTES", 300_000)
    monkeypatch.setattr(pipeline, "time", SimpleNamespace(monotonic=time.monotonic, sleep=pauses.append))
    try:
        for _ in range(6):
            agent.tracer.start_span("large", attributes={"text": "x" * 100_000}).end()
            assert is_stuck.wait(20)
        assert (len(pauses), stats().waiting) == (2, 6)
    finally:
        is_free.set()
