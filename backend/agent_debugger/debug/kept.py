"""What was made from a whole run, kept for the runs that were asked for lately."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Generic, TypeVar

from cachetools import LRUCache

from agent_debugger.model.runs import Run

Made = TypeVar("Made")


class Kept(Generic[Made]):
    """`make` gets the run, and what it gave before the run changed. The latest result stays, however large."""

    def __init__(self, make: Callable[[Run, Made | None], Made], size_of: Callable[[Made], int], room: int) -> None:
        self._make = make
        self._kept: LRUCache[str, tuple[Run, Made]] = LRUCache(room, lambda pair: min(1000 + size_of(pair[1]), room))
        self._kept_lock = threading.Lock()
        # A page asks several things at once, and the run is still read only once.
        self._making_locks = [threading.Lock() for _ in range(32)]

    def of(self, run: Run) -> Made:
        """The result is shared between requests."""
        with self._making_lock(run.id):
            with self._kept_lock:
                then, made = self._kept.get(run.id, (None, None))
            if made is None or then != run:
                run = replace(run)
                made = self._make(run, made)
                with self._kept_lock:
                    self._kept[run.id] = run, made
            return made

    def forget(self, run_id: str) -> None:
        with self._making_lock(run_id), self._kept_lock:
            self._kept.pop(run_id, None)

    def _making_lock(self, run_id: str) -> threading.Lock:
        return self._making_locks[hash(run_id) % len(self._making_locks)]
