"""`setup`, and the calls that go with it."""

import threading
import time
from typing import Any

from agent_debugger_exporter import _settings
from agent_debugger_exporter._capture import switch_capture
from agent_debugger_exporter._components import (
    AgentDebuggerLogExporter,
    AgentDebuggerSpanExporter,
    AgentDebuggerSpanProcessor,
    LogProcessor,
    SpoolDir,
)
from agent_debugger_exporter._delivery import exits, registry
from agent_debugger_exporter._delivery.connection import is_foreign
from agent_debugger_exporter._delivery.report import Stats, log
from agent_debugger_exporter._providers import LOGS, TRACES, join, lift_limits
from agent_debugger_exporter._settings import variable

_lock = threading.Lock()
_given: dict[str, Any] = {}
_processors: list[AgentDebuggerSpanProcessor | LogProcessor] = []


def setup(
    service_name: str | None = None,
    endpoint: str | None = None,
    token: str | None = None,
    spool_dir: SpoolDir = None,
    *,
    capture_content: bool | None = None,
) -> None:
    """Records this process's spans and logs. Call it before instrumenting any library.

    `endpoint` is the server's base URL. What is not given comes from AGENT_* variables, then from OTEL_* ones. A later
    call changes only what it names. It never raises: a wrong setting is logged, and nothing is recorded.
    """
    if (variable("OTEL_SDK_DISABLED") or "").lower() == "true":
        return
    named: dict[str, Any] = {"endpoint": endpoint, "token": token, "spool_dir": spool_dir}
    named |= {"service_name": service_name, "capture_content": capture_content}
    with _lock:
        try:
            # A token is for the server that it came with.
            kept = _given | ({"token": None} if endpoint and endpoint != _given.get("endpoint", endpoint) else {})
            given = kept | {name: value for name, value in named.items() if value is not None}
            _connect(given.get("endpoint"), given.get("token"), given.get("spool_dir"), given.get("service_name"))
            _given.update(given)
            switch_capture(given.get("capture_content"))
            exits.handle_sigterm()
        except Exception as error:
            log.error("agent-debugger: setup failed. %s", error, exc_info=not isinstance(error, ValueError))


def flush(timeout: float = 10.0) -> bool:
    """Sends what waits, and says whether the server now has it all. What it lacks stays in the spool."""
    deadline = time.monotonic() + timeout
    outcomes = [pipeline.flush(deadline) for pipeline in registry.pipelines()]
    return all(outcomes)


def stats() -> Stats:
    """How delivery is going."""
    each = [pipeline.stats() for pipeline in registry.pipelines()]
    return Stats(
        sent=sum(one.sent for one in each),
        waiting=sum(one.waiting for one in each),
        dropped=sum(one.dropped for one in each),
        problem=next((one.problem for one in each if one.problem), None),
    )


def _connect(endpoint: str | None, token: str | None, spool_dir: SpoolDir, service_name: str | None) -> None:
    where: dict[str, Any] = {"endpoint": endpoint or _instead_of_a_vendor(), "token": token, "spool_dir": spool_dir}
    if not _processors:
        # The application, or OTEL_TRACES_EXPORTER, may have added ours already.
        _processors.extend(each for each in TRACES.processors() if type(each) is AgentDebuggerSpanProcessor)
        if _processors:
            lift_limits(TRACES)
        else:
            _processors.append(spans := AgentDebuggerSpanProcessor(**where))
            join(TRACES, spans, service_name)
        if not any(map(_is_ours, LOGS.processors())):
            _processors.append(logs := LogProcessor(**where))
            join(LOGS, logs, service_name)
    for processor in _processors:
        if endpoint or token or spool_dir or processor._is_shut_down:
            processor._point_at(**where)
        processor._pipeline.service_name = service_name


def _is_ours(processor: Any) -> bool:
    exporter = getattr(getattr(processor, "_batch_processor", processor), "_exporter", processor)
    return isinstance(exporter, AgentDebuggerSpanProcessor | AgentDebuggerSpanExporter | AgentDebuggerLogExporter)


def _instead_of_a_vendor() -> str | None:
    """With other exporters in the process, OTEL_EXPORTER_OTLP_ENDPOINT may be theirs, and must not get all twice."""
    destination = _settings.destination(None, None)
    if destination.is_named or all(map(_is_ours, TRACES.processors())) or not is_foreign(destination):
        return None
    log.info("agent-debugger: %s is another exporter's, so runs go to %s.", destination.url, _settings.DEFAULT_URL)
    return _settings.DEFAULT_URL
