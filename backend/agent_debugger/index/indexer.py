"""Turns pending work into new versions of runs, remembering the recent ones."""

import logging
import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime

from agent_debugger.index.echoes import find_echoes
from agent_debugger.index.live_run import LiveRun, SearchChanges
from agent_debugger.index.loose_scores import loose_scores
from agent_debugger.model.errors import Unavailable
from agent_debugger.model.ids import NO_RUN
from agent_debugger.model.prices import Prices
from agent_debugger.model.runs import SILENCE, Run
from agent_debugger.model.steps import Notice
from agent_debugger.store.protocols import Pending, RunVersion, Store

log = logging.getLogger(__name__)

_REMEMBERED_SPANS = 250_000
_REMEMBERED_FINISHED_SPANS = 5000
_UNREADABLE = Notice("unreadable", "This run could not be read. Its record is intact; see the server's log.")


@dataclass
class Indexed:
    """Runs and steps are written. The `tickets` are done once `search` is committed."""

    search: SearchChanges = field(default_factory=SearchChanges)
    tickets: list[str] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)


class Indexer:
    """Assembly goes over a whole run, so that of a huge one is put off while more keeps coming.

    The journal then holds a ticket for the whole run: a reader waits on it, and a crash repeats it.
    """

    def __init__(self, store: Store) -> None:
        self.prices: Prices = {}
        self._store = store
        self._live: dict[str, LiveRun] = {}
        self._put_off: dict[str, str] = {}

    @property
    def kept_tickets(self) -> Collection[str]:
        return self._put_off.values()

    def index(self, work: Collection[Pending], wanted: Collection[str]) -> Indexed:
        """`wanted` are the runs that readers wait for."""
        indexed = Indexed(tickets=[each.ticket for each in work])
        chunk_ids: dict[str, list[str | None]] = defaultdict(list)
        chunk_ids |= {run_id: [] for run_id in self._put_off}
        for each in work:
            chunk_ids[each.run_id].append(each.chunk_id)
        scores = loose_scores(self._store.journal, chunk_ids.pop(NO_RUN, []))

        versions: dict[str, RunVersion | None] = {}
        for run_id, ids in chunk_ids.items():
            try:
                live = self._caught_up(run_id, ids, indexed.search)
                if run_id not in wanted and not live.is_due:
                    self._put_off[run_id] = self._put_off.get(run_id) or self._store.journal.requeue_run(run_id)
                    continue
                versions[run_id] = live.version(indexed.search)
                if own := live.scores():
                    scores[run_id] = own
            except Unavailable:
                raise
            except Exception:
                log.exception("Could not index run %s; its record is intact.", run_id)
                self._live.pop(run_id, None)
                run = Run(id=run_id, received_at=datetime.now(UTC), warnings=[_UNREADABLE])
                versions[run_id] = RunVersion(run, [], [], whole=True)
            if ticket := self._put_off.pop(run_id, None):
                indexed.tickets.append(ticket)
        self._write(versions)
        if scores:
            self._store.runs.replace_scores(scores)
        indexed.runs = [version.run for version in versions.values() if version]
        self._forget_idle_runs()
        return indexed

    def forget_all(self) -> None:
        """After a failure, what is remembered may be ahead of what was stored."""
        self._live.clear()
        self._put_off.clear()

    def _caught_up(self, run_id: str, chunk_ids: list[str | None], search: SearchChanges) -> LiveRun:
        journal, live = self._store.journal, self._live.pop(run_id, None)
        unread = [each for each in chunk_ids if each]
        if live is None or None in chunk_ids:
            live, unread = LiveRun(run_id, self.prices), journal.chunk_ids(run_id)
            search.removed_run_ids.append(run_id)
        live.take(journal, unread, search)
        self._live[run_id] = live
        return live

    def _write(self, versions: dict[str, RunVersion | None]) -> None:
        if not versions:
            return
        written = [version for version in versions.values() if version]
        self._store.runs.replace(written, [run_id for run_id, version in versions.items() if version is None])
        if echoes := find_echoes(self._store.runs, written):
            self._store.runs.replace(echoes)
            for echo in echoes:
                self._live.pop(echo.run.id, None)  # What it remembers having written is no longer there.

    def _forget_idle_runs(self) -> None:
        """The latest run always stays, however large. Finished ones seldom get more, so fewer of them stay."""
        silent_since = time.monotonic() - SILENCE.total_seconds()
        spans = finished_spans = 0
        for live in reversed(list(self._live.values())):
            too_many = spans > _REMEMBERED_SPANS or (live.finished and finished_spans > _REMEMBERED_FINISHED_SPANS)
            if (too_many or live.touched_at < silent_since) and live.run_id not in self._put_off:
                del self._live[live.run_id]
                continue
            weight = len(live.spans) + 10
            spans += weight
            finished_spans += weight if live.finished else 0
