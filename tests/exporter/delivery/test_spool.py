"""Properties of the spool and of what goes into it."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.common.log_encoder import encode_logs
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import InMemoryLogRecordExporter, SimpleLogRecordProcessor
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider

from agent_debugger_exporter._delivery.encoding import encode
from agent_debugger_exporter._delivery.report import Report
from agent_debugger_exporter._delivery.spool import Spool, folder_for

RESOURCES = [Resource({"service.name": name}) for name in "ab"]
TRACER = TracerProvider(shutdown_on_exit=False).get_tracer("test", "1.0")
KEYS = st.text("abcé", min_size=1, max_size=3)
SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False) | st.binary() | KEYS
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3), max_leaves=5
)


def only_batch(kind, items):
    failed = []
    (batch,) = encode(kind, items, None, failed.append)
    assert failed == []
    return batch


def batch_of(numbers):
    spans = [ReadableSpan("s", trace.SpanContext(n, n, False), resource=RESOURCES[n % 2]) for n in numbers]
    return only_batch("traces", spans)


def numbers_in(batch):
    return [int.from_bytes(item.trace_id, "big") for item, _ in batch.items()]


def take_all(spool, kind):
    taken = []
    for entry in spool.entries():
        with ExitStack() as claims:
            if entry.kind == kind and (batch := spool.claim(entry, claims)):
                taken += numbers_in(batch)
                spool.remove(entry)
    return taken


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.sampled_from(["put"] * 6 + ["take", "tear"]), st.integers(0, 99)), min_size=10, max_size=40),
    st.integers(0, 50_000),
)
def test_each_span_is_delivered_once_or_counted_as_dropped(actions, limit):
    with tempfile.TemporaryDirectory() as folder:
        report, delivered, written = Report(), [], 0
        spools = [Spool(Path(folder), limit, report) for _ in range(2)]
        for action, number in actions:
            spool, files = spools[number % 2], sorted(Path(folder).iterdir())
            if action == "put":
                spool.put(batch_of(range(written + 1, written + number + 2)))
                written += number + 1
            elif action == "take":
                delivered += take_all(spool, "traces")
            elif files:
                content = files[number % len(files)].read_bytes()
                files[number % len(files)].write_bytes(content[: len(content) * number // 100])
            assert sum(max(file.stat().st_size, 4096) for file in Path(folder).iterdir()) <= max(limit, 4096)
        delivered += take_all(spools[0], "traces")
    assert len(set(delivered)) == len(delivered) == written - report.dropped


@settings(max_examples=30)
@given(st.lists(st.integers(1, 1000), min_size=2, max_size=20))
def test_halves_hold_the_whole_in_order(numbers):
    batch = batch_of(numbers)
    first, second = batch.halves()
    assert numbers_in(first) + numbers_in(second) == numbers_in(batch)
    assert (first.size, second.size) == (len(numbers_in(first)), len(numbers_in(second)))


@settings(max_examples=40)
@given(st.dictionaries(KEYS, VALUES, max_size=4), st.sampled_from(trace.SpanKind))
def test_the_encoding_is_the_stock_encoders(attributes, kind):
    remote = trace.SpanContext(5, 6, True, trace.TraceFlags(1), trace.TraceState([("vendor", "x")]))
    parent = trace.set_span_in_context(trace.NonRecordingSpan(remote))
    span = TRACER.start_span("s", parent, kind, attributes, [trace.Link(trace.SpanContext(7, 8, False), attributes)])
    span.add_event("e", attributes)
    span.set_status(trace.StatusCode.ERROR, "no")
    span.end()
    assert list(only_batch("traces", [span]).parsed().resource_spans) == list(encode_spans([span]).resource_spans)

    logs, kept = LoggerProvider(RESOURCES[0], shutdown_on_exit=False), InMemoryLogRecordExporter()
    logs.add_log_record_processor(SimpleLogRecordProcessor(kept))
    logs.get_logger("test").emit(context=parent, event_name="e", body=attributes, attributes=attributes)
    records = kept.get_finished_logs()
    assert list(only_batch("logs", records).parsed().resource_logs) == list(encode_logs(records).resource_logs)


def test_a_file_that_one_process_is_sending_is_left_alone_by_another(tmp_path):
    spool = Spool(tmp_path, 1 << 20, Report())
    spool.put(batch_of([1]))
    (entry,) = spool.entries()
    holder = "import fcntl, sys; fcntl.lockf(f := open(sys.argv[1], 'r+b'), fcntl.LOCK_EX); print(flush=True); input()"
    command = [sys.executable, "-c", holder, tmp_path / entry.name]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert take_all(spool, "traces") == []
        other.kill()
    assert take_all(spool, "traces") == [1]


def test_a_folder_is_for_one_server_however_it_is_spelled(tmp_path):
    same = ["http://localhost:80", "http://127.0.0.1", "http://LOCALHOST"]
    others = ["https://localhost:80", "http://localhost:81", "http://localhost/team"]
    assert len({folder_for(tmp_path, url) for url in same}) == 1
    assert len({folder_for(tmp_path, url) for url in same + others}) == 4
