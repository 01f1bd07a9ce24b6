"""All that one process does for one destination.

The agent's threads append to queues. The writer moves those to the spool, and never touches the network. The courier
empties the spool, and is the only one that can hang.
"""

import multiprocessing
import threading
import time
import weakref
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from opentelemetry.sdk.trace import ReadableSpan

from agent_debugger_exporter._delivery import exits, timing
from agent_debugger_exporter._delivery.batches import RECORDED, Kind
from agent_debugger_exporter._delivery.connection import Connection, load_lazy_imports
from agent_debugger_exporter._delivery.courier import Courier
from agent_debugger_exporter._delivery.encoding import encode
from agent_debugger_exporter._delivery.live import OpenSpans
from agent_debugger_exporter._delivery.report import Report, Stats
from agent_debugger_exporter._delivery.spool import Spool
from agent_debugger_exporter._delivery.worker import Worker
from agent_debugger_exporter._settings import Destination

# Past the first, the agent is slowed to the writer's pace. Only a disk that hangs gets it to the second.
CROWDED_ITEMS, MOST_ITEMS = 10_000, 50_000

_ITEMS_AT_ONCE = 2000
_NOT_ENCODED = "They could not be encoded as OTLP."
_STUCK = "They could not be written to the spool in time."


class Pipeline:
    def __init__(self, destination: Destination, folder: Path, limit: int) -> None:
        self.service_name: str | None = None
        self._destination, self._folder, self._limit = destination, folder, limit
        load_lazy_imports()
        self.reset()

    def reset(self) -> None:
        """Also in a forked child, which must share no queue, lock or socket with its parent."""
        self.report = Report()
        self._spool = Spool(self._folder, self._limit, self.report)
        self._courier = Courier(self._spool, Connection(self._destination), self.report)
        self._queues: dict[Kind, deque[Any]] = {kind: deque() for kind in RECORDED}
        self._open = OpenSpans()
        self._writing, self._starting = threading.RLock(), threading.RLock()
        self._writer = Worker("writer", self._write)
        self._is_started = self._writes_through = False

    def start(self) -> None:
        with self._starting:
            if self._is_started:
                return
            self._is_started = True
            # A pool ends its workers with SIGTERM as soon as their results are in.
            self._writes_through = multiprocessing.current_process().daemon
            try:
                self._writer.start()
                self._courier.start()
            except RuntimeError:  # The interpreter is shutting down, or allows no more threads.
                self._writes_through = True
            exits.watch(self)

    def opened(self, span: ReadableSpan) -> None:
        if not self._is_started:
            self.start()
        if self._writer.ident:
            self._open.started.append(weakref.ref(span))

    def add(self, kind: Kind, item: Any) -> None:
        if not self._is_started:
            self.start()
        queue = self._queues[kind]
        if len(queue) >= CROWDED_ITEMS:
            if len(queue) >= MOST_ITEMS:
                return self.report.drop(1, _STUCK)
            self._writer.wake()
            time.sleep(0.001)
        queue.append(item)
        if self._writes_through:
            self.write_now()
        return None

    def add_now(self, kind: Kind, items: Sequence[Any]) -> None:
        if items:
            self.start()
            self._queues[kind].extend(items)
            self.write_now()

    def write_now(self) -> None:
        """On the caller's thread, unless the writer is stuck."""
        if self._writing.acquire(timeout=timing.EXIT):
            try:
                self._write_finished()
            finally:
                self._writing.release()

    def flush(self, deadline: float) -> bool:
        """True if the server has everything. Gives up at the first failure, since the spool keeps the rest."""
        if not self._is_started:
            self.start()
        if not self._courier.is_alive():
            self.write_now()
            return False
        return self._writer.do_round(deadline) and self._courier.flush(deadline)

    def finish(self, deadline: float) -> bool:
        """A flush for when the process is about to end."""
        if not self._is_started:
            return True
        if self._writer.is_alive():
            self._writer.do_round(max(deadline, time.monotonic() + timing.WRITE_EVERY))
        is_done = self.flush(deadline)
        if not is_done and not self.report.problem and (waiting := self.stats().waiting):
            self.report.once("left", f"{waiting} spans or log records wait in {self._folder} for the next run.")
        self.report.tell_drops(at_once=True)
        return is_done

    def last_words(self) -> None:
        """What is still in memory is lost now. Anything that ends later goes straight to the disk."""
        self._writes_through = True
        in_memory = sum(entry.recorded for entry in self._spool.entries() if entry.shelf is self._spool.memory)
        if lost := in_memory + sum(map(len, self._queues.values())):
            self.report.drop(lost, "The process ended before they could be written or sent.")
        self.report.tell_drops(at_once=True)

    def close(self) -> None:
        """Nothing feeds it any more."""
        self._writes_through = True
        self._writer.stop()
        self._courier.stop()

    def stats(self) -> Stats:
        waiting = sum(map(len, self._queues.values())) + sum(entry.recorded for entry in self._spool.entries())
        return Stats(sent=self.report.sent, waiting=waiting, dropped=self.report.dropped, problem=self.report.problem)

    def _write(self, is_awaited: bool) -> float:
        with self._writing:
            finished = self._write_finished()
        # Outside the lock: reading an open span can wait for the agent's thread.
        pending = self._open.due(finished, everything=is_awaited)
        for batch in encode("pending", pending, self.service_name, lambda span: None):
            self._spool.put(batch)
            self._courier.wake()
        self.report.tell_drops()
        return timing.WRITE_EVERY

    def _write_finished(self) -> list[ReadableSpan]:
        """Gives the spans that it wrote."""
        spans = []
        for kind, queue in self._queues.items():
            for left in range(len(queue), 0, -_ITEMS_AT_ONCE):
                items = [queue.popleft() for _ in range(min(left, _ITEMS_AT_ONCE, len(queue)))]
                for batch in encode(kind, items, self.service_name, self._not_encoded):
                    self._spool.put(batch)
                spans += items if kind == "traces" else []
                self._courier.wake()
        return spans

    def _not_encoded(self, item: Any) -> None:
        self.report.drop(1, _NOT_ENCODED)
        trace_id = getattr(getattr(item, "log_record", None) or getattr(item, "context", None), "trace_id", None)
        if isinstance(trace_id, int) and 0 < trace_id < 1 << 128:
            self._spool.note_gap([trace_id.to_bytes(16, "big")], _NOT_ENCODED)
