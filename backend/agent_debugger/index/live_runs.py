"""Turns chunks into new versions of runs, remembering the recent ones. It writes nothing, so any process can do it."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

from agent_debugger.index.live_run import LiveRun, SearchChanges
from agent_debugger.index.run_record import records_of
from agent_debugger.model.errors import Unavailable
from agent_debugger.model.prices import Prices
from agent_debugger.model.runs import SILENCE, Run
from agent_debugger.model.stats import Score
from agent_debugger.model.steps import Notice
from agent_debugger.store.protocols import Chunks, RunVersion

log = logging.getLogger(__name__)

_REMEMBERED_SPANS = 250_000
_REMEMBERED_FINISHED_SPANS = 1000
_UNREADABLE = Notice("unreadable", "This run could not be read. Its record is intact; see the server's log.")


@dataclass
class Order:
    """The new chunks of each run, where None stands for all. Readers wait for the runs that are `wanted`."""

    chunk_ids: dict[str, list[str | None]]
    wanted: set[str]
    prices: Prices
    # After a failure, what is remembered may be ahead of what was stored.
    afresh: bool = False

    def without_version(self, changes: "Changes") -> set[str]:
        return self.chunk_ids.keys() - changes.versions.keys()


@dataclass
class Changes:
    """A version is None for a run with nothing to show. One that was put off has no version yet."""

    versions: dict[str, RunVersion | None] = field(default_factory=dict)
    scores: dict[str, list[Score]] = field(default_factory=dict)
    search: SearchChanges = field(default_factory=SearchChanges)


@dataclass
class Result:
    """The runs that were put off, and what gives the changes. That may take a while, and raise Unavailable."""

    put_off: set[str] = field(default_factory=set)
    changes: Callable[[], Changes] = Changes


class LiveRuns:
    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks
        self._live: dict[str, LiveRun] = {}

    def read(self, order: Order) -> Changes:
        """Raises Unavailable."""
        if order.afresh:
            self._live.clear()
        changes = Changes()
        anew = {run_id for run_id, ids in order.chunk_ids.items() if run_id not in self._live or None in ids}
        whole = self._chunks.chunk_ids_of(anew) if anew else {}
        unread = {run_id: list(filter(None, ids)) for run_id, ids in order.chunk_ids.items()}
        unread |= {run_id: whole.get(run_id, []) for run_id in anew}
        for run_id, record in records_of(self._chunks, unread):
            if run_id in anew:
                self._live[run_id] = LiveRun(run_id, order.prices)
                changes.search.removed_run_ids.append(run_id)
            self._live[run_id] = live = self._live.pop(run_id)  # To the end, as the latest.
            with self._failing_alone(run_id, changes):
                live.take(record, unread[run_id], changes.search)
        # Reading all runs and then assembling all is quicker than alternating.
        for run_id in [run_id for run_id in unread if run_id in self._live]:
            with self._failing_alone(run_id, changes):
                _add_version(self._live[run_id], order, changes)
        self._forget_idle_runs()
        return changes

    @contextmanager
    def _failing_alone(self, run_id: str, changes: Changes) -> Iterator[None]:
        try:
            yield
        except Unavailable:
            raise
        except Exception:
            log.exception("Could not index run %s; its record is intact.", run_id)
            del self._live[run_id]
            run = Run(id=run_id, received_at=datetime.now(UTC), warnings=[_UNREADABLE])
            changes.versions[run_id] = RunVersion(run, [], [], whole=True)

    def _forget_idle_runs(self) -> None:
        """The latest run always stays, however large. Finished ones seldom get more, so fewer of them stay."""
        silent_since = time.monotonic() - SILENCE.total_seconds()
        spans = finished_spans = 0
        for live in reversed(list(self._live.values())):
            too_many = spans > _REMEMBERED_SPANS or (live.finished and finished_spans > _REMEMBERED_FINISHED_SPANS)
            if (too_many or live.touched_at < silent_since) and not live.is_put_off:
                del self._live[live.run_id]
                continue
            weight = len(live.spans) + 10
            spans += weight
            finished_spans += weight if live.finished else 0


def _add_version(live: LiveRun, order: Order, changes: Changes) -> None:
    live.is_put_off = live.run_id not in order.wanted and not live.is_due
    if not live.is_put_off:
        changes.versions[live.run_id] = live.version(changes.search)
        if scores := live.scores():
            changes.scores[live.run_id] = scores
