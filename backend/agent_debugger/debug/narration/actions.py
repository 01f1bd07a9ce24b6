"""What a step did. The template, the prompt and the check all start from this."""

from dataclasses import dataclass, field
from typing import Any, Literal

from agent_debugger.debug.story import Scene, Story
from agent_debugger.dialects.shapes.conversation import final_text
from agent_debugger.index.facts import tool_calls
from agent_debugger.model.json_values import decoded
from agent_debugger.model.messages import ToolCall
from agent_debugger.model.steps import UNEXPLAINED_FAILURE, UNKNOWN_MODEL, StepType

# A step that is `open` has no recorded end, and nothing says that it is still going.
Ending = Literal["ok", "error", "running", "open"]


@dataclass(slots=True, kw_only=True)
class Action:
    """`agent` is None for the run's own agent. A model call's `result` is its words, and `asks` its tool calls."""

    type: StepType
    name: str | None
    agent: str | None
    ending: Ending
    error: str | None = None
    given: Any = None
    result: Any = None
    asks: list[ToolCall] = field(default_factory=list)
    reasoning: str | None = None


def action_of(story: Story, scene: Scene) -> Action:
    step = scene.step
    action = Action(
        type=step.type,
        name=step.name if step.name.strip() and step.name != UNKNOWN_MODEL else None,
        agent=step.agent if step.agent not in (story.run.agent, step.name) else None,
        ending=_ending(story, scene),
        error=step.error if step.error != UNEXPLAINED_FAILURE else None,
        given=decoded(scene.input),
        result=decoded(scene.output),
        reasoning=scene.decision.get("reasoning"),
    )
    if step.type == "llm_call":
        action.result = decoded((final_text(scene.replies) or "").strip() or None)
        action.asks = tool_calls(scene.replies)
    return action


def _ending(story: Story, scene: Scene) -> Ending:
    step = scene.step
    if step.status == "running":
        return "running" if story.run.status == "running" else "open"
    is_unanswered = any(warning.code in ("no_result", "interrupted") for warning in step.warnings)
    return "open" if step.status == "ok" and is_unanswered else step.status
