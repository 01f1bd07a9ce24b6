"""A timeline is one run, or the runs of a session one after another."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from agent_debugger.debug.kept import Kept
from agent_debugger.debug.recordings import Recordings
from agent_debugger.debug.story import Scene, Story, read_story
from agent_debugger.model.errors import Conflict, NotFound
from agent_debugger.model.runs import Order, Run, RunFilter
from agent_debugger.model.sessions import Session
from agent_debugger.model.steps import Step

MAX_SESSION_RUNS = 1000
MAX_SESSION_STEPS = 250_000
EARLIER_RUNS = 20

_KEPT_BYTES = 64 << 20
_OLDEST_FIRST = Order("started_at", descending=False)


@dataclass(slots=True)
class Timeline:
    """`since` and `until` are the bounds that a session's runs were picked by."""

    runs: list[Run]
    session_id: str | None = None
    since: datetime | None = None
    until: datetime | None = None


class Timelines:
    """Keeps the stories that were read lately, since a replay asks about the same run at every step."""

    def __init__(self, recordings: Recordings) -> None:
        self.recordings = recordings
        self._runs = recordings.store.runs
        self._kept = Kept(self._read, lambda story: sum(scene.size for scene in story.scenes), _KEPT_BYTES)

    def session(self, session_id: str) -> Session:
        self.recordings.catch_up_if_close()
        if found := self._runs.sessions(RunFilter(session_id=session_id), 1).sessions:
            return found[0]
        raise _no_session(session_id)

    def of_run(self, run_id: str) -> Timeline:
        return Timeline([self.recordings.run(run_id)])

    def of_session(self, session_id: str, since: datetime | None = None, until: datetime | None = None) -> Timeline:
        self.recordings.catch_up_if_close()
        where = RunFilter(session_id=session_id, since=since, until=until)
        page = self._runs.page(where, MAX_SESSION_RUNS, order=_OLDEST_FIRST)
        if not page.runs:
            raise _no_session(session_id, " in that time" if since or until else "")
        if page.next_cursor or sum(run.step_count for run in page.runs) > MAX_SESSION_STEPS:
            raise Conflict(
                f"A session is read up to {MAX_SESSION_RUNS:,} runs and {MAX_SESSION_STEPS:,} steps at a time. "
                "Pick a part of this one with `since` and `until`."
            )
        runs = sorted(self.recordings.current(page.runs), key=lambda run: (run.started_at or run.received_at, run.id))
        return Timeline(runs, session_id, since, until)

    def refreshed(self, timeline: Timeline) -> Timeline:
        if timeline.session_id is None:
            return self.of_run(timeline.runs[0].id)
        return self.of_session(timeline.session_id, timeline.since, timeline.until)

    def steps(self, timeline: Timeline, offset: int = 0, limit: int = MAX_SESSION_STEPS) -> list[Step]:
        """Their indexes count through the whole timeline."""
        steps: list[Step] = []
        first = 0
        for run in timeline.runs:
            if first + run.step_count > offset and len(steps) < limit:
                wanted = min(limit - len(steps), run.step_count - max(0, offset - first))
                for step in self._runs.steps(run.id, max(0, offset - first), wanted):
                    step.index += first
                    steps.append(step)
            first += run.step_count
        return steps

    def stories(self, timeline: Timeline) -> list[Story]:
        return [self.story(run) for run in timeline.runs]

    def stories_before(self, run: Run, limit: int = EARLIER_RUNS) -> list[Story]:
        """Of the latest runs before this one in its session, oldest first."""
        if run.session_id is None:
            return []
        where = RunFilter(session_id=run.session_id, until=run.started_at or run.received_at)
        earlier = [each for each in reversed(self._runs.page(where, limit + 1).runs) if each.id != run.id]
        return [self.story(each) for each in earlier[-limit:]]

    def story(self, run: Run) -> Story:
        return self._kept.of(run)

    def forget(self, run_id: str) -> None:
        self._kept.forget(run_id)

    def scene(self, step_id: str) -> tuple[Story, Scene]:
        step = self.recordings.step_row(step_id).step
        story = self.story(self.recordings.run(step.run_id))
        if scene := story.by_id.get(step.id):
            return story, scene
        raise NotFound(f"The step {step.id} is no longer in its run. GET /api/runs/{{id}}/steps lists those that are.")

    def _read(self, run: Run, earlier: Story | None) -> Story:
        return read_story(run, self._runs.step_rows(run.id), self.recordings.payloads(run.id), earlier)


def with_offsets(stories: list[Story]) -> Iterator[tuple[Story, int]]:
    """Each story, and the index that its first step has in the timeline."""
    offset = 0
    for story in stories:
        yield story, offset
        offset += len(story.scenes)


def _no_session(session_id: str, when: str = "") -> NotFound:
    return NotFound(f"No run{when} has the session id {session_id[:80]!r}. GET /api/sessions lists the sessions.")
