"""Reads the exported runs as if the server held no others.

Nothing of another run can then slip into a recording, and a step costs no query.
"""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from types import SimpleNamespace
from typing import cast

from agent_debugger.debug.payloads import Payloads
from agent_debugger.debug.recordings import Recordings
from agent_debugger.debug.story import Story
from agent_debugger.model.runs import Run, RunFilter
from agent_debugger.model.steps import Step, StepRow
from agent_debugger.store.protocols import RunPage, Store


class RecordingsAlone(Recordings):
    def __init__(self, recordings: Recordings, stories: list[Story]) -> None:
        self._runs = _RunsAlone(stories)
        self.store = cast(Store, SimpleNamespace(runs=self._runs))
        self._payloads = lru_cache(maxsize=2)(recordings.payloads)

    def run(self, given_id: str) -> Run:
        return self._runs.stories[given_id].run

    def step_row(self, step_id: str) -> StepRow:
        return self._runs.rows[step_id]

    def payloads(self, run_id: str) -> Payloads:
        return self._payloads(run_id)

    def stories_before(self, run: Run, limit: int) -> list[Story]:
        where = RunFilter(session_id=run.session_id, until=run.started_at or run.received_at)
        earlier = [each for each in self._runs.page(where, limit + 1).runs if each.id != run.id]
        return [self._runs.stories[each.id] for each in reversed(earlier[:limit])]


class _RunsAlone:
    """The part of the protocol Runs that a step's context and causes use."""

    def __init__(self, stories: list[Story]) -> None:
        self.stories = {story.run.id: story for story in stories}
        self.rows = {scene.step.id: scene.row for story in stories for scene in story.scenes}
        self._naming: dict[str, list[str]] = defaultdict(list)
        self._linking: dict[str | None, list[str]] = defaultdict(list)
        for row in sorted(self.rows.values(), key=lambda row: row.begins):
            self._linking[row.step.linked_run_id].append(row.step.id)
            for cause in row.named_causes:
                self._naming[cause].append(row.step.id)

    def page(self, where: RunFilter, limit: int) -> RunPage:
        """Only by session and `until`."""
        runs = [story.run for story in self.stories.values() if story.run.session_id == where.session_id]
        runs = [
            run for run in runs if run.session_id and where.until and (run.started_at or run.received_at) <= where.until
        ]
        return RunPage(sorted(runs, key=lambda run: run.started_at or run.received_at, reverse=True)[:limit], None)

    def step_rows(self, run_id: str) -> list[StepRow]:
        return [scene.row for scene in self.stories[run_id].scenes]

    def steps(self, run_id: str, offset: int, limit: int) -> list[Step]:
        scenes = self.stories[run_id].scenes if run_id in self.stories else []
        return [scene.step for scene in scenes[offset : offset + limit]]

    def find_steps(self, step_ids: Collection[str]) -> dict[str, StepRow]:
        return {each: self.rows[each] for each in step_ids if each in self.rows}

    def steps_naming(self, step_id: str, limit: int) -> list[str]:
        return self._naming.get(step_id, [])[:limit]

    def steps_linking(self, run_id: str, limit: int) -> list[str]:
        return self._linking.get(run_id, [])[:limit]
