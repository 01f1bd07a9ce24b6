"""Only what the user said and was told, and how long they waited."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from agent_debugger.debug.story import Scene, Story
from agent_debugger.debug.timelines import with_offsets
from agent_debugger.dialects.shapes.conversation import final_text, last_request
from agent_debugger.index import gist
from agent_debugger.index.facts import MAX_REQUEST, tool_calls
from agent_debugger.model.perspectives import Speaker, Turn
from agent_debugger.model.steps import Step


def dialogue_of(stories: list[Story]) -> list[Turn]:
    """A run that a sub-agent recorded apart spoke to another agent, not to the user."""
    delegated = {scene.step.linked_run_id for story in stories for scene in story.scenes}
    turns = []
    for story, offset in with_offsets(stories):
        for turn in _turns(story) if story.run.id not in delegated else ():
            turn.index += offset
            turns.append(turn)
    return turns


def _turns(story: Story) -> Iterator[Turn]:
    run, shown = story.run, [scene for scene in story.scenes if not scene.step.plumbing] or story.scenes
    opening, closing = (shown[0].step, shown[-1].step) if shown else (None, None)
    if request := _opening_request(story):
        yield Turn(
            run_id=run.id,
            step_id=opening.id if opening else None,
            index=0,
            role="user",
            text=request,
            at=run.started_at,
        )
    asked_at = run.started_at
    for answered, asked in _later_requests(story):
        at = answered.ended_at
        yield _inferred(answered.step, "assistant", final_text(answered.replies), at, _between(asked_at, at))
        asked_at = asked.step.started_at
        yield _inferred(asked.step, "user", last_request(asked.received), asked_at)

    waited_ms = run.duration_ms if asked_at is run.started_at else _between(asked_at, run.ended_at)
    if text := run.error if run.status == "failed" else run.output:
        yield Turn(
            run_id=run.id,
            step_id=closing.id if closing else None,
            index=closing.index if closing else 0,
            role="error" if run.status == "failed" else "assistant",
            text=text,
            at=run.ended_at,
            waited_ms=waited_ms,
        )


def _inferred(step: Step, role: Speaker, text: str | None, at: datetime | None, waited_ms: float | None = None) -> Turn:
    return Turn(
        run_id=step.run_id,
        step_id=step.id,
        index=step.index,
        role=role,
        text=text or "",
        at=at,
        waited_ms=waited_ms,
        inferred=True,
    )


def _opening_request(story: Story) -> str | None:
    """The run keeps it as one line. The message itself has its line breaks."""
    message = last_request(story.calls[0].received) if story.calls else None
    return message if gist.one_line(message, MAX_REQUEST) == story.run.request else story.run.request


def _later_requests(story: Story) -> Iterator[tuple[Scene, Scene]]:
    """Pairs of calls by the run's own agent: one ends in words alone, and the next has a new message from the user."""
    inside_a_tool = _inside_a_tool(story)
    for call in story.calls:
        before = story.by_id.get(call.row.sources.previous_call_id or "")
        if not (before and call.continues and call.received[-1].role == "user"):
            continue
        is_own = story.agent_of(call) == story.agent_of(story.calls[0]) and call.step.id not in inside_a_tool
        if is_own and final_text(before.replies) and not tool_calls(before.replies):
            yield before, call


def _inside_a_tool(story: Story) -> set[str]:
    """With the tools themselves. A parent comes before its children."""
    found: set[str] = set()
    for step in (scene.step for scene in story.scenes):
        if step.type == "tool_call" or step.parent_id in found:
            found.add(step.id)
    return found


def _between(start: datetime | None, end: datetime | None) -> float | None:
    return (end - start) / timedelta(milliseconds=1) if start and end and end >= start else None
