"""Which runs an export holds, and what it is called."""

import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal

from agent_debugger.debug.timelines import Timeline, Timelines
from agent_debugger.index.gist import cut
from agent_debugger.model.annotations import Annotation
from agent_debugger.model.errors import Conflict, Invalid, NotFound
from agent_debugger.model.runs import Order, Run, RunFilter
from agent_debugger.model.steps import Notice
from agent_debugger.store.protocols import Store

MAX_RUNS = 10_000
MAX_TITLE = 200

Kind = Literal["run", "session", "pair", "runs"]

_PREFIX = re.compile("[0-9a-f]{4,31}")


@dataclass(slots=True)
class Selection:
    kind: Kind
    runs: list[Run]
    title: str
    session_id: str | None = None
    exported_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    # For a copy of the runs, which cannot tell by itself what it lacks.
    caveats: list[Notice] | None = None

    def annotations(self, store: Store) -> list[Annotation]:
        """What was written on a session goes only with that session."""
        return store.annotations.of([run.id for run in self.runs], [self.session_id] if self.session_id else [])

    def named(self, name: str | None) -> "Selection":
        return replace(self, title=cut(" ".join((name or "").split()) or self.title, MAX_TITLE))

    def of_copies(self, runs: list[Run]) -> "Selection":
        """Of the same kind, and named after these."""
        if self.session_id:
            return of_timeline(Timeline(runs, runs[0].session_id))
        return _of_pair(runs) if self.kind == "pair" else _of_runs(runs)


def of_timeline(timeline: Timeline) -> Selection:
    if timeline.session_id is None:
        return Selection("run", timeline.runs, _title(timeline.runs[0]))
    return Selection("session", timeline.runs, f"Session {timeline.session_id}", timeline.session_id)


def of_ids(timelines: Timelines, given: list[str]) -> Selection:
    """Each is a run's id or a unique start of it. Two are a pair."""
    runs = list({run.id: run for run in (_found(timelines, each) for each in given)}.values())
    return _of_pair(runs) if len(runs) == 2 else _of_runs(runs)


def of_filter(timelines: Timelines, where: RunFilter) -> Selection:
    page = timelines.recordings.store.runs.page(where, MAX_RUNS, order=Order("started_at", descending=False))
    if page.next_cursor:
        raise Conflict(f"An export may hold {MAX_RUNS:,} runs, and more match. Narrow them with `since` and `until`.")
    if not (runs := timelines.recordings.current(page.runs)):
        raise NotFound("No run matches, so there is nothing to export. A time is compared with the run's start.")
    return _of_runs(runs)


def _of_pair(runs: list[Run]) -> Selection:
    return Selection("pair", runs, f"{_title(runs[0])} vs {runs[1].id[:8]}")


def _of_runs(runs: list[Run]) -> Selection:
    if len(runs) == 1:
        return of_timeline(Timeline(runs))
    return Selection("runs", runs, f"{len(runs)} runs exported {datetime.now(UTC):%Y-%m-%d}")


def _found(timelines: Timelines, given: str) -> Run:
    recordings = timelines.recordings
    try:
        return recordings.run(given)
    except NotFound:
        if not _PREFIX.fullmatch(prefix := given.lower()):
            raise
        matches = sorted(recordings.store.runs.ids(RunFilter(all=True, id_prefix=prefix)))
        if not matches:
            raise
    if len(matches) > 1:
        raise Invalid(f"{len(matches):,} runs start with {prefix}, such as {matches[0]} and {matches[1]}. Give more.")
    return recordings.run(matches[0])


def _title(run: Run) -> str:
    return f"{cut(run.agent or run.name or 'Run', 60)} {run.id[:8]}"
