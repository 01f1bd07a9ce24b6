"""The error that ended the run. It is a fact, but often only a symptom, so a likely cause ranks above it."""

from collections.abc import Iterator

from agent_debugger.debug.story import Scene, Story
from agent_debugger.insights.suspects.findings import Finding, quoted, suspect

_FATAL = 0.6


def fatal_error(story: Story) -> Iterator[Finding]:
    if scene := fatal_step(story):
        reason = f"{scene.step.name} failed with {quoted(scene.step.error)}, and the run did not get past it."
        yield suspect("error", scene, _FATAL, reason)
    elif story.run.status == "failed" and story.scenes:
        reason = f"The run failed after this step, with {quoted(story.run.error)}."
        yield suspect("error", story.scenes[-1], _FATAL, reason)


def fatal_step(story: Story) -> Scene | None:
    """Where the error began that was passed up to the end of the run."""
    if story.run.status != "failed":
        return None
    worked_at = max((call.step.index for call in story.calls if call.step.status == "ok"), default=-1)
    failed = [scene for scene in story.scenes if scene.step.status == "error"]
    above = {scene.step.parent_id for scene in failed}
    for scene in reversed(failed):
        is_the_runs = (scene.step.error or "") in (story.run.error or "")
        if scene.step.id not in above and (is_the_runs or scene.step.index > worked_at):
            return scene
    return None
