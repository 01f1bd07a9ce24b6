"""Compares the exporter with OpenTelemetry's stock BatchSpanProcessor: the agent's cost, and losses in an outage."""

import argparse
import json
import logging
import os
import statistics
import tempfile
import time
from pathlib import Path

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import Tracer

from agent_debugger_exporter import AgentDebuggerSpanProcessor
from bench.measures import wait_until_indexed
from bench.server import Server, launched, running_server

SPANS_PER_RUN = 11
# Long enough for both background threads to compete with the agent's.
RUNS_PER_ROUND = 2000
RUNS_PER_SECOND = 2
MESSAGES = json.dumps([{"role": "user", "parts": [{"type": "text", "content": "Where is my order? " * 20}]}] * 10)


def provider_with(processor: SpanProcessor) -> TracerProvider:
    provider = TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(processor)
    return provider


def contenders(server: Server, spool: Path, stock_queue: int | None = None) -> dict[str, TracerProvider]:
    url = str(server.http.base_url).rstrip("/")
    return {
        "stock": provider_with(BatchSpanProcessor(OTLPSpanExporter(f"{url}/v1/traces"), stock_queue)),
        "ours": provider_with(AgentDebuggerSpanProcessor(endpoint=url, spool_dir=spool)),
    }


def run_agent(tracer: Tracer) -> str:
    """Five model calls and five tools that take no time, so that all the cost is the tracing's."""
    with tracer.start_as_current_span("run", attributes={"gen_ai.operation.name": "invoke_agent"}) as root:
        for turn in range(5):
            chat = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "m", "gen_ai.input.messages": MESSAGES}
            with tracer.start_as_current_span("chat", attributes=chat) as span:
                span.set_attribute("gen_ai.usage.input_tokens", 900 + turn)
            tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "find"}
            with tracer.start_as_current_span("execute_tool find", attributes=tool) as span:
                span.set_attribute("gen_ai.tool.call.result", f"order {turn}")
    return f"{root.get_span_context().trace_id:032x}"


def one_round(provider: TracerProvider) -> list[float]:
    """Microseconds a span: the thread's CPU, wall time, and the whole process's CPU until all is delivered."""
    tracer = provider.get_tracer("bench")
    thread, wall, process = time.thread_time(), time.perf_counter(), time.process_time()
    for _ in range(RUNS_PER_ROUND):
        run_agent(tracer)
    seconds = [time.thread_time() - thread, time.perf_counter() - wall]
    provider.force_flush(120_000)
    seconds.append(time.process_time() - process)
    return [each * 1e6 / (RUNS_PER_ROUND * SPANS_PER_RUN) for each in seconds]


def measure_cost(folder: Path, rounds: int) -> None:
    with running_server(folder) as server:
        # With its usual queue the stock processor would drop most spans, and so save their cost.
        providers = contenders(server, folder / "spool", stock_queue=RUNS_PER_ROUND * SPANS_PER_RUN)
        results: dict[str, list[list[float]]] = {name: [] for name in providers}
        for number in range(rounds):
            for name in sorted(providers, reverse=bool(number % 2)):
                results[name].append(one_round(providers[name]))
                # Or the server's indexing would compete with the next round.
                wait_until_indexed(server)
        for provider in providers.values():
            provider.shutdown()
    print(f"Microseconds a span, mean of {rounds} alternating rounds of {RUNS_PER_ROUND * SPANS_PER_RUN:,} spans")
    for column, title in enumerate(["Agent's thread, CPU", "Agent's thread, wall", "Whole process, CPU"]):
        stock, ours = (statistics.mean(row[column] for row in results[name]) for name in ("stock", "ours"))
        print(f"  {title:22} stock {stock:6.1f}  ours {ours:6.1f}  ratio {ours / stock:.2f}")


def measure_outage(folder: Path, seconds: int) -> None:
    """The server is stopped, and later started again on the same ports. Both agents work on throughout."""
    with running_server(folder) as server:
        providers = contenders(server, folder / "spool")
        runs: dict[str, list[str]] = {name: [] for name in providers}

        def work_for(duration: float) -> None:
            for _ in range(int(duration * RUNS_PER_SECOND)):
                for name, provider in providers.items():
                    runs[name].append(run_agent(provider.get_tracer("bench")))
                time.sleep(1 / RUNS_PER_SECOND)

        work_for(5)
        server.stop()
        work_for(seconds)
        with launched(server.launch, folder):
            work_for(10)
            print(f"Spans lost across an outage of {seconds} s")
            for name, provider in providers.items():
                provider.shutdown()
                made = len(runs[name]) * SPANS_PER_RUN
                kept = sum(server.http.get(f"/api/runs/{run}").json().get("step_count", 0) for run in runs[name])
                print(f"  {name:6} {made - kept:,} of {made:,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--outage", type=int, default=60, help="seconds")
    arguments = parser.parse_args()
    for name in [name for name in os.environ if name.startswith(("AGENT_", "OTEL_"))]:
        del os.environ[name]
    logging.disable(logging.ERROR)
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        measure_cost(Path(first), arguments.rounds)
        measure_outage(Path(second), arguments.outage)


if __name__ == "__main__":
    main()
