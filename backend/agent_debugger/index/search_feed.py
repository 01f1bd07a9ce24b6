"""Feeds the search index on a thread of its own, and tells the journal what is done."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from queue import Empty, Queue

from agent_debugger.index.live_run import SearchChanges
from agent_debugger.index.trouble import RETRY_SECONDS, Trouble
from agent_debugger.model.errors import Superseded, Unavailable
from agent_debugger.store.protocols import Journal, Search

# Each commit makes a segment, and merging small ones would cost as much as indexing them did. So while more work
# waits, changes gather for this long.
_GATHERING_SECONDS = 0.8
# Otherwise, from one commit to the next.
_REST_SECONDS = 0.2
_MOST_WAITING = 24


@dataclass
class _Batch:
    changes: SearchChanges | None
    tickets: list[str]
    is_last: bool = False


class SearchFeed:
    """Search is the last to commit. Until it has, work stays pending in the journal and a crash repeats it."""

    def __init__(self, journal: Journal, search: Search) -> None:
        self.trouble = Trouble()
        self._journal = journal
        self._search = search
        self._queue: Queue[_Batch] = Queue()
        self._held: frozenset[str] = frozenset()
        self._held_lock = threading.Lock()
        self._committed_at = 0.0
        self._has_given_up = False
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="search", daemon=True)

    @property
    def held(self) -> frozenset[str]:
        """Tickets whose runs and steps are written, but that are not searchable yet."""
        return self._held

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def submit(self, changes: SearchChanges, is_last: bool) -> None:
        """`is_last` says that no other work waits. Raises Unavailable."""
        self._wait_until_fewer_than(_MOST_WAITING)
        self._queue.put_nowait(_Batch(changes, [], is_last))

    def finish(self, tickets: list[str]) -> None:
        """They are done once all that was submitted is committed."""
        with self._held_lock:
            self._held = self._held.union(tickets)
        self._queue.put_nowait(_Batch(None, tickets))

    def drain(self) -> None:
        """Returns once all that was submitted is committed, or was dropped. Raises Unavailable."""
        self._wait_until_fewer_than(1, with_begun=True)

    def _wait_until_fewer_than(self, batches: int, with_begun: bool = False) -> None:
        while (self._queue.unfinished_tasks if with_begun else self._queue.qsize()) >= batches:
            if self.trouble.message:
                raise Unavailable(self.trouble.message)
            time.sleep(0.01)

    def _run(self) -> None:
        while not (self._stopping.is_set() and self._queue.empty()):
            if first := self._next(0.1):
                self._process(batches := [first])
                for _ in batches:
                    self._queue.task_done()

    def _next(self, seconds: float) -> _Batch | None:
        try:
            return self._queue.get(timeout=max(seconds, 0))
        except Empty:
            return None

    def _process(self, batches: list[_Batch]) -> None:
        is_committed = not batches[0].changes or self._persist(lambda: self._commit(batches))
        tickets = [ticket for batch in batches for ticket in batch.tickets]
        # Tickets come after their changes, so at a stop none is done once any change has been given up.
        self._has_given_up |= not is_committed and self._stopping.is_set()
        if tickets and is_committed and not self._has_given_up:
            self._persist(lambda: self._journal.done(tickets))
        with self._held_lock:
            self._held = self._held.difference(tickets)

    def _commit(self, batches: list[_Batch]) -> None:
        """Adds to `batches` those that come until the commit is due."""
        began, is_retry = time.monotonic(), self.trouble.message is not None
        is_last = False
        for batch in batches:
            if changes := batch.changes:
                for run_id in changes.removed_run_ids:
                    self._search.remove(run_id)
                self._search.put(changes.added, replacing=is_retry)
                self._search.put(changes.replaced, replacing=True)
                is_last = batch.is_last
            if batch is batches[-1] and not is_retry:
                batches += self._following(is_last, began)
        self._committed_at = time.monotonic()
        self._search.commit()

    def _following(self, is_last: bool, began: float) -> list[_Batch]:
        """None once the commit is due."""
        latest = began + _GATHERING_SECONDS
        if time.monotonic() > latest:
            return []
        due = min(latest, self._committed_at + _REST_SECONDS) if is_last else latest
        following = self._next(0 if self._stopping.is_set() else due - time.monotonic())
        return [following] if following else []

    def _persist(self, work: Callable[[], None]) -> bool:
        """Tries until it works, the server stops, or another backend may have taken the work over."""
        while True:
            try:
                work()
            except Superseded:
                self.trouble.clear()
                return False
            except Exception as error:
                self.trouble.report(error)
                if self._stopping.wait(RETRY_SECONDS):
                    return False
            else:
                self.trouble.clear()
                return True
