"""Joins the application's global providers, or stands in for them until it sets its own.

OpenTelemetry has no public way to change a provider's limits or to replace one. Where its private names are not as
expected, this says so and goes on.
"""

import atexit
import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider, sampling

from agent_debugger_exporter import _logs_api as logs
from agent_debugger_exporter._delivery.report import log
from agent_debugger_exporter._ids import UnseededIds
from agent_debugger_exporter._settings import variable

STOCK_LIMIT, LIFTED_LIMIT = 128, 100_000

_ANY_ATTRIBUTES = "OTEL_ATTRIBUTE_COUNT_LIMIT"


class _Signal(NamedTuple):
    """Where OpenTelemetry keeps things for traces, or for logs."""

    provider: Callable[[], Any]
    set_provider: Callable[[Any], None]
    new_provider: Callable[..., Any]
    add: str
    guard: str
    fan_out: str
    members: str
    limits: str
    limit_variables: Mapping[str, tuple[str, ...]]

    def processors(self, provider: Any = None) -> tuple[Any, ...]:
        return tuple(getattr(getattr(provider or self.provider(), self.fan_out, None), self.members, ()))


TRACES = _Signal(
    provider=trace.get_tracer_provider,
    set_provider=trace.set_tracer_provider,
    new_provider=partial(TracerProvider, id_generator=UnseededIds()),
    add="add_span_processor",
    guard="_TRACER_PROVIDER_SET_ONCE",
    fan_out="_active_span_processor",
    members="_span_processors",
    limits="_span_limits",
    limit_variables={
        "max_span_attributes": ("OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT", _ANY_ATTRIBUTES),
        "max_event_attributes": ("OTEL_EVENT_ATTRIBUTE_COUNT_LIMIT", _ANY_ATTRIBUTES),
        "max_events": ("OTEL_SPAN_EVENT_COUNT_LIMIT",),
    },
)
LOGS = _Signal(
    provider=logs.api.get_logger_provider,
    set_provider=logs.api.set_logger_provider,
    new_provider=logs.sdk.LoggerProvider,
    add="add_log_record_processor",
    guard="_LOGGER_PROVIDER_SET_ONCE",
    fan_out="_multi_log_record_processor",
    members="_log_record_processors",
    limits="_log_record_limits",
    limit_variables={"max_log_record_attributes": ("OTEL_LOGRECORD_ATTRIBUTE_COUNT_LIMIT", _ANY_ATTRIBUTES)},
)


def join(signal: _Signal, processor: Any, service_name: str | None) -> None:
    if _is_placeholder(type(signal.provider())):
        _stand_in(signal, processor, service_name)
    provider = signal.provider()
    if hasattr(provider, signal.add):
        getattr(provider, signal.add)(processor)
        lift_limits(signal)
        _mention_sampler(getattr(provider, "sampler", None))
    elif signal is TRACES:
        log.warning("agent-debugger: nothing is recorded, as %s takes no span processor.", type(provider).__name__)


def lift_limits(signal: _Signal) -> None:
    """In place, as the tracers that already exist share this object. A limit that the user chose stays."""
    limits = getattr(_unwrapped(signal.provider()), signal.limits, None)
    if limits is None and signal is TRACES:
        log.warning("agent-debugger: long chats may be cut. Set OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=%d.", LIFTED_LIMIT)
    for name, chosen_by in signal.limit_variables.items():
        if getattr(limits, name, None) == STOCK_LIMIT and not any(map(variable, chosen_by)):
            setattr(limits, name, LIFTED_LIMIT)


def _unwrapped(provider: Any) -> Any:
    """Logfire, for one, wraps the SDK's provider."""
    return getattr(provider, "provider", provider)


def _is_placeholder(kind: type) -> bool:
    return kind.__module__.startswith("opentelemetry.") and kind.__name__.startswith("Proxy")


def _stand_in(signal: _Signal, processor: Any, service_name: str | None) -> None:
    module = sys.modules[type(signal.provider()).__module__]
    resource = Resource.create({"service.name": service_name} if service_name else {})
    stand_in = signal.new_provider(resource=resource, shutdown_on_exit=False)
    shut_down_elsewhere = [processor]

    def hand_over() -> None:
        # An application may take the global provider, add to it and set it again, perhaps inside a wrapper.
        if _unwrapped(signal.provider()) is stand_in or processor in signal.processors():
            return
        join(signal, processor, service_name)
        # Tracers that were taken from the stand-in now feed the application's exporters too, and ours through them.
        if theirs := getattr(signal.provider(), signal.fan_out, None):
            guests = [each for each in signal.processors(stand_in) if each is not processor]
            setattr(getattr(stand_in, signal.fan_out), signal.members, (*guests, theirs))
            shut_down_elsewhere.append(theirs)

    def shut_down_guests() -> None:
        for each in signal.processors(stand_in):
            if each not in shut_down_elsewhere:
                each.shutdown()

    signal.set_provider(stand_in)
    atexit.register(shut_down_guests)
    # A global provider can be set only once, and ours must not use up the application's turn.
    if hasattr(guard := getattr(module, signal.guard, None), "do_once"):
        setattr(module, signal.guard, _OnceThen(type(guard)(), hand_over))
    elif signal is TRACES:
        log.warning("agent-debugger: a tracer provider that is set after setup() will be ignored. Set it before.")


class _OnceThen:
    def __init__(self, once: Any, then: Callable[[], None]) -> None:
        self._once, self._then = once, then

    def do_once(self, func: Callable[[], None]) -> bool:
        if not self._once.do_once(func):
            return False
        try:
            self._then()
        except Exception:
            log.exception("agent-debugger: could not join the application's provider.")
        return True


def _mention_sampler(sampler: Any) -> None:
    root = getattr(sampler, "_root", sampler)
    if root is sampling.ALWAYS_OFF or (isinstance(root, sampling.TraceIdRatioBased) and root.rate < 1):
        log.warning("agent-debugger: runs that the sampler %s leaves out are not recorded.", root.get_description())
