"""The steps of an agent's last minutes, whichever runs they are in."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from agent_debugger.debug.narration.beats import Cue, cues_of
from agent_debugger.debug.timelines import Timelines
from agent_debugger.model.errors import Invalid
from agent_debugger.model.narration import NarratedRun, Narration, RecentNarration
from agent_debugger.model.runs import Order, Run, RunFilter
from agent_debugger.model.steps import Notice
from agent_debugger.model.times import to_ns
from agent_debugger.store.protocols import Runs

MAX_MINUTES = 7 * 24 * 60
MAX_RUNS = 200
MAX_BEATS = 5000

_LONGEST_FIRST = Order("duration_ms", descending=True)
_CUT = Notice(
    "narration_cut", f"Only the latest {MAX_RUNS} runs and {MAX_BEATS:,} steps are told. Pick a shorter time."
)


@dataclass(slots=True)
class Recent:
    since: datetime
    until: datetime
    cues: list[Cue]
    is_cut: bool

    def told_as(self, narration: Narration) -> RecentNarration:
        runs = {cue.story.run.id: cue.story.run for cue in self.cues}
        return RecentNarration(
            narration.beats,
            narration.message,
            narration.resume_at,
            since=self.since,
            until=self.until,
            runs=[NarratedRun(run.id, run.agent, run.request) for run in runs.values()],
            warnings=[_CUT] if self.is_cut else [],
        )


def recent_steps(timelines: Timelines, agent: str | None, minutes: float, until: datetime | None) -> Recent:
    """A step counts if any part of it was in that time."""
    until = until or datetime.now(UTC)
    until = until if until.tzinfo else until.replace(tzinfo=UTC)
    if not 1970 <= until.year <= 2200:
        raise Invalid("`until` must be in the years 1970 to 2200.")
    since = until - timedelta(minutes=minutes)
    runs = _active_runs(timelines.recordings.store.runs, RunFilter(agent=agent, until=until), since)
    first, last = to_ns(since), to_ns(until)
    cues: list[Cue] = []
    for run in reversed(timelines.recordings.current(runs[-MAX_RUNS:])):
        cues[:0] = [cue for cue in cues_of([timelines.story(run)]) if _overlaps(cue, first, last)]
        if len(cues) > MAX_BEATS:
            break
    return Recent(since, until, cues[-MAX_BEATS:], len(runs) > MAX_RUNS or len(cues) > MAX_BEATS)


def _active_runs(runs: Runs, where: RunFilter, since: datetime) -> list[Run]:
    """Oldest first. Runs are listed by their start, so an earlier one is sought among the latest, longest and open."""
    earlier = replace(where, until=since)
    pages = [
        runs.page(replace(where, since=since), MAX_RUNS + 1),
        runs.page(earlier, MAX_RUNS),
        runs.page(earlier, MAX_RUNS, order=_LONGEST_FIRST),
        *(runs.page(replace(earlier, status=status), MAX_RUNS) for status in ("running", "paused", "incomplete")),
    ]
    active = {run.id: run for page in pages for run in page.runs if _was_active(run, since)}
    return sorted(active.values(), key=lambda run: (run.started_at or run.received_at, run.id))


def _was_active(run: Run, since: datetime) -> bool:
    return run.status == "running" or (run.ended_at or run.received_at) >= since


def _overlaps(cue: Cue, first: int, last: int) -> bool:
    row = cue.scene.row
    goes_on = row.step.status == cue.story.run.status == "running"
    return row.begins <= last and (goes_on or row.settles >= first)
