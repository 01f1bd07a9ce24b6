"""Takes the bytes of what was erased off the disk, on a thread of its own. Other rewriting takes turns with it."""

import logging
import threading
import time

from agent_debugger.erasure.eraser import Eraser
from agent_debugger.index.follower import Follower
from agent_debugger.index.trouble import Trouble
from agent_debugger.model.erasure import PurgeState
from agent_debugger.model.errors import Unavailable
from agent_debugger.store.protocols import Store

log = logging.getLogger(__name__)

# A run is compacted once it has got nothing for this long, which is also how often such runs are looked for.
QUIET_SECONDS = 10

# A purge that fails would otherwise rewrite everything each minute.
_RETRY_SECONDS = 15 * 60


class Purge:
    def __init__(self, store: Store, follower: Follower, eraser: Eraser) -> None:
        self.stopping = threading.Event()
        self._store, self._follower, self._eraser, self._debt = store, follower, eraser, eraser.debt
        self._trouble = Trouble("The purge")
        self._retry_at = 0.0
        self._is_wanted = False
        self._thread: threading.Thread | None = None
        self._thread_lock, self._files_lock = threading.Lock(), threading.Lock()

    def state(self) -> PurgeState:
        is_running, due_by = self._thread is not None, self._debt.due_by
        return PurgeState(due_by is not None, due_by, is_running, self._debt.paid_at, self._trouble.message)

    def start(self) -> None:
        """It covers all that was erased before this call: if one is under way, another follows."""
        self._debt.incur(is_urgent=True)
        with self._thread_lock:
            self._is_wanted = True
            if not self._thread and not self.stopping.is_set():
                self._trouble.clear()
                self._thread = threading.Thread(target=self._run, name="purge", daemon=True)
                self._thread.start()

    def start_if_due(self) -> None:
        if self._debt.is_due and not self._thread and time.monotonic() >= self._retry_at:
            self.start()

    def shrink(self) -> None:
        """Only hands space back, which costs far less. It returns when that is done."""
        with self._files_lock:
            self._follower.wait_until_searchable(self.stopping)
            self._store.shrink(self.stopping)

    def compact(self) -> None:
        """It gives way to a purge, which moves the same rows."""
        try:
            while not (self._thread or self.stopping.wait(0.01)):
                with self._files_lock:
                    if not self._store.compact(time.time_ns() - QUIET_SECONDS * 10**9, self.stopping):
                        return
        except Unavailable:
            if not self.stopping.is_set():
                raise

    def stop(self) -> None:
        """One that is cut short is still due at the next start."""
        self.stopping.set()
        if thread := self._thread:
            thread.join()

    def _run(self) -> None:
        while self._take_turn():
            try:
                self._purge()
            except Exception as error:
                self._retry_at = time.monotonic() + _RETRY_SECONDS
                if not (self.stopping.is_set() and isinstance(error, Unavailable)):
                    self._trouble.report(error)
            else:
                self._trouble.clear()

    def _take_turn(self) -> bool:
        with self._thread_lock:
            goes_on, self._is_wanted = self._is_wanted and not self.stopping.is_set(), False
            if not goes_on:
                self._thread = None
            return goes_on

    def _purge(self) -> None:
        with self._files_lock:
            latest, began_at = self._debt.latest, time.time_ns()
            self._eraser.finish()
            self._follower.wait_until_searchable(self.stopping)
            self._store.purge(self.stopping)
            self._debt.pay(latest)
        log.info("Purged what was erased, in %.1f s.", (time.time_ns() - began_at) / 1e9)
