"""All that an agent has declared and remembered, brought forward one step at a time."""

from dataclasses import dataclass
from typing import Any

from agent_debugger.debug.entities.events import Graph
from agent_debugger.debug.pairs import Pairs
from agent_debugger.debug.state.memory import Records, remember
from agent_debugger.debug.story import Scene
from agent_debugger.model.entities import Entity, Link


@dataclass(slots=True)
class Moment:
    """The world as one agent had it. `results` are the tools that ended since its latest model call, `call`."""

    state: Any
    state_of: str | None
    call: Scene | None
    results: list[Scene]
    entities: dict[str, Entity]
    links: dict[Link, None]
    memory: Records


class World:
    """An agent that has sent a snapshot has a state of its own. Any other shares the one that was changed last."""

    def __init__(self) -> None:
        self._states: dict[str | None, Any] = {}
        self._last_changed: str | None = None
        self._calls: dict[str | None, Scene] = {}
        self._last_call: Scene | None = None
        self._results: dict[str, list[Scene]] = {}
        self._graph = Graph()
        self._memory: Records = {}

    def take(self, scene: Scene, agent: str | None, pairs: Pairs) -> None:
        """Steps are taken in the order in which they ended."""
        if scene.step.type == "llm_call" and scene.has_context:
            self._calls[agent] = self._last_call = scene
        elif asker := pairs.asker_of(scene):
            self._results.setdefault(asker, []).append(scene)
        if "state" in scene.decision:
            self._states[agent], self._last_changed = scene.decision["state"], agent
        if "state_patch" in scene.decision:
            owner = self._last_changed = self._owner(agent)
            self._states[owner] = merge_patched(self._states.get(owner), scene.decision["state_patch"])
        for _ in self._graph.take(scene):
            pass
        remember(self._memory, scene)

    def moment(self, agent: str | None) -> Moment:
        owner, call = self._owner(agent), self._calls.get(agent) or self._last_call
        return Moment(
            state=self._states.get(owner),
            state_of=owner if self._states else None,
            call=call,
            results=list(self._results.get(call.step.id, ())) if call else [],
            entities=dict(self._graph.entities),
            links=dict(self._graph.links),
            memory=dict(self._memory),
        )

    def _owner(self, agent: str | None) -> str | None:
        return agent if agent in self._states or not self._states else self._last_changed


def merge_patched(target: Any, patch: Any) -> Any:
    """RFC 7386. Neither argument is changed."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge_patched(merged.get(key), value)
    return merged
