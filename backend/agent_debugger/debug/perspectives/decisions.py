"""Why the agent did what it did, and what it could have done."""

from typing import Any

from agent_debugger.debug.story import Scene, Story
from agent_debugger.dialects.values import first, number, sequence, text
from agent_debugger.index import gist
from agent_debugger.index.facts import tool_calls
from agent_debugger.model.messages import Reasoning
from agent_debugger.model.perspectives import Alternative, Decision

MAX_REASONING = 4000
MAX_UNUSED_TOOLS = 50

_LABEL_KEYS = ("label", "name", "action", "option", "tool", "choice", "description", "text")


def decisions_of(stories: list[Story]) -> list[Decision]:
    """Of every model call, and of any other step that declares reasoning, confidence or alternatives."""
    scenes = (scene for story in stories for scene in story.scenes)
    return [_decision(scene) for scene in scenes if scene.step.type == "llm_call" or _declares_a_decision(scene)]


def _declares_a_decision(scene: Scene) -> bool:
    return not scene.decision.keys().isdisjoint(("reasoning", "confidence", "alternatives"))


def _decision(scene: Scene) -> Decision:
    called = {call.name for call in tool_calls(scene.replies)}
    unused = [tool.name for tool in scene.tools if scene.replies and tool.name not in called]
    decision = Decision(
        step_id=scene.step.id,
        reasoning=None,
        reasoning_from=None,
        confidence=scene.decision.get("confidence"),
        alternatives=alternatives_in(scene.decision),
        unused_tools=unused[:MAX_UNUSED_TOOLS],
    )
    parts = [part for message in scene.replies for part in message.parts]
    if reasoning := scene.decision.get("reasoning"):
        decision.reasoning_from = "declared"
    elif reasoning := "\n".join(part.content for part in parts if isinstance(part, Reasoning)).strip():
        decision.reasoning_from = "thinking"
    elif reasoning := called and "\n".join(message.text for message in scene.replies).strip():
        decision.reasoning_from = "said"
    decision.reasoning = gist.cut(reasoning, MAX_REASONING) if reasoning else None
    return decision


def alternatives_in(decision: dict[str, Any]) -> list[Alternative]:
    return [_alternative(each) for each in sequence(decision.get("alternatives"))]


def _alternative(declared: Any) -> Alternative:
    fields = declared if isinstance(declared, dict) else {}
    confidence = number(first(fields, "confidence", "probability", "score"))
    return Alternative(
        label=gist.one_line(first(fields, *_LABEL_KEYS) or declared),
        reason=text(first(fields, "reason", "reasoning", "why", "why_not", "rejected_because")),
        confidence=confidence if confidence is not None and confidence <= 1 else None,
        declared=declared,
    )
