"""All that one process does for one destination.

The agent's threads append to queues. The writer moves those to the spool, and never touches the network. The courier
empties the spool, and is the only one that can hang.
"""

import multiprocessing
import threading
import time
import weakref
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from opentelemetry.sdk.trace import ReadableSpan

from agent_debugger_exporter._delivery import exits, timing
from agent_debugger_exporter._delivery.batches import RECORDED, Kind
from agent_debugger_exporter._delivery.connection import Connection, load_lazy_imports
from agent_debugger_exporter._delivery.courier import Courier
from agent_debugger_exporter._delivery.encoding import LARGEST_ITEM, encode
from agent_debugger_exporter._delivery.live import OpenSpans
from agent_debugger_exporter._delivery.report import Report, Stats, log
from agent_debugger_exporter._delivery.spool import Spool
from agent_debugger_exporter._delivery.worker import Worker
from agent_debugger_exporter._settings import Destination

# Past the first, the agent is slowed to the writer's pace. Only a disk that hangs gets it to the second.
CROWDED_ITEMS, MOST_ITEMS = 10_000, 50_000
# Large items crowd the queue sooner, and slow the agent more. Their size is guessed from the last that were written.
CROWDED_BYTES, BYTES_A_SECOND = 64 << 20, 25 << 20
_LARGEST_GUESS = 2 << 20

_ITEMS_AT_ONCE = 2000
_NOT_ENCODED = "They could not be encoded as OTLP."
_CUT = f"Text in a span or log record of over {LARGEST_ITEM >> 20} MiB was cut, as no request may hold it."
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
        self._in_hand = self._item_bytes = 0
        self._writer = Worker("writer", self._write)
        self._is_started = self._writes_through = self._has_news = False

    def start(self) -> None:
        with self._starting:
            if self._is_started:
                return
            self._is_started = True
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
        if len(queue) >= CROWDED_ITEMS or len(queue) * self._item_bytes >= CROWDED_BYTES:
            if len(queue) >= MOST_ITEMS:
                return self.report.drop(1, _STUCK)
            self._writer.wake()
            time.sleep(max(self._item_bytes / BYTES_A_SECOND, 0.001))
        queue.append(item)
        # A pool ends its workers with SIGTERM as soon as their results are in.
        if self._writes_through or multiprocessing.current_process().daemon:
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
                self._wake_courier()
            except Exception:
                log.exception("agent-debugger: a fault in the exporter.")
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
        if lost := in_memory + self._unwritten():
            self.report.drop(lost, "The process ended before they could be written or sent.")
        self.report.tell_drops(at_once=True)

    def close(self) -> None:
        """Nothing feeds it any more."""
        self._writes_through = True
        self._writer.stop()
        self._courier.stop()

    def stats(self) -> Stats:
        waiting = self._unwritten() + sum(entry.recorded for entry in self._spool.entries())
        return Stats(sent=self.report.sent, waiting=waiting, dropped=self.report.dropped, problem=self.report.problem)

    def _unwritten(self) -> int:
        return self._in_hand + sum(map(len, self._queues.values()))

    def _write(self, is_awaited: bool) -> float:
        with self._writing:
            parents = self._write_finished()
        # Outside the lock: reading an open span can wait for the agent's thread.
        pending = self._open.due(parents, everything=is_awaited)
        for batch in encode("pending", pending, self.service_name):
            self._spool.put(batch)
            self._has_news = True
        # Only now, so that a span does not overtake its open parent.
        self._wake_courier()
        self.report.tell_drops()
        return timing.WRITE_EVERY

    def _write_finished(self) -> set[int]:
        """Gives the ids of the parents of the spans that it wrote."""
        parents: set[int] = set()
        late_at = time.monotonic() + timing.HURRY_AFTER
        for kind, queue in self._queues.items():
            for left in range(len(queue), 0, -_ITEMS_AT_ONCE):
                items = self._take(queue, min(left, _ITEMS_AT_ONCE), parents)
                for batch in encode(kind, items, self.service_name, self._not_encoded, self._was_cut):
                    self._item_bytes = min(len(batch.body) // batch.size, _LARGEST_GUESS)
                    self._spool.put(batch, is_hurried=time.monotonic() > late_at)
                    self._in_hand -= batch.size
                    self._has_news = True
        return parents

    def _wake_courier(self) -> None:
        if self._has_news:
            self._has_news = False
            self._courier.wake()

    def _take(self, queue: deque[Any], count: int, parents: set[int]) -> Iterator[Any]:
        """One at a time, so that each is freed once it is encoded."""
        for _ in range(count):
            if not queue:
                return
            self._in_hand += 1
            item = queue.popleft()
            if parent := getattr(item, "parent", None):
                parents.add(parent.span_id)
            yield item

    def _not_encoded(self, item: Any) -> None:
        self._in_hand -= 1
        self.report.drop(1, _NOT_ENCODED)
        self._note_gap(item, _NOT_ENCODED)

    def _was_cut(self, item: Any) -> None:
        self.report.once("cut", _CUT)
        self._note_gap(item, _CUT)

    def _note_gap(self, item: Any, reason: str) -> None:
        trace_id = getattr(getattr(item, "log_record", None) or getattr(item, "context", None), "trace_id", None)
        if isinstance(trace_id, int) and 0 < trace_id < 1 << 128:
            self._spool.note_gap([trace_id.to_bytes(16, "big")], reason)
