"""A background thread that works in rounds, and that others can wait for."""

import threading
import time
from collections.abc import Callable

from opentelemetry import context, trace

from agent_debugger_exporter._delivery.report import log

# Marks the log records that our threads cause.
OWN_TRACE_ID = 0xA6E27DEB066E7
# A parent that is not sampled silences even instrumentation that ignores the key.
_UNSAMPLED = trace.NonRecordingSpan(trace.SpanContext(OWN_TRACE_ID, 1, is_remote=False))
_SUPPRESS = getattr(context, "_SUPPRESS_INSTRUMENTATION_KEY", "suppress_instrumentation")
_QUIET = trace.set_span_in_context(_UNSAMPLED, context.Context({_SUPPRESS: True}))
_AFTER_A_FAULT_SECONDS = 5


class Worker(threading.Thread):
    """`work` is told whether anyone waits for it, and gives the seconds until the next round."""

    def __init__(self, name: str, work: Callable[[bool], float]) -> None:
        super().__init__(name=f"agent-debugger-{name}", daemon=True)
        self._work = work
        self._woken = threading.Event()
        self._waiters: list[threading.Event] = []
        self._is_stopped = False

    def run(self) -> None:
        while not self._is_stopped:
            self._woken.clear()
            self._woken.wait(self._round())

    def wake(self) -> None:
        self._woken.set()

    def do_round(self, deadline: float) -> bool:
        """Waits for a round that begins after this call. False if time ran out."""
        self._waiters.append(done := threading.Event())
        self.wake()
        return done.wait(max(deadline - time.monotonic(), 0))

    def stop(self) -> None:
        self._is_stopped = True
        self.wake()

    def _round(self) -> float:
        waiters = [self._waiters.pop() for _ in range(len(self._waiters))]
        token = context.attach(_QUIET)
        try:
            return self._work(bool(waiters))
        except Exception:
            log.exception("agent-debugger: a fault in the exporter. It goes on in a moment.")
            return _AFTER_A_FAULT_SECONDS
        finally:
            context.detach(token)
            for waiter in waiters:
                waiter.set()
