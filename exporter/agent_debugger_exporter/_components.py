"""What plugs into OpenTelemetry's SDK. Each is a thin front on a pipeline."""

import os
import time
from collections.abc import Sequence
from typing import Any

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import SpanExporter, SpanExportResult

from agent_debugger_exporter import _logs_api as logs
from agent_debugger_exporter._delivery import exits, registry
from agent_debugger_exporter._delivery.report import log
from agent_debugger_exporter._delivery.worker import OWN_TRACE_ID
from agent_debugger_exporter._providers import TRACES, lift_limits
from agent_debugger_exporter._settings import destination

SpoolDir = str | os.PathLike[str] | None


class _Front:
    def __init__(self, *, endpoint: str | None = None, token: str | None = None, spool_dir: SpoolDir = None) -> None:
        self._pipeline = registry.acquire(destination(endpoint, token), spool_dir)
        self._is_shut_down = False

    def force_flush(self, timeout_millis: float | None = 30_000) -> bool:
        """True if the server has everything. What it lacks is in the spool."""
        return self._pipeline.flush(time.monotonic() + (30_000 if timeout_millis is None else timeout_millis) / 1000)

    def shutdown(self, timeout_millis: float = 30_000, **_: Any) -> None:
        """Takes two seconds at most."""
        if not self._is_shut_down:
            self._is_shut_down = True
            registry.release(self._pipeline)

    def _point_at(self, endpoint: str | None, token: str | None, spool_dir: SpoolDir) -> None:
        before, self._pipeline = self._pipeline, registry.acquire(destination(endpoint, token), spool_dir)
        if not self._is_shut_down:
            registry.release(before, finish=before is not self._pipeline)
        self._is_shut_down = False


class AgentDebuggerSpanProcessor(_Front, SpanProcessor):
    """Sends finished spans through the spool, and open ones as live steps. It needs no exporter."""

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        if span.context.trace_flags.sampled and not self._is_shut_down:
            self._pipeline.opened(span)

    def on_end(self, span: ReadableSpan) -> None:
        if span.context and span.context.trace_flags.sampled:
            self._pipeline.add("traces", span)


class AgentDebuggerSpanExporter(_Front, SpanExporter):
    """For a processor of your own. It sees only finished spans, so there are no live steps."""

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        """Returns once they are in the spool, without waiting for the server."""
        self._pipeline.add_now("traces", spans)
        return SpanExportResult.SUCCESS


class AgentDebuggerLogExporter(_Front, logs.export.LogRecordExporter):
    """Sends log records, which some libraries use for a model's messages, through the spool."""

    def export(self, batch: Sequence[logs.sdk.ReadableLogRecord]) -> logs.export.LogRecordExportResult:
        """Returns once they are in the spool, without waiting for the server."""
        self._pipeline.add_now("logs", [record for record in batch if not _is_our_own(record)])
        return logs.export.LogRecordExportResult.SUCCESS


class LogProcessor(_Front, logs.sdk.LogRecordProcessor):
    def on_emit(self, log_record: logs.sdk.ReadWriteLogRecord) -> None:
        if not _is_our_own(log_record):
            self._pipeline.add("logs", log_record)


class EntryPointSpanExporter(AgentDebuggerSpanExporter):
    """For OTEL_TRACES_EXPORTER. The SDK has just set its provider, so this joins it and gets live steps too."""

    def __init__(self) -> None:
        super().__init__()
        provider = trace.get_tracer_provider()
        self._joined = provider if isinstance(provider, TracerProvider) else None
        if self._joined:
            self._joined.add_span_processor(AgentDebuggerSpanProcessor())
            lift_limits(TRACES)
            exits.handle_sigterm()

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        return super().export([span for span in spans if not self._joined or span.resource != self._joined.resource])


def _is_our_own(record: Any) -> bool:
    """A line of ours, or of the HTTP library about our request, would lead to another request without end."""
    scope = record.instrumentation_scope
    return bool(scope and scope.name == log.name) or record.log_record.trace_id == OWN_TRACE_ID
