"""Watches open spans, and says when a pending copy of one is due."""

import time
import weakref
from collections import deque
from dataclasses import dataclass
from typing import Any

from opentelemetry.sdk.trace import ReadableSpan

from agent_debugger_exporter._delivery import timing


@dataclass(slots=True)
class _Watched:
    # Weak, so that a span that is never ended neither leaks nor keeps its run alive.
    span: "weakref.ref[ReadableSpan]"
    due_at: float
    pause: float
    sent_at: float = 0.0
    sent: tuple[Any, ...] | None = None


class OpenSpans:
    """The agent's threads only append to `started`. All else happens on the writer's."""

    def __init__(self) -> None:
        self.started: deque[weakref.ref[ReadableSpan]] = deque()
        self._watched: list[_Watched] = []

    def due(self, parents: set[int], everything: bool) -> list[ReadableSpan]:
        """Copies of those that have been open for a moment, have changed, or are among `parents` or above."""
        now = time.monotonic()
        alive_runs: set[int] = set()
        copies = []
        for watched, span in reversed(self._still_open(now)):
            is_new_parent = watched.sent is None and span.context.span_id in parents
            # One span of a run is enough to show that the run lives.
            is_quiet = watched.sent and now - watched.sent_at >= timing.HEARTBEAT
            is_heartbeat = is_quiet and span.context.trace_id not in alive_runs
            alive_runs.add(span.context.trace_id)
            if not (everything or is_new_parent or is_heartbeat or now >= watched.due_at):
                continue
            try:
                state = span.name, span.status, _attributes(span), span.events
            except Exception:  # As when it changed while it was read. The next round gets it.
                continue
            if state == watched.sent and not is_heartbeat:
                continue
            copies.append(_pending_copy(span, *state))
            if span.parent:
                parents.add(span.parent.span_id)
            # Ever more rarely, or a span that grows with each token would be sent in quadratic space.
            watched.sent, watched.sent_at, watched.due_at = state, now, now + watched.pause
            watched.pause = min(watched.pause * 1.5, timing.LONGEST_RESEND)
        return copies

    def _still_open(self, now: float) -> list[tuple[_Watched, ReadableSpan]]:
        for _ in range(len(self.started)):
            reference = self.started.popleft()
            if (span := reference()) and span.end_time is None:
                self._watched.append(_Watched(reference, now + timing.LIVE_AFTER, timing.LIVE_AFTER))
        still_open = [(each, span) for each in self._watched if (span := each.span()) and span.end_time is None]
        self._watched = [watched for watched, _ in still_open]
        return still_open


def _attributes(span: ReadableSpan) -> dict[str, Any]:
    """`copy` takes no lock, which a thread that a signal interrupted could be holding."""
    attributes: Any = span.attributes
    return dict(attributes.copy())


def _pending_copy(span: ReadableSpan, name: str, status: Any, attributes: dict[str, Any], events: Any) -> ReadableSpan:
    """Its end is the time of the copy, by which the server tells the latest."""
    return ReadableSpan(
        name=name,
        context=span.context,
        parent=span.parent,
        resource=span.resource,
        attributes=attributes | {"agent_debugger.pending": True},
        events=events,
        kind=span.kind,
        status=status,
        start_time=span.start_time,
        end_time=time.time_ns(),
        instrumentation_scope=span.instrumentation_scope,
    )
