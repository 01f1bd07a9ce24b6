"""A timeline's narration from the template."""

from collections.abc import Iterable
from dataclasses import dataclass

from agent_debugger.debug.narration.actions import action_of
from agent_debugger.debug.narration.template import sentence_for
from agent_debugger.debug.story import Scene, Story
from agent_debugger.debug.timelines import with_offsets
from agent_debugger.model.narration import Beat, Narration


@dataclass(slots=True)
class Cue:
    """A step to narrate, and its index in the timeline."""

    story: Story
    scene: Scene
    index: int


def narration_of(stories: list[Story]) -> Narration:
    return Narration(template_beats(cues_of(stories)))


def cues_of(stories: list[Story]) -> list[Cue]:
    return [
        Cue(story, scene, offset + scene.step.index)
        for story, offset in with_offsets(stories)
        for scene in story.scenes
        if not scene.step.plumbing
    ]


def template_beats(cues: Iterable[Cue]) -> list[Beat]:
    return [_beat(cue) for cue in cues]


def _beat(cue: Cue) -> Beat:
    step, sentence = cue.scene.step, sentence_for(action_of(cue.story, cue.scene))
    return Beat(
        step_id=step.id,
        run_id=step.run_id,
        index=cue.index,
        type=step.type,
        status=step.status,
        at=step.started_at,
        text=sentence,
        template=sentence,
    )
