"""A session labels every run that starts inside it, whichever library starts it."""

import threading
from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID
from weakref import WeakSet

from opentelemetry import context, trace
from opentelemetry.sdk.trace import Span, SpanProcessor

from agent_debugger_exporter._recording import nesting
from agent_debugger_exporter._recording.faults import never_raising
from agent_debugger_exporter._recording.labels import Labels, labels

SCOPE = "agent_debugger_exporter"

_joined: WeakSet[trace.TracerProvider] = WeakSet()
_joining = threading.Lock()


def session(
    session_id: str | int | UUID | None = None,
    *,
    user_id: str | int | UUID | None = None,
    version: str | None = None,
    prompt_version: str | None = None,
    tags: Collection[str] | None = None,
    metadata: Mapping[str, Any] | None = None,
) -> "Session":
    """Gives these to every run that starts inside the `with` or `async with` block. It is no step itself."""
    given = Labels()
    with never_raising("a session's labels"):
        given = labels(
            session_id=session_id,
            user_id=user_id,
            version=version,
            prompt_version=prompt_version,
            tags=tags,
            metadata=metadata,
        )
    return Session(given)


class Session:
    def __init__(self, given: Labels) -> None:
        self._given = given

    def __enter__(self) -> None:
        with never_raising("a session"):
            nesting.enter(self)
            _join_provider()

    def __exit__(self, *_: object) -> None:
        with never_raising("a session"):
            nesting.leave(self)

    async def __aenter__(self) -> None:
        self.__enter__()

    async def __aexit__(self, *_: object) -> None:
        self.__exit__()


def session_labels() -> Labels:
    found = Labels()
    for each in nesting.enclosing(Session):
        found |= each._given
    return found


class _Labeller(SpanProcessor):
    """For the spans of other libraries. Ours start with their labels."""

    def on_start(self, span: Span, parent_context: context.Context | None = None) -> None:
        with never_raising("a session"):
            if not (span.instrumentation_scope and span.instrumentation_scope.name == SCOPE):
                span.set_attributes(session_labels().attributes)

    def force_flush(self, timeout_millis: int = 30000) -> bool:
        return True


def _join_provider() -> None:
    provider = trace.get_tracer_provider()
    if provider in _joined or not hasattr(provider, "add_span_processor"):
        return
    with _joining:
        if provider not in _joined:
            provider.add_span_processor(_Labeller())
            _joined.add(provider)
