"""The server's own figures, for Prometheus. No label holds anything that a sender chose."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate

from prometheus_client import CollectorRegistry, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from agent_debugger import __version__
from agent_debugger.api.backend import Backend
from agent_debugger.api.traffic import BUCKET_SECONDS, Traffic
from agent_debugger.model.errors import Unavailable
from agent_debugger.model.runs import RunFilter

_PREFIX = "agent_debugger_"


def exposition(backend: Backend, of_traffic: list[Metric]) -> bytes:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Ready([*_of_server(backend), *_of_ingest(backend), *_of_store(backend), *of_traffic]))
    return generate_latest(registry)


def of_traffic(traffic: Traffic) -> list[Metric]:
    requests = _counter("http_requests", "HTTP requests.", ["method", "route", "status"], traffic.requests.items())
    latencies = HistogramMetricFamily(
        f"{_PREFIX}http_request_duration_seconds", "Time until the answer began.", labels=["method", "route"]
    )
    bounds = [*map(str, BUCKET_SECONDS), "+Inf"]
    for labels, latency in traffic.latencies.items():
        latencies.add_metric(labels, list(zip(bounds, accumulate(latency.counts), strict=True)), latency.seconds)
    return [requests, latencies]


def _of_server(backend: Backend) -> Iterator[Metric]:
    build = GaugeMetricFamily(f"{_PREFIX}build_info", "The version that is running.", labels=["version"])
    build.add_metric([__version__], 1)
    yield build
    is_healthy = False
    with suppress(Unavailable):
        backend.check_health()
        is_healthy = True
    yield _gauge("healthy", "1 while the server can write and index.", is_healthy)
    yield _counter("failed_sign_ins", "Wrong tokens, typed or sent.", [], [((), backend.gate.failed_sign_ins)])


def _of_ingest(backend: Backend) -> Iterator[Metric]:
    received, _ = backend.tally.snapshot()
    refused, rejected = backend.tally.totals()
    for name, what in (("requests", "Requests with data"), ("spans", "Spans and native steps"), ("logs", "Logs")):
        counts = [((each.transport,), getattr(each, name)) for each in received]
        yield _counter(f"received_{name}", f"{what} that were acknowledged.", ["transport"], counts)
    yield _counter("refused_requests", "Requests with data that got an error.", ["transport", "retryable"], refused)
    for signal, name in (("traces", "spans"), ("logs", "logs")):
        counts = [((transport,), count) for (transport, each), count in rejected if each == signal]
        yield _counter(f"refused_{name}", "Left out of an OTLP request that was otherwise kept.", ["transport"], counts)


def _of_store(backend: Backend) -> Iterator[Metric]:
    """What a failing store cannot tell is left out."""
    store = backend.store
    with suppress(Unavailable):
        used, free = store.disk_space()
        yield _gauge("disk_used_bytes", "The record and the indexes.", used)
        yield _gauge("disk_free_bytes", "Free on the store's disk.", free)
        backlog = store.journal.backlog()
        lag = max(time.time_ns() - backlog.oldest_queued_at, 0) / 1e9 if backlog.oldest_queued_at else 0
        yield _gauge("index_backlog_spans", "Acknowledged, and not yet searchable.", backlog.spans)
        yield _gauge("index_lag_seconds", "How long the oldest of those has waited.", lag)
        yield _gauge("reindex_backlog_runs", "Runs that a rebuild has yet to read.", store.journal.background_count())
        yield _gauge("runs", "Runs with an agent in them.", store.analytics.count(RunFilter()))
        yield _gauge("traces", "All runs, also those with no agent.", store.analytics.count(RunFilter(all=True)))


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(_PREFIX + name, meaning, value)


def _counter(name: str, meaning: str, labels: list[str], counts: Iterable[tuple[tuple[object, ...], int]]) -> Metric:
    family = CounterMetricFamily(_PREFIX + name, meaning, labels=labels)
    for values, count in counts:
        family.add_metric([str(each).lower() if isinstance(each, bool) else str(each) for each in values], count)
    return family


class _Ready(Collector):
    def __init__(self, metrics: list[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> list[Metric]:
        return self._metrics
