"""Reading a long run is most of a diff's time, so its side is kept, and is read ahead once the run has ended."""

import logging
import threading
from collections import deque

from agent_debugger.debug.diff.comparable import Side, read_side
from agent_debugger.debug.kept import Kept
from agent_debugger.debug.recordings import Recordings
from agent_debugger.model.errors import Refusal
from agent_debugger.model.runs import Run

log = logging.getLogger(__name__)

# Shorter runs are read in no time, and longer ones would push the others out.
READ_AHEAD_STEPS = range(1000, 10_001)

_KEPT_BYTES = 96 << 20
_BYTES_PER_ROW = 3000
_READ_AHEAD_RUNS = 3
_QUIET_SECONDS = 0.5


class Sides:
    def __init__(self, recordings: Recordings) -> None:
        self.recordings = recordings
        self.kept = Kept(self._read, _size, _KEPT_BYTES)
        self._ended: deque[str] = deque(maxlen=_READ_AHEAD_RUNS)
        self._has_work = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._read_ahead, name="diff sides", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._has_work.set()
        self._thread.join()

    def notice(self, run: Run) -> None:
        """Of each run that the indexer has written."""
        if run.status != "running" and run.step_count in READ_AHEAD_STEPS:
            self._ended.append(run.id)
            self._has_work.set()

    def _read_ahead(self) -> None:
        """Only while nothing waits to be indexed, so that it never slows ingest."""
        while self._has_work.wait() and not self._stopping.wait(_QUIET_SECONDS):
            self._has_work.clear()
            try:
                while self._ended and not (self._stopping.is_set() or self.recordings.store.journal.pending(1)):
                    self.kept.of(self.recordings.run(self._ended.pop()))
            except Refusal:
                pass  # It was deleted, or the store is failing.
            except Exception:
                log.exception("Could not prepare a run for diffs.")
            if self._ended or self._stopping.is_set():
                self._has_work.set()

    def _read(self, run: Run, _: Side | None) -> Side:
        """A trace with no agent in it is all plumbing, and is then compared as it is."""
        rows = self.recordings.store.runs.step_rows(run.id)
        return read_side(rows, self.recordings.payloads(run.id), with_plumbing=not run.has_agent)


def _size(side: Side) -> int:
    """Each value is held twice: as it is, and encoded."""
    return _BYTES_PER_ROW * len(side.rows) + 2 * sum(len(part) for each in side.steps for part in each.encoded)
