"""Has pending work read, and writes what comes of it. One round can be read while the one before is written."""

import logging
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from agent_debugger.index.echoes import find_echoes
from agent_debugger.index.live_runs import Changes, LiveRuns, Order, Result
from agent_debugger.index.loose_scores import loose_scores
from agent_debugger.index.unwritten import Unwritten
from agent_debugger.index.worker import Worker
from agent_debugger.model.ids import NO_RUN
from agent_debugger.model.prices import Prices
from agent_debugger.model.runs import Run
from agent_debugger.store.protocols import Chunks, Pending, Store

log = logging.getLogger(__name__)

_MOST_FAILURES = 3


@dataclass
class Round:
    order: Order
    spans: int
    loose_chunk_ids: list[str | None]
    tickets: list[str]
    result: Result = field(default_factory=Result)

    @cached_property
    def changes(self) -> Changes:
        return self.result.changes()


class Indexer:
    """Assembly goes over a whole run, so that of a huge one is put off while more keeps coming.

    The journal then holds a ticket for the whole run: a reader waits on it, and a crash repeats it.
    """

    def __init__(self, store: Store, with_worker: bool = False) -> None:
        self.prices: Prices = {}
        self._store = store
        self._reader = (with_worker and _worker_for(store)) or _InProcess(store.journal)
        self._put_off: dict[str, str] = {}
        self._unwritten = Unwritten()
        self._afresh = False

    @property
    def kept_tickets(self) -> list[str]:
        return [*self._put_off.values(), *self._unwritten.tickets]

    @property
    def must_write(self) -> bool:
        return self._unwritten.has_removals

    def begin(self, work: Collection[Pending], wanted: set[str]) -> Round:
        """`wanted` are the runs that readers wait for. The round before must have been collected."""
        chunk_ids: dict[str, list[str | None]] = defaultdict(list)
        chunk_ids |= {run_id: [] for run_id in self._put_off}
        for each in work:
            chunk_ids[each.run_id].append(each.chunk_id)
        loose = chunk_ids.pop(NO_RUN, [])
        order = Order(chunk_ids, wanted, self.prices, self._afresh)
        begun = Round(order, sum(each.spans for each in work), loose, [each.ticket for each in work])
        if chunk_ids:
            self._reader.begin(begun.order)
            self._afresh = False
        return begun

    def collect(self, begun: Round) -> None:
        if begun.order.chunk_ids:
            begun.result = self._reader.collect()
        for run_id in begun.order.chunk_ids:
            if run_id in begun.result.put_off:
                self._put_off[run_id] = self._put_off.get(run_id) or self._store.journal.requeue_run(run_id)
            elif ticket := self._put_off.pop(run_id, None):
                begun.tickets.append(ticket)

    def gather(self, collected: Round) -> None:
        self._unwritten.add(collected.changes)
        self._unwritten.loose_chunk_ids += collected.loose_chunk_ids
        self._unwritten.tickets += collected.tickets

    def write(self) -> tuple[list[Run], list[str]]:
        """All that was gathered. Gives the runs, and the tickets that now wait only for search."""
        gathered, self._unwritten = self._unwritten, Unwritten()
        runs, versions = self._store.runs, gathered.versions
        written = [version for version in versions.values() if version]
        if versions:
            runs.replace(written, [run_id for run_id, version in versions.items() if version is None])
        if echoes := find_echoes(runs, written):
            runs.replace(echoes)
        if scores := loose_scores(self._store.journal, gathered.loose_chunk_ids) | gathered.scores:
            runs.replace_scores(scores)
        return [version.run for version in written], gathered.tickets

    def forget_all(self) -> None:
        """After a failure. A round that was begun is dropped."""
        self._afresh = True
        self._put_off.clear()
        self._unwritten = Unwritten()
        if isinstance(self._reader, Worker) and self._reader.failures_in_a_row >= _MOST_FAILURES:
            log.warning("The indexing process keeps failing, so its work is done in this one, more slowly.")
            self._reader.stop()
            self._reader = _InProcess(self._store.journal)

    def stop(self) -> None:
        self._reader.stop()


class _InProcess:
    def __init__(self, chunks: Chunks) -> None:
        self._runs = LiveRuns(chunks)
        self._order = Order({}, set(), {})

    def begin(self, order: Order) -> None:
        self._order = order

    def collect(self) -> Result:
        changes = self._runs.read(self._order)
        return Result(self._order.without_version(changes), lambda: changes)

    def stop(self) -> None:
        pass


def _worker_for(store: Store) -> Worker | None:
    try:
        return Worker(opener) if (opener := store.chunk_opener()) else None
    except OSError as error:
        log.warning("Cannot start a process for indexing (%s), so it is done in this one, more slowly.", error)
        return None
