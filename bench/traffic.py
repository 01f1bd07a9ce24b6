"""The workload's spans in other shapes than its own batches."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from bench import workload
from bench.workload import Batch

_SUB_AGENT_TURNS = 10


def spans_of_runs(count: int) -> list[Span]:
    """Whole runs, with `count` spans or a few more."""
    spans: list[Span] = []
    for run in range(count):
        if len(spans) >= count:
            break
        spans += workload.run_spans(run)
    return spans


def one_trace(count: int) -> list[Span]:
    """An agent that hands tasks to sub-agents. One conversation of that length would grow with its square."""
    root = Span(span_id=b"\x01" * 8, name="invoke_agent manager", start_time_unix_nano=workload.EPOCH_NS)
    root.attributes.add(key="gen_ai.operation.name").value.string_value = "invoke_agent"
    spans: list[Span] = []
    for task in range(count // (2 * _SUB_AGENT_TURNS)):
        spans += workload.run_spans(task * 100, _SUB_AGENT_TURNS)
        spans[-1].parent_span_id = root.span_id
    root.end_time_unix_nano = spans[-1].end_time_unix_nano
    for span in (*spans, root):
        span.trace_id = workload.trace_id(0)
    return [*spans, root]


def in_requests(spans: Iterable[Span], size: int) -> Iterator[Batch]:
    remaining = iter(spans)
    while share := list(islice(remaining, size)):
        request = ExportTraceServiceRequest()
        resource = request.resource_spans.add()
        resource.resource.attributes.add(key="service.name").value.string_value = "workload"
        resource.scope_spans.add().spans.extend(share)
        yield Batch(request.SerializeToString(), len(share))


def native_calls(spans: Sequence[Span]) -> Iterator[tuple[str, bytes]]:
    """Each path and body. A run's root becomes its start and its end."""
    started = None
    for span in spans:
        run_id, fields = span.trace_id.hex(), {each.key: each.value.string_value for each in span.attributes}
        if run_id != started:
            started = run_id
            yield "/api/ingest/run", json.dumps({"agent": "native", "run_id": run_id}).encode()
        if not span.parent_span_id:
            yield f"/api/ingest/run/{run_id}/complete", b"{}"
            continue
        step: dict[str, object] = {"run_id": run_id, "step_id": span.span_id.hex(), "name": span.name}
        if messages := fields.get("gen_ai.input.messages"):
            given = {"messages": json.loads(messages)}
            step |= {"type": "llm_call", "input": given, "output": json.loads(fields["gen_ai.output.messages"])}
        else:
            given = json.loads(fields["gen_ai.tool.call.arguments"])
            step |= {"type": "tool_call", "input": given, "output": fields["gen_ai.tool.call.result"]}
        yield "/api/ingest/step", json.dumps(step).encode()
