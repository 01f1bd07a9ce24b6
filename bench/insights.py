"""Sends many generated runs to a real server, and times the questions that span them all."""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from bench.server import Server, running_server

RUNS_PER_REQUEST = 100
REPEATS = 5
PLANTED = "tool_7"

# Each with its target in milliseconds, if it has one.
QUESTIONS = {
    "/api/runs?limit=50&forks=false": None,  # With no filter it would come from memory.
    "/api/stats": 300,
    "/api/stats?group_by=prompt_version": 300,
    "/api/stats?group_by=user_id": 300,
    "/api/stats?group_by=metadata.plan": 300,
    "/api/stats?group_by=model": 300,
    "/api/stats?group_by=tool": 300,
    "/api/stats/history?group_by=version": 300,
    "/api/stats/compare?group_by=version": 300,
    "/api/batches?group_by=version": None,
    "/api/errors": None,
    "/api/runs?flagged=any": None,
    "/api/patterns": 3000,
}

_MONTH_NS = 30 * 86_400 * 10**9


def generated_runs(count: int) -> Iterator[list[Span]]:
    """Three agents with 30 tools. A run fails more often if it calls the planted one."""
    chance, began = random.Random(0), time.time_ns() - _MONTH_NS
    for number in range(count):
        tools = [f"tool_{int(30 * chance.random() ** 2)}" for _ in range(chance.randint(2, 6))]
        fails = chance.random() < (0.4 if PLANTED in tools else 0.15)
        steps = [step for name in tools for step in (_model_call(chance), _tool_call(chance, name))]
        steps.append(_model_call(chance))
        root = _root(chance, number * 4 // count, fails)
        clock = root.start_time_unix_nano = began + number * _MONTH_NS // count
        for step in steps:
            step.parent_span_id, step.start_time_unix_nano = (1).to_bytes(8), clock
            clock = step.end_time_unix_nano = clock + round(chance.lognormvariate(20, 0.5))
        root.end_time_unix_nano = clock
        for position, span in enumerate([root, *steps], start=1):
            span.trace_id, span.span_id = (number + 1).to_bytes(16), position.to_bytes(8)
        yield [root, *steps]


def _root(chance: random.Random, version: int, fails: bool) -> Span:
    root = _span(
        {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.agent.name": chance.choice(["support"] * 4 + ["billing", "search"]),
            "gen_ai.agent.version": f"1.{version}",
            "user.id": f"user-{chance.randrange(5000)}",
            "agent_debugger.outcome": "failure" if fails else "success",
            "agent_debugger.prompt_version": f"prompt-{chance.randrange(8)}",
            "agent_debugger.metadata.task_id": chance.randrange(2000),
            "agent_debugger.metadata.plan": chance.choice(["free", "team", "enterprise"]),
        }
    )
    if chance.random() < 0.3:
        event = root.events.add(name="gen_ai.evaluation.result")
        event.attributes.add(key="gen_ai.evaluation.name").value.string_value = "helpful"
        event.attributes.add(key="gen_ai.evaluation.score.value").value.int_value = chance.randint(1, 5 - 2 * fails)
    return root


def _model_call(chance: random.Random) -> Span:
    return _span(
        {
            "gen_ai.operation.name": "chat",
            "gen_ai.request.model": chance.choice(["gpt-4o", "gpt-4o-mini"]),
            "gen_ai.usage.input_tokens": chance.randint(500, 5000),
            "gen_ai.usage.output_tokens": chance.randint(10, 500),
        }
    )


def _tool_call(chance: random.Random, name: str) -> Span:
    arguments = {"id": f"id-{chance.randrange(10**6)}", "mode": chance.choice("abcd"), "amount": chance.randrange(2000)}
    fields = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
    span = _span({**fields, "gen_ai.tool.call.arguments": json.dumps(arguments)})
    if chance.random() < 0.03:
        span.status.code = Status.STATUS_CODE_ERROR
        span.status.message = chance.choice([f"{arguments['id']} not found", f"timed out after {chance.random()} s"])
    return span


def _span(attributes: dict[str, Any]) -> Span:
    span = Span(name="span")
    for key, value in attributes.items():
        setattr(span.attributes.add(key=key).value, "int_value" if isinstance(value, int) else "string_value", value)
    return span


def send(server: Server, runs: Iterator[list[Span]]) -> None:
    while batch := list(islice(runs, RUNS_PER_REQUEST)):
        request = ExportTraceServiceRequest()
        request.resource_spans.add().scope_spans.add().spans.extend(span for run in batch for span in run)
        body, headers = request.SerializeToString(), {"Content-Type": "application/x-protobuf"}
        while (reply := server.http.post("/v1/traces", content=body, headers=headers)).status_code == 503:
            time.sleep(1)
        reply.raise_for_status()


def timed_ms(server: Server, path: str) -> float:
    began = time.perf_counter()
    server.http.get(path).raise_for_status()
    return 1000 * (time.perf_counter() - began)


def report(server: Server) -> None:
    server.http.get("/api/check").raise_for_status()
    total = server.http.get("/api/stats").json()["total"]
    print(f"{total['runs']:,} runs with {total['llm_calls'] + total['tool_calls']:,} calls. Median of {REPEATS}.")
    listing = 0.0
    for path, target in QUESTIONS.items():
        median = statistics.median(timed_ms(server, path) for _ in range(REPEATS))
        listing = listing or median
        verdict = f", {'within' if median < target else 'OVER'} {target:,} ms" if target else ""
        print(f"{path:40} {median:6,.0f} ms, {median / listing:5.1f}x a list of runs{verdict}", flush=True)
    found = server.http.get("/api/patterns?kind=failure").json()
    planted = sum(f"call {PLANTED} fail" in pattern["description"] for pattern in found["patterns"])
    print(f"Failure patterns among {found['tried']:,} tests: {len(found['patterns'])}, of which {planted} are planted.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=50_000, help="runs to send (default: %(default)s)")
    parser.add_argument("--keep", type=Path, help="a folder to keep the data in, and to use again without sending")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="agent-debugger-bench-") as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        with running_server(folder) as server:
            if not server.http.get("/api/runs?limit=1").json()["runs"]:
                send(server, generated_runs(options.runs))
            report(server)


if __name__ == "__main__":
    main()
