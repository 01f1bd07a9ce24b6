"""Sees to it that annotations and narrations go when their run does."""

import threading
import time
from collections.abc import Callable

from agent_debugger.index.follower import Follower
from agent_debugger.index.trouble import Trouble
from agent_debugger.model.errors import Unavailable
from agent_debugger.model.json_values import as_text, loads
from agent_debugger.model.runs import Run
from agent_debugger.store.protocols import Store

_PREFIX = "erasing."
_RETRY_SECONDS = 0.3


class Sweeper:
    """No transaction spans two tables, so a deletion is noted in the settings until all of it is done."""

    def __init__(self, store: Store, follower: Follower, review_lock: threading.Lock) -> None:
        self._store = store
        self._follower = follower
        self._review_lock = review_lock
        self._trouble = Trouble()
        self._work_came = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="sweeper", daemon=True)

    def start(self) -> None:
        """Finishes what a crash cut short."""
        self._work_came.set()
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._work_came.set()
        self._thread.join()

    def erase(self, run: Run, erase_record: Callable[[str], None]) -> None:
        with self._review_lock:
            self._store.settings.write({_PREFIX + run.id: as_text([run.session_id, time.time_ns()])})
            try:
                erase_record(run.id)
                self._erase_writings(run.id)
            finally:
                self._work_came.set()

    def _run(self) -> None:
        while self._work_came.wait() and not self._stopping.is_set():
            self._work_came.clear()
            if not self._sweep():
                self._stopping.wait(_RETRY_SECONDS)
                self._work_came.set()

    def _sweep(self) -> bool:
        """Says whether all is done."""
        try:
            keys = [key for key in self._store.settings.read() if key.startswith(_PREFIX)]
            finished = [self._finish(key) for key in keys]
        except Unavailable as error:
            self._trouble.report(error)
            return False
        self._trouble.clear()
        return all(finished)

    def _finish(self, key: str) -> bool:
        store, run_id = self._store, key.removeprefix(_PREFIX)
        with self._review_lock:
            session_id, began_at = loads(store.settings.read()[key])
            if not store.journal.span_counts([run_id]):
                self._erase_writings(run_id)
            if session_id and store.annotations.of(session_ids=[session_id]):
                # Until then, a session may only seem to have no runs.
                if not self._is_indexed_up_to(began_at):
                    return False
                self._follower.catch_up(run_id)
                if not store.runs.in_sessions([session_id]):
                    store.annotations.erase(session_ids=[session_id])
            store.settings.write({key: None})
        return True

    def _erase_writings(self, run_id: str) -> None:
        self._store.annotations.erase([run_id])
        self._store.narrations.erase(run_id)

    def _is_indexed_up_to(self, moment: int) -> bool:
        oldest = self._store.journal.backlog().oldest_queued_at
        return not self._store.journal.background_count() and (oldest is None or oldest > moment)
