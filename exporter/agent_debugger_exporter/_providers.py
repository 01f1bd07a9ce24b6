"""Joins the application's global providers, or stands in for them until it sets its own.

OpenTelemetry has no public way to change a provider's limits or to replace one. Where its private names are not as
expected, this says so and goes on.
"""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider, sampling
from opentelemetry.util._once import Once

from agent_debugger_exporter import _logs_api as logs
from agent_debugger_exporter._delivery.report import log
from agent_debugger_exporter._settings import variable

STOCK_LIMIT, LIFTED_LIMIT = 128, 100_000

_ANY_ATTRIBUTES = "OTEL_ATTRIBUTE_COUNT_LIMIT"
# Each limit, with the variables by which a user chooses it.
_SPAN_LIMITS = {
    "max_span_attributes": ("OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT", _ANY_ATTRIBUTES),
    "max_event_attributes": ("OTEL_EVENT_ATTRIBUTE_COUNT_LIMIT", _ANY_ATTRIBUTES),
    "max_events": ("OTEL_SPAN_EVENT_COUNT_LIMIT",),
}
_LOG_LIMITS = {"max_log_record_attributes": ("OTEL_LOGRECORD_ATTRIBUTE_COUNT_LIMIT", _ANY_ATTRIBUTES)}


def span_processors() -> tuple[Any, ...]:
    """Those of the global provider."""
    every = getattr(trace.get_tracer_provider(), "_active_span_processor", None)
    return tuple(getattr(every, "_span_processors", ()))


def log_processors() -> tuple[Any, ...]:
    every = getattr(logs.api.get_logger_provider(), "_multi_log_record_processor", None)
    return tuple(getattr(every, "_log_record_processors", ()))


def join_traces(processor: SpanProcessor, service_name: str | None) -> None:
    def join() -> None:
        provider: Any = trace.get_tracer_provider()
        if not hasattr(provider, "add_span_processor"):
            log.warning("agent-debugger: nothing is recorded, as %s takes no span processor.", type(provider).__name__)
            return
        provider.add_span_processor(processor)
        _mention_sampler(getattr(provider, "sampler", None))

    def hand_over() -> None:
        join()
        lift_span_limits()
        # Tracers that were taken from the stand-in now feed the application's exporters too.
        if theirs := getattr(trace.get_tracer_provider(), "_active_span_processor", None):
            stand_in._active_span_processor._span_processors = (theirs,)

    if isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
        stand_in = TracerProvider(resource=_resource(service_name), shutdown_on_exit=False)
        trace.set_tracer_provider(stand_in)
        _allow_one_more(trace, "_TRACER_PROVIDER_SET_ONCE", hand_over)
    join()


def lift_span_limits() -> None:
    provider = trace.get_tracer_provider()
    # Logfire, for one, wraps the SDK's provider.
    limits = getattr(getattr(provider, "provider", provider), "_span_limits", None)
    if not _lift(limits, _SPAN_LIMITS):
        log.warning("agent-debugger: long chats may be cut. Set OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=%d.", LIFTED_LIMIT)


def join_logs(processor: logs.sdk.LogRecordProcessor, service_name: str | None) -> None:
    def join() -> None:
        provider: Any = logs.api.get_logger_provider()
        if hasattr(provider, "add_log_record_processor"):
            provider.add_log_record_processor(processor)
            _lift(getattr(provider, "_log_record_limits", None), _LOG_LIMITS)

    def hand_over() -> None:
        join()
        if theirs := getattr(logs.api.get_logger_provider(), "_multi_log_record_processor", None):
            stand_in._multi_log_record_processor._log_record_processors = (theirs,)

    module = sys.modules[logs.api.set_logger_provider.__module__]
    if isinstance(logs.api.get_logger_provider(), getattr(module, "ProxyLoggerProvider", ())):
        stand_in = logs.sdk.LoggerProvider(resource=_resource(service_name), shutdown_on_exit=False)
        logs.api.set_logger_provider(stand_in)
        _allow_one_more(module, "_LOGGER_PROVIDER_SET_ONCE", hand_over)
    join()


class _OnceThen(Once):
    def __init__(self, then: Callable[[], None]) -> None:
        super().__init__()
        self._then = then

    def do_once(self, func: Callable[[], None]) -> bool:
        if not super().do_once(func):
            return False
        try:
            self._then()
        except Exception:
            log.exception("agent-debugger: could not join the application's provider.")
        return True


def _allow_one_more(module: Any, guard: str, then: Callable[[], None]) -> None:
    """A global provider can be set only once, and ours must not use up the application's turn."""
    if isinstance(getattr(module, guard, None), Once):
        setattr(module, guard, _OnceThen(then))


def _resource(service_name: str | None) -> Resource:
    return Resource.create({"service.name": service_name} if service_name else {})


def _lift(limits: Any, variables: Mapping[str, tuple[str, ...]]) -> bool:
    """In place, as the tracers that already exist share this object. A limit that the user chose stays."""
    for name, chosen_by in variables.items():
        if getattr(limits, name, None) == STOCK_LIMIT and not any(map(variable, chosen_by)):
            setattr(limits, name, LIFTED_LIMIT)
    return all(hasattr(limits, name) for name in variables)


def _mention_sampler(sampler: Any) -> None:
    root = getattr(sampler, "_root", sampler)
    if root is sampling.ALWAYS_OFF or (isinstance(root, sampling.TraceIdRatioBased) and root.rate < 1):
        log.warning("agent-debugger: runs that the sampler %s leaves out are not recorded.", root.get_description())
