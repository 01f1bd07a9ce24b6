"""What the benchmarks share: sending the workload, timing a call, and the floor."""

import os
import platform
import statistics
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)

from bench.server import Server
from bench.workload import Batch

MB = 10**6
PATIENCE_SECONDS = 900

Result = TypeVar("Result")


def machine() -> str:
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"


def send(server: Server, batch: Batch, headers: dict[str, str] | None = None) -> int:
    """Returns once the batch is acknowledged, with how often it was told to wait."""
    deadline, refusals = time.monotonic() + PATIENCE_SECONDS, 0
    headers = {"Content-Type": "application/x-protobuf", **(headers or {})}
    while (reply := server.http.post("/v1/traces", content=batch.body, headers=headers)).status_code == 503:
        if time.monotonic() > deadline:
            break
        refusals += 1
        time.sleep(float(reply.headers.get("Retry-After", 1)))
    if not reply.is_success or ExportTraceServiceResponse.FromString(reply.content).partial_success.rejected_spans:
        sys.exit(f"The server did not take a whole request: {reply.status_code} {reply.content[:300]!r}")
    return refusals


def wait_until_indexed(server: Server) -> None:
    """For our server. Work waits until the search index has committed it."""

    def is_done() -> bool:
        return not server.http.get("/api/health/ingest").raise_for_status().json()["spans_waiting"]

    server.wait_until("all is searchable", is_done, PATIENCE_SECONDS, every=0.05)


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def percentile_95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


@contextmanager
def meanwhile(work: Callable[[], object], pause: float) -> Iterator[None]:
    """Does the work again and again, on a thread."""
    has_ended = threading.Event()

    def repeat() -> None:
        while not has_ended.wait(pause):
            work()

    with ThreadPoolExecutor(1) as pool:
        repeating = pool.submit(repeat)
        try:
            yield
        finally:
            has_ended.set()
        repeating.result()


def floor_rate(batches: Iterable[Batch]) -> float:
    """Spans per CPU-second when only parsing the protobuf and reading each attribute, as any Python receiver must."""
    began, spans = time.process_time(), 0
    for batch in batches:
        spans += batch.spans
        for resource in ExportTraceServiceRequest.FromString(batch.body).resource_spans:
            for scope in resource.scope_spans:
                for span in scope.spans:
                    _ = {each.key: each.value.string_value or each.value.int_value for each in span.attributes}
    return spans / (time.process_time() - began)
