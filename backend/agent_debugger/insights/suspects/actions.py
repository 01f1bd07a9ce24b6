"""A run's tool calls with what came of them, and the agent's turn of work that each step belongs to."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from agent_debugger.debug.pairs import Pairs
from agent_debugger.debug.story import Scene, Story

# An agent's name, and the sub-agent step that it runs in. Two invocations of one agent are two threads.
Thread = tuple[str | None, str | None]


@dataclass(slots=True)
class Action:
    """`end` holds the result. It is the call itself, unless the agent records the two apart."""

    call: Scene
    end: Scene

    @property
    def name(self) -> str:
        return self.call.step.name

    @property
    def result(self) -> Any:
        return self.end.result

    @property
    def error(self) -> str | None:
        return self.call.step.error or self.end.step.error or self.end.step.apparent_error


def actions_of(story: Story) -> list[Action]:
    pairs = story.derived(Pairs)
    return [
        Action(scene, pairs.result_of.get(scene.step.id, scene))
        for scene in story.scenes
        if scene.step.type in ("tool_call", "tool_result") and scene.step.id not in pairs.call_of
    ]


def threads_of(story: Story) -> dict[str, Thread]:
    """By step id."""
    threads: dict[str, Thread] = {}
    for scene in story.scenes:
        step = scene.step
        _, within = threads.get(step.parent_id or "", (None, None))
        threads[step.id] = story.agent_of(scene), step.id if step.type == "sub_agent" else within
    return threads


def actions_by_thread(story: Story) -> dict[Thread, list[Action]]:
    threads, grouped = story.derived(threads_of), defaultdict(list)
    for action in story.derived(actions_of):
        grouped[threads[action.call.step.id]].append(action)
    return dict(grouped)


def calls_by_thread(story: Story) -> dict[Thread, list[Scene]]:
    threads, grouped = story.derived(threads_of), defaultdict(list)
    for call in story.calls:
        grouped[threads[call.step.id]].append(call)
    return dict(grouped)


def said_by(call: Scene) -> str:
    return "\n".join(reply.text for reply in call.replies).strip()
