"""One step while it is recorded: a span, from its input to its end. Nothing here raises."""

import os
import traceback
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from opentelemetry import trace

from agent_debugger_exporter._recording import nesting
from agent_debugger_exporter._recording.faults import never_raising
from agent_debugger_exporter._recording.labels import Labels
from agent_debugger_exporter._recording.sessions import SCOPE, session_labels
from agent_debugger_exporter._recording.values import as_text, without_none

Attributes = Mapping[str, Any]

_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_NO = frozenset({"no_content", "false", "0", "no", "off"})
_NO_LABELS = Labels()


def captures_content() -> bool:
    return os.environ.get(_CAPTURE, "").strip().lower() not in _NO


class Step:
    def __init__(
        self,
        name: str,
        describe: Callable[[], Attributes],
        labels: Labels = _NO_LABELS,
        kind: trace.SpanKind = trace.SpanKind.INTERNAL,
    ) -> None:
        """Starts the span with what `describe` gives, so that a pending copy has the input too."""
        self.span: trace.Span = trace.INVALID_SPAN
        # The tool calls that the latest model call directly inside this step asked for, and that have not run.
        self.asked: list[dict[str, Any]] = []
        attributes: Attributes = {}
        with never_raising(f"the input of {name!r}"):
            attributes = without_none(describe())
        with never_raising(f"the step {name!r}"):
            attributes = {**(labels | session_labels()).attributes, **attributes}
            tracer = _tracer_of(trace.get_tracer_provider())
            self.span = tracer.start_span(as_text(name), kind=kind, attributes=attributes)

    def enter(self) -> None:
        with never_raising("a step"):
            # With no provider there is no span, and one that is current from elsewhere stays so.
            nesting.enter(self, self.span if self.span.get_span_context().is_valid else None)

    def leave(self) -> None:
        with never_raising("a step"):
            nesting.leave(self)

    def add(self, describe: Callable[[], Attributes]) -> None:
        with never_raising("a step's output"):
            if self.span.is_recording():
                self.span.set_attributes(without_none(describe()))

    def end(self, raised: BaseException | None = None) -> None:
        with never_raising("a step's error"):
            if raised is not None and _is_failure(raised):
                self._fail(raised)
            elif raised is not None:
                self.span.set_attribute("agent_debugger.stopped_by", type(raised).__name__)
        with never_raising("a step's end"):
            self.span.end()

    def _fail(self, error: BaseException) -> None:
        """The SDK's own way trips over a broken `__str__`, and protobuf over a lone surrogate."""
        kind, message = type(error).__name__, _message(error)
        self.span.set_status(trace.StatusCode.ERROR, f"{kind}: {message}" if message else kind)
        self.span.set_attribute("error.type", kind)
        stack = as_text("".join(traceback.format_exception(error)))
        details = {"exception.type": kind, "exception.message": message, "exception.stacktrace": stack}
        self.span.add_event("exception", details)


def run_id_of(span: trace.Span) -> str | None:
    ids = span.get_span_context()
    return trace.format_trace_id(ids.trace_id) if ids.is_valid else None


def step_id_of(span: trace.Span) -> str | None:
    run_id = run_id_of(span)
    return run_id and f"{run_id}-{trace.format_span_id(span.get_span_context().span_id)}"


@lru_cache(maxsize=1)
def _tracer_of(provider: trace.TracerProvider) -> trace.Tracer:
    return provider.get_tracer(SCOPE)


def _is_failure(raised: BaseException) -> bool:
    """Closing a generator and cancelling a task are none, in any async library."""
    if isinstance(raised, SystemExit):
        return raised.code not in (None, 0)
    if type(raised).__name__ == "BaseExceptionGroup":
        return any(map(_is_failure, getattr(raised, "exceptions", ())))
    return isinstance(raised, Exception | KeyboardInterrupt)


def _message(error: BaseException) -> str:
    try:
        return as_text(str(error))
    except Exception:
        return as_text(error)
