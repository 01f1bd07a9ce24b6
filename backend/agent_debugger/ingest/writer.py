"""The one way into the record."""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from agent_debugger.ingest.redaction.policy import Redaction
from agent_debugger.model.errors import Unavailable
from agent_debugger.store.protocols import Backlog, Chunk, Journal

log = logging.getLogger(__name__)

# About a second of indexing. Holding the backlog to this keeps lists and search under two seconds behind.
_BACKLOG_SPANS = 4000
_BACKLOG_BYTES = 40 << 20
_BACKLOG_NS = 2 * 10**9
# Exporters give up after ten seconds in all, and must have time left to try again.
_PATIENCE_SECONDS = 4.0
_LOOK_SECONDS, _LONGEST_LOOK_SECONDS = 0.03, 0.25


class Writer:
    """Whichever caller finds the journal free commits all that is waiting, so many requests share one fsync."""

    def __init__(
        self,
        journal: Journal,
        on_commit: Callable[[], None],
        redaction: Redaction | None = None,
        backlog: Callable[[], Backlog] | None = None,
    ) -> None:
        self.redaction = redaction or Redaction()
        self._journal = journal
        self._on_commit = on_commit
        self._backlog = backlog or journal.backlog
        self._look_at, self._was_behind = -math.inf, False
        self._waiting: list[tuple[list[Chunk], Future[None]]] = []
        self._waiting_lock = threading.Lock()
        self._commit_lock = threading.Lock()
        self.failure: str | None = None

    def write(self, chunks: list[Chunk]) -> None:
        """Returns once the chunks are redacted and on disk. Raises Unavailable."""
        if not chunks:
            return
        chunks = self.redaction.chunks(chunks)
        written: Future[None] = Future()
        with self._waiting_lock:
            self._waiting.append((chunks, written))
        with self._commit_lock:
            if not written.done():
                self._commit_waiting()
        written.result()

    def wait_for_room(self) -> bool:
        """Waits a little for the indexer to catch up, and says whether it did."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self._is_behind():
            if time.monotonic() > deadline:
                return False
            time.sleep(_LOOK_SECONDS)
        return True

    def _is_behind(self) -> bool:
        """Many requests share one look, and looking takes a twentieth of the time at most."""
        if (now := time.monotonic()) >= self._look_at:
            self._look_at = now + _LOOK_SECONDS
            backlog = self._backlog()
            self._look_at = max(self._look_at, now + min(20 * (time.monotonic() - now), _LONGEST_LOOK_SECONDS))
            waited = time.time_ns() - backlog.oldest_queued_at if backlog.oldest_queued_at else 0
            is_large = backlog.spans > _BACKLOG_SPANS or backlog.raw_size > _BACKLOG_BYTES
            self._was_behind = is_large or waited > _BACKLOG_NS
        return self._was_behind

    def _commit_waiting(self) -> None:
        with self._waiting_lock:
            group, self._waiting = self._waiting, []
        try:
            self._journal.append([chunk for chunks, _ in group for chunk in chunks])
        except Exception as error:
            if isinstance(error, Unavailable) and self.failure != str(error):
                self.failure = str(error)
                log.error("%s", error)
            for _, written in group:
                written.set_exception(error)
        else:
            self.failure = None
            for _, written in group:
                written.set_result(None)
            self._on_commit()
