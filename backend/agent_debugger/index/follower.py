"""Follows the journal on a thread of its own, and hands what is pending to the indexer."""

import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future

from agent_debugger.index.indexer import Indexer, Round
from agent_debugger.index.others import wait_for_others
from agent_debugger.index.search_feed import SearchFeed
from agent_debugger.index.trouble import RETRY_SECONDS, Trouble
from agent_debugger.model.errors import Superseded, Unavailable
from agent_debugger.model.json_values import canonical
from agent_debugger.model.prices import Prices
from agent_debugger.model.runs import Run, RunFilter
from agent_debugger.store.protocols import Backlog, Pending, Store

# Raise this when the same record would be read differently. Every run is then read again in the background.
READER_VERSION = "4"

_ROUND_ITEMS = 1000
_ROUND_SPANS = 1200
_ROUND_BYTES = 12 << 20
_LAST_SPANS = 300
# While rounds follow one another, they are written together.
_WRITTEN_SPANS = 1000
_UNWRITTEN_SECONDS = 0.4
# A reader waits for the round that is under way, so rounds are small for a while after one has come.
_HURRIED_SPANS = 150
_HURRIED_SECONDS = 5
# Less than this is left to gather, for so many times as long as the last round took. A shared store's cost more.
_AHEAD_SPANS, _AHEAD_SPANS_IF_SHARED = 100, 800
_GATHERING = 4
_LONGEST_GATHERING_SECONDS = 0.3
_CLOSE_ITEMS = 200
_CLOSE_SPANS = 800
_READ_PATIENCE_SECONDS = 60.0

# Nothing wakes this backend when another has recorded something.
_LOOK_SECONDS, _LOOK_SECONDS_AMONG_PEERS = 1.0, 0.2

# The runs that someone waits for. Those that another backend indexes are taken out.
_Reader = tuple[set[str], Future[None]]


