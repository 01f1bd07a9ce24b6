"""Spans from the real OpenTelemetry SDK, on a clock that the agent moves instead of sleeping."""

import json
import os
import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.trace import Span, SpanKind, StatusCode, get_current_span, use_span

SERVICE_NAME = "scripted-demo"

Attributes = Mapping[str, str | int | float | list[str]]


@contextmanager
def without_otel_variables() -> Iterator[None]:
    """They are meant for the user's own agent, and some (`OTEL_SDK_DISABLED`, headers) yield to no argument."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OTEL_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


def declare(**fields: object) -> None:
    """Sets decision fields on the current span. An attribute cannot hold an object, so those go as JSON."""
    for name, value in fields.items():
        attribute = value if isinstance(value, str | float) else json.dumps(value, ensure_ascii=False)
        get_current_span().set_attribute(f"agent_debugger.{name}", attribute)


class Recorder:
    """Collects the spans of one run."""

    def __init__(self, start_ns: int) -> None:
        self._now_ns = start_ns
        self._finished = InMemorySpanExporter()
        with without_otel_variables():
            resource = Resource.create({"service.name": SERVICE_NAME, "deployment.environment.name": "demo"})
            provider = TracerProvider(resource=resource, shutdown_on_exit=False)
            provider.add_span_processor(SimpleSpanProcessor(self._finished))
            self._tracer = provider.get_tracer("agent_debugger.demo")

    def spans(self) -> tuple[ReadableSpan, ...]:
        return self._finished.get_finished_spans()

    def spend(self, milliseconds: int) -> None:
        self._now_ns += round(milliseconds * random.uniform(0.85, 1.15) * 1e6)

    @contextmanager
    def span(self, operation: str, subject: str, attributes: Attributes) -> Iterator[Span]:
        self.spend(milliseconds=2)
        span = self._tracer.start_span(
            f"{operation} {subject}",
            kind=SpanKind.CLIENT if operation == "chat" else SpanKind.INTERNAL,
            attributes={"gen_ai.operation.name": operation, **attributes},
            start_time=self._now_ns,
        )
        try:
            # Left to itself, the SDK would date an exception by the real clock.
            with use_span(span, record_exception=False, set_status_on_exception=False):
                yield span
        except Exception as error:
            span.record_exception(error, timestamp=self._now_ns)
            span.set_attribute("error.type", type(error).__name__)
            span.set_status(StatusCode.ERROR, str(error))
            raise
        finally:
            span.end(self._now_ns)
