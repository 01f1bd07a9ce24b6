"""How the time and size of each export grow with the run: `python -m bench.export`."""

import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import get_args

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from agent_debugger.access.config import Config
from agent_debugger.api.backend import Backend
from agent_debugger.api.dashboard import VIEWER
from agent_debugger.debug.export.formats import export
from agent_debugger.debug.export.selection import of_ids
from agent_debugger.model.exports import ExportFormat
from bench import workload

SHORT, LONG = 1000, 5000
_TURNS = 10


def _record(backend: Backend, steps: int) -> str:
    """The workload's runs of 20 steps, as sub-agents in one trace."""
    trace_id = workload.trace_id(steps)
    for task in range(steps // (2 * _TURNS)):
        request = ExportTraceServiceRequest()
        spans = request.resource_spans.add().scope_spans.add().spans
        spans.extend(workload.run_spans(task * 100, _TURNS))
        for span in spans:
            span.trace_id = trace_id
        backend.otlp.receive("traces", "protobuf", request.SerializeToString())
    run_id = backend.recordings.run(trace_id.hex()).id
    while backend.store.journal.pending(1):
        time.sleep(0.1)
    return run_id


def _measure(backend: Backend, run_id: str, format: ExportFormat) -> tuple[float, int]:
    backend.timelines.forget(run_id)
    began = time.process_time()
    content = export(backend.timelines, of_ids(backend.timelines, [run_id]), format, VIEWER).content
    size = sum(map(len, content))
    return time.process_time() - began, size


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, closing(Backend(Config(data_dir=Path(folder)))) as backend:
        runs = [_record(backend, steps) for steps in (SHORT, LONG)]
        print(f"{LONG:,} steps, and the ratio to {SHORT:,} steps")
        for format in get_args(ExportFormat):
            (short_time, short_size), (seconds, size) = (_measure(backend, run_id, format) for run_id in runs)
            growth = f"x{seconds / short_time:.1f}, {size / 1e6:5.1f} MB x{size / short_size:.1f}"
            print(f"{format:5} {seconds:5.1f} CPU-s {growth}", flush=True)


if __name__ == "__main__":
    main()
