"""The steps of an agent's last minutes, whichever runs they are in."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from agent_debugger.debug.narration.beats import Cue, cues_of
from agent_debugger.debug.timelines import Timelines
from agent_debugger.model.errors import Invalid
from agent_debugger.model.narration import NarratedRun, Narration, RecentNarration
from agent_debugger.model.runs import RunFilter
from agent_debugger.model.steps import Notice
from agent_debugger.model.times import to_ns

MAX_MINUTES = 7 * 24 * 60
MAX_RUNS = 200
MAX_BEATS = 5000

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
    page = timelines.recordings.store.runs.page(
        RunFilter(agent=agent, forks=False, until=until, active_since=since), MAX_RUNS
    )
    first, last = to_ns(since), to_ns(until)
    cues: list[Cue] = []
    for run in timelines.recordings.current(page.runs):
        cues[:0] = [cue for cue in cues_of([timelines.story(run)]) if _overlaps(cue, first, last)]
        if len(cues) > MAX_BEATS:
            break
    return Recent(since, until, cues[-MAX_BEATS:], bool(page.next_cursor) or len(cues) > MAX_BEATS)


def _overlaps(cue: Cue, first: int, last: int) -> bool:
    row = cue.scene.row
    goes_on = row.step.status == cue.story.run.status == "running"
    return row.begins <= last and (goes_on or row.settles >= first)
