"""What a recording holds for each step: the answers of the routes below /api/steps/{id}."""

from dataclasses import replace
from itertools import accumulate
from typing import Any

from agent_debugger.debug.causes import causes_of
from agent_debugger.debug.context import context_of
from agent_debugger.debug.estimates import estimate
from agent_debugger.debug.export.recording.alone import RecordingsAlone
from agent_debugger.debug.export.recording.packing import Packer
from agent_debugger.debug.export.recording.rations import Ration
from agent_debugger.debug.lineage.values import lineage_of
from agent_debugger.debug.replay.track import breakpoint_texts
from agent_debugger.debug.state.moments import states
from agent_debugger.debug.story import Scene, Story
from agent_debugger.debug.timelines import EARLIER_RUNS
from agent_debugger.model.context import Context, ContextMessage
from agent_debugger.model.steps import Notice

# Contexts and states are rationed in bytes before packing, and lineage in bytes that are searched for a value.
BYTES_IN_STOCK, BYTES_PER_STEP, BYTES_PER_RECORDED_BYTE = 100_000_000, 20_000, 8
SEARCHED_IN_STOCK, SEARCHED_PER_STEP = 500_000_000, 50_000

_ONLY_NEW = Notice("input_cut", "To stay small, this recording has only the messages that were new in this call.")

Answers = dict[str, Any]


class StepAnswers:
    def __init__(self, recordings: RecordingsAlone, packer: Packer, stories: list[Story]) -> None:
        self._recordings = recordings
        self._packer = packer
        in_bytes = BYTES_IN_STOCK, BYTES_PER_STEP, BYTES_PER_RECORDED_BYTE
        self.rations = {view: Ration(stories, *in_bytes) for view in ("context", "state", "session_state")}
        self.rations["lineage"] = Ration(stories, SEARCHED_IN_STOCK, SEARCHED_PER_STEP)

    def of_run(self, story: Story) -> dict[str, Answers]:
        """By step id."""
        sizes = accumulate(scene.size for scene in story.scenes)
        answers = {
            scene.step.id: self._of_step(story, scene, size_so_far)
            for scene, size_so_far in zip(story.scenes, sizes, strict=True)
        }
        self.add_states(answers, "state", [story])
        return answers

    def add_states(self, answers: dict[str, Answers], view: str, stories: list[Story]) -> None:
        ration = self.rations[view]
        for state in states(self._recordings, stories, ration.allows):
            answers[state.step_id or ""][view] = self._spent(ration, state)

    def _of_step(self, story: Story, scene: Scene, size_so_far: int) -> Answers:
        step = self._recordings.payloads(story.run.id).full_step(scene.row)
        if self.rations["context"].allows(scene) or not scene.has_context:
            answers = {"step": self._spent(self.rations["context"], step)} | self._context(scene)
        else:
            step = replace(step, input={"messages": scene.received}, warnings=[*step.warnings, _ONLY_NEW])
            new = [ContextMessage(each.role, each.parts, each.name, "new") for each in scene.received]
            context = Context(
                available=True, model=step.name, messages=new, output=scene.replies, warnings=step.warnings
            )
            answers = {"step": self._packer.pack(step), "context": self._packer.pack(context)}
        answers["causes"] = self._packer.pack(causes_of(self._recordings.store.runs, story, scene))
        texts = breakpoint_texts(self._recordings.payloads(scene.step.run_id), scene.row)
        answers["texts"] = self._packer.pack(list(dict.fromkeys(texts)))
        if self.rations["lineage"].allows(scene):
            lineage = lineage_of(story, scene, lambda: self._recordings.stories_before(story.run, EARLIER_RUNS))
            self.rations["lineage"].spend(len(lineage.values) * size_so_far)
            answers["lineage"] = self._packer.pack(lineage)
        return answers

    def _context(self, scene: Scene) -> Answers:
        context, ration = context_of(self._recordings, scene.step.id), self.rations["context"]
        if not context.available:
            return {"context": self._packer.pack(context)}
        # Scaled to each call's total, no message would be the same twice. The viewer scales them instead.
        tokens = sum(message.estimated_tokens for message in context.messages)
        messages = self._recordings.payloads(scene.step.run_id).reading(scene.row).context()
        for message, unscaled in zip(context.messages, estimate(messages, [], None)[0], strict=True):
            message.estimated_tokens = unscaled
        return {"context": self._spent(ration, context), "context_tokens": tokens}

    def _spent(self, ration: Ration, answer: Any) -> str:
        packed = self._packer.pack(answer)
        ration.spend(self._packer.last_size)
        return packed