class Follower:
    def __init__(self, store: Store, with_worker: bool = False) -> None:
        # Hears of each run that was written, on the indexer's thread.
        self.on_written: Callable[[Run], None] = lambda _: None
        self._store, self._peers = store, store.peers
        self._feed = SearchFeed(store.journal, store.search)
        self._trouble = Trouble()
        self._indexer = Indexer(store, with_worker)
        self._readers: list[_Reader] = []
        self._served: list[_Reader] = []
        self._readers_lock = threading.Lock()
        self._work_came = threading.Event()
        self._hurry = threading.Event()
        self._hurried_until = 0.0
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="indexer", daemon=True)

    @property
    def failure(self) -> str | None:
        return self._trouble.message or self._feed.trouble.message

    def start(self, prices: Prices) -> None:
        self.use_prices(prices)
        self._feed.start()
        self._thread.start()

    def adopt_prices(self, prices: Prices) -> None:
        """For what is read from now on."""
        self._indexer.prices = prices

    def use_prices(self, prices: Prices) -> None:
        """Reads every run again if it was last read by another reader, or with other prices."""
        self.adopt_prices(prices)
        read_with = f"{READER_VERSION} {canonical(prices).decode()}"
        if self._store.settings.read().get("reader_version") != read_with:
            self.reindex()
            self._store.settings.write({"reader_version": read_with})

    def reindex(self) -> None:
        self._store.journal.requeue()
        self.wake()

    def stop(self) -> None:
        """What is still pending stays so, for the next start."""
        self._stopping = True
        self._hurry.set()
        self._work_came.set()
        self._thread.join()
        self._indexer.stop()
        self._feed.stop()

    def wake(self) -> None:
        self._work_came.set()

    def backlog(self) -> Backlog:
        """What waits to be read. The search index lets changes gather on purpose."""
        return self._store.journal.backlog(but=self._feed.held, own=True)

    def catch_up(self, *run_ids: str) -> None:
        """Returns once the runs and their steps show all that was acknowledged. Raises Unavailable."""
        if waiting := {each.run_id for each in self._store.journal.pending_of(run_ids, self._feed.held)}:
            self.catch_up_with(waiting)

    def catch_up_with(self, run_ids: Collection[str]) -> None:
        """Those that this backend indexes are done in one round."""
        try:
            if own := set(filter(self._peers.indexes, run_ids)):
                self.hurry(own).result(_READ_PATIENCE_SECONDS)
            if others := set(run_ids) - own:
                wait_for_others(self._store, others, _READ_PATIENCE_SECONDS)
        except TimeoutError:
            raise Unavailable("This run is still being indexed. Retry in a moment.") from None

    def hurry(self, run_ids: set[str]) -> Future[None]:
        """They go into the next round."""
        indexed: Future[None] = Future()
        with self._readers_lock:
            self._readers.append((run_ids, indexed))
        self._hurry.set()
        self._work_came.set()
        return indexed

    def catch_up_if_close(self) -> None:
        """For a read of several runs, which cannot know in advance which they are. Under load it does not wait."""
        waiting = [each for each in self._pending(_CLOSE_ITEMS + 1) if each.chunk_id]
        if 0 < len(waiting) <= _CLOSE_ITEMS and sum(each.spans for each in waiting) <= _CLOSE_SPANS:
            self.catch_up_with({each.run_id for each in waiting})

    def catch_up_with_all(self) -> None:
        """For a verdict on many runs. Raises Unavailable."""
        self._catch_up_in_shares(self._pending(10**9))

    def catch_up_with_unindexed(self) -> None:
        """For erasure, which must know whose every run is. A run that is only being read again is known already."""
        self._catch_up_in_shares(self._unindexed())

    def is_rebuilding(self) -> bool:
        """Whether runs are missing from the lists, beyond those that have just come."""
        return any(not each.chunk_id and each.spans for each in self._unindexed())

    def wait_until_searchable(self, stopping: threading.Event) -> None:
        """Of all that is pending now, but for a rebuild. Raises Unavailable."""
        began = time.time_ns()
        while (oldest := self._store.journal.backlog().oldest_queued_at) and oldest <= began:
            if self.failure or stopping.wait(0.05):
                raise Unavailable(self.failure or "The server is stopping.")

    def _catch_up_in_shares(self, waiting: list[Pending]) -> None:
        while share := _first_share(waiting[:_ROUND_ITEMS]):
            self.catch_up_with({each.run_id for each in share})
            del waiting[: len(share)]

    def _unindexed(self) -> list[Pending]:
        waiting = self._pending(10**9)
        read_again = [each.run_id for each in waiting if not each.chunk_id and each.raw_size]
        listed = set(self._store.runs.ids(RunFilter(ids=read_again, all=True))) if read_again else set()
        return [each for each in waiting if each.chunk_id or not each.raw_size or each.run_id not in listed]

    def _run(self) -> None:
        while not self._stopping:
            self._work_came.clear()
            began = time.monotonic()
            try:
                if self._peers.must_regroup:
                    self._regroup()
                rounds = self._work_while_much_waits()
            except Superseded as lapse:
                self._release(self._served, lapse)
                continue
            except Exception as error:
                self._trouble.report(error)
                self._indexer.forget_all()
                self._take_readers()
                self._release(self._served, Unavailable(self._trouble.message))
                if not self._stopping:
                    self._hurry.wait(RETRY_SECONDS)
                continue
            # A round has a fixed cost, so a trickle is left to gather. The rest of a burst is not.
            if rounds == 1:
                self._hurry.wait(min(_GATHERING * (time.monotonic() - began), _LONGEST_GATHERING_SECONDS))
            self._work_came.wait(_LOOK_SECONDS_AMONG_PEERS if self._peers.are_there else _LOOK_SECONDS)

    def _regroup(self) -> None:
        self._feed.drain()
        self._indexer.forget_all()
        self._peers.regroup()

    def _work_while_much_waits(self) -> int:
        """The worker reads each round while the one before is written. Gives how many there were."""
        current, rounds = self._begin([], at_least=0), 0
        spans, written_at = 0, time.monotonic()
        ahead = _AHEAD_SPANS_IF_SHARED if self._peers.may_come else _AHEAD_SPANS
        while current and not self._stopping:
            self._indexer.collect(current)
            readers = list(self._served)
            following = self._begin(current.tickets, at_least=ahead)
            self._gather(current, is_last=not following)
            spans += current.spans
            is_due = spans >= _WRITTEN_SPANS or time.monotonic() > written_at + _UNWRITTEN_SECONDS
            if is_due or readers or not following or self._indexer.must_write:
                self._write()
                spans, written_at = 0, time.monotonic()
            self._release(readers)
            current, rounds = following or self._begin([], at_least=ahead), rounds + 1
        if not rounds:  # The store answers again, and nothing is left that could fail.
            self._trouble.clear()
        return rounds

    def _begin(self, under_way: list[str], at_least: int) -> Round | None:
        """For the runs that readers wait for, or else the oldest work, if it has `at_least` so many spans."""
        if self._peers.must_regroup:
            self._work_came.set()
            return None
        if readers := self._take_readers():
            self._hurried_until = time.monotonic() + _HURRIED_SECONDS
        for run_ids, _ in readers:
            run_ids -= {run_id for run_id in run_ids if not self._peers.indexes(run_id)}
        wanted = {run_id for run_ids, _ in readers for run_id in run_ids}
        kept = self._feed.held.union(self._indexer.kept_tickets, under_way)
        waiting = self._store.journal.pending(_ROUND_ITEMS, but=kept, own=True)
        work = _first_share(waiting, self._round_spans(waiting))
        is_much = len(work) < len(waiting) or len(work) == _ROUND_ITEMS or sum(each.spans for each in work) >= at_least
        if not (readers or is_much):
            if waiting:
                self._work_came.set()
            return None
        work += self._store.journal.pending_of(wanted, kept)
        return self._indexer.begin({each.ticket: each for each in work}.values(), wanted)

    def _take_readers(self) -> list[_Reader]:
        self._hurry.clear()
        with self._readers_lock:
            readers, self._readers = self._readers, []
        self._served += readers
        return readers

    def _round_spans(self, waiting: list[Pending]) -> int:
        if time.monotonic() < self._hurried_until:
            return _HURRIED_SPANS
        # Nothing overlaps the writing of a burst's last round, so that one is kept small.
        spans = sum(each.spans for each in waiting)
        return spans + 1 if spans < 2 * _LAST_SPANS else min(spans - _LAST_SPANS, _ROUND_SPANS)

    def _gather(self, collected: Round, is_last: bool) -> None:
        """Search gets its share first. A match whose step is not written yet is no hit."""
        self._indexer.gather(collected)
        if collected.tickets:
            kept = self._feed.held.union(self._indexer.kept_tickets)
            is_last = is_last and not self._store.journal.pending(1, but=kept, own=True)
            self._feed.submit(collected.changes.search, is_last)

    def _write(self) -> None:
        runs, tickets = self._indexer.write()
        for run in runs:
            self.on_written(run)
        if tickets:
            self._feed.finish(tickets)
        self._trouble.clear()

    def _release(self, readers: list[_Reader], failure: Unavailable | None = None) -> None:
        """They are the first of those being served."""
        for _, indexed in readers:
            if failure:
                indexed.set_exception(failure)
            else:
                indexed.set_result(None)
        del self._served[: len(readers)]

    def _pending(self, limit: int) -> list[Pending]:
        return self._store.journal.pending(limit, but=self._feed.held)


def _first_share(waiting: list[Pending], most_spans: int = _ROUND_SPANS) -> list[Pending]:
    spans = size = 0
    for count, each in enumerate(waiting):
        if spans >= most_spans or size >= _ROUND_BYTES:
            return waiting[:count]
        spans, size = spans + each.spans, size + each.raw_size
    return list(waiting)
