"""The files of a recording, each a name and a JSON value. docs/export.md describes them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from agent_debugger.debug.diff.runs import diff_runs
from agent_debugger.debug.diff.sides import Sides
from agent_debugger.debug.entities.history import graph_of, history_of
from agent_debugger.debug.export.record import head_of
from agent_debugger.debug.export.recording.alone import RecordingsAlone
from agent_debugger.debug.export.recording.packing import MAX_PAYLOAD, Packer
from agent_debugger.debug.export.recording.steps import StepAnswers
from agent_debugger.debug.export.selection import Selection
from agent_debugger.debug.narration.beats import narration_of
from agent_debugger.debug.overview import overview_of
from agent_debugger.debug.perspectives.decisions import decisions_of
from agent_debugger.debug.perspectives.dialogue import dialogue_of
from agent_debugger.debug.story import Story
from agent_debugger.debug.timelines import MAX_SESSION_RUNS, MAX_SESSION_STEPS, Timelines
from agent_debugger.model.errors import Conflict
from agent_debugger.model.steps import Notice

FORMAT = "agent-debugger-recording"
VERSION = 1
MAX_ENTITY_PAGES = 500

File = tuple[str, Any]

_CUT = Notice("payloads_cut", f"Payloads of over {MAX_PAYLOAD:,} characters are cut, and marked where they end.")
_ENTITIES_CUT = Notice("entity_pages_left_out", f"Only the first {MAX_ENTITY_PAGES} entities have their own page.")


class Contents:
    def __init__(self, timelines: Timelines, selection: Selection) -> None:
        runs = selection.runs
        if len(runs) > MAX_SESSION_RUNS or sum(run.step_count for run in runs) > MAX_SESSION_STEPS:
            raise Conflict(
                f"A recording may hold {MAX_SESSION_RUNS:,} runs and {MAX_SESSION_STEPS:,} steps. "
                "Export fewer, or use the format json."
            )
        self._timelines = timelines
        self._selection = selection
        self._packer = Packer()
        self._head = head_of(timelines.recordings.store, selection)
        self._caveats = dict.fromkeys(self._head["cannot_show"])
        self._session = timelines.session(selection.session_id) if selection.session_id else None
        if self._session:  # Of a part of a session, the first and last words are those of that part.
            self._session = replace(self._session, request=runs[0].request, output=runs[-1].output)

    def files(self) -> Iterator[File]:
        """The index comes last, when it is known what had to be left out."""
        selection = self._selection
        stories = [self._timelines.story(run) for run in selection.runs]
        runs = [self._packer.pack(run) for run in selection.runs]
        for files in (self._steps(stories), self._views(stories)):
            for file in files:
                yield file
                yield from self._shared()
        index = self._head | {
            "format": FORMAT,
            "version": VERSION,
            "runs": runs,
            "session": self._session and self._packer.pack(self._session),
            "annotations": selection.annotations(self._timelines.recordings.store),
            "steps": [scene.step for story in stories for scene in story.scenes],
        }
        yield from self._shared(is_done=True)
        yield "index", index | {"cannot_show": [*self._caveats, *[_CUT] * self._packer.has_cut]}

    def _steps(self, stories: list[Story]) -> Iterator[File]:
        steps = StepAnswers(RecordingsAlone(self._timelines.recordings, stories), self._packer, stories)
        for together in [stories] if self._session else ([story] for story in stories):
            answers = {step_id: each for story in together for step_id, each in steps.of_run(story).items()}
            if self._session:
                steps.add_states(answers, "session_state", stories)
            yield from ((f"steps/{step_id}", each) for step_id, each in answers.items())
        for view, ration in steps.rations.items():
            if ration.refused:
                lack = f"{ration.refused:,} steps lack their full {view.replace('_', ' ')}"
                message = f"To keep a long recording small, {lack}."
                self._caveats[Notice(f"{view}_left_out", message)] = None

    def _views(self, stories: list[Story]) -> Iterator[File]:
        if self._session:
            yield from self._of_timeline("session", stories)
        for story in stories:
            yield from self._of_timeline(story.run.id, [story])
        if self._selection.kind == "pair":
            a, b = (story.run.id for story in stories)
            sides = Sides(self._timelines.recordings)
            for first, second in ((a, b), (b, a)):
                yield f"diffs/{first}", self._packer.pack(diff_runs(sides, first, second))

    def _of_timeline(self, name: str, stories: list[Story]) -> Iterator[File]:
        graph = graph_of(stories)
        views = {
            "overview": overview_of(stories),
            "decisions": {"decisions": decisions_of(stories)},
            "dialogue": {"turns": dialogue_of(stories)},
            "narration": narration_of(stories),
            "entities": graph,
        }
        yield from ((f"{view}/{name}", self._packer.pack(answer)) for view, answer in views.items())
        pages = [history_of(stories, graph, entity.id) for entity in graph.entities[:MAX_ENTITY_PAGES]]
        yield f"entity/{name}", [[page.entity.id, self._packer.pack(page)] for page in pages]
        if len(graph.entities) > MAX_ENTITY_PAGES:
            self._caveats[_ENTITIES_CUT] = None

    def _shared(self, is_done: bool = False) -> Iterator[File]:
        return ((f"shared/{number}", pieces) for number, pieces in self._packer.shared_files(is_done))
