"""Errors that the run never got past. They are facts, but often only symptoms, so a likely cause ranks above them."""

from collections.abc import Iterator

from agent_debugger.debug.story import Scene, Story
from agent_debugger.insights.suspects.findings import Finding, folded, quoted, suspect

_FATAL = 0.6
_SURVIVED = 0.4


def errors(story: Story) -> Iterator[Finding]:
    """A tool's error that the run survived is judged in ignored_errors.py."""
    if fatal := story.derived(fatal_step):
        reason = f"{fatal.step.name} failed with {quoted(fatal.step.error)}, and the run ended on it"
        yield suspect("error", fatal, _FATAL, reason)
    elif story.run.status == "failed" and story.scenes:
        yield suspect("error", story.scenes[-1], _FATAL, f"The run failed after this, with {quoted(story.run.error)}")

    last_worked = {scene.step.name: scene.step.index for scene in story.scenes if scene.step.status == "ok"}
    # What fails within a tool is the tool's to report.
    of_a_tool: set[str | None] = set()
    for scene in story.scenes:
        step = scene.step
        if step.type in ("tool_call", "tool_result") or (step.type == "event" and step.parent_id in of_a_tool):
            of_a_tool.add(step.id)
    survived = []
    for scene in _origins(story):
        step = scene.step
        if step.id not in of_a_tool and scene is not fatal and last_worked.get(step.name, -1) < step.index:
            reason = f"{step.name} failed with {quoted(step.error)}, and never worked after that"
            survived.append((step.name, suspect("error", scene, _SURVIVED, reason)))
    yield from folded(each for each in survived if not fatal or each[0] != fatal.step.name)


def fatal_step(story: Story) -> Scene | None:
    """Where the error began that ended the run."""
    if story.run.status != "failed":
        return None
    worked_at = max((each.step.index for each in story.calls or story.scenes if each.step.status == "ok"), default=-1)
    for scene in reversed(_origins(story)):
        if scene.step.index > worked_at or (scene.step.error or "") in (story.run.error or ""):
            return scene
    return None


def _origins(story: Story) -> list[Scene]:
    """The failed steps that do not just pass a child's error up."""
    failed = [scene for scene in story.scenes if scene.step.status == "error"]
    last_child = {scene.step.parent_id: scene for scene in story.scenes}
    errors_below = {(scene.step.parent_id, scene.step.error) for scene in failed}

    def passes_up(scene: Scene) -> bool:
        child = last_child.get(scene.step.id)
        return bool(child and child.step.status == "error") or (scene.step.id, scene.step.error) in errors_below

    return [scene for scene in failed if not passes_up(scene)]
