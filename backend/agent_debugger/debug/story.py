"""A run's content in the least space: each step with only what was new in it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, TypeVar

from agent_debugger.debug.payloads import Payloads
from agent_debugger.dialects.memory import MemoryOperation, memory_operation
from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.values import mapping, parsed
from agent_debugger.model.json_values import dumps, leaves
from agent_debugger.model.messages import Message, ToolDefinition
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import Step, StepRow

Derived = TypeVar("Derived")

_BYTES_PER_SCENE = 2000
_FINISH_KEY = re.compile(r"(?:finish_?reasons?|stop_?reason|done_reason|incomplete_details|response\.status)$", re.I)


@dataclass(slots=True)
class Scene:
    """A model call has messages; any other step has `input` and `output`, unless it is plumbing, which repeats them."""

    row: StepRow
    decision: dict[str, Any]
    input: Any = None
    output: Any = None
    memory: MemoryOperation | None = None
    is_retrieval: bool = False
    # The messages that the same agent's previous call did not have. It `continues` that call if it saw its reply.
    received: list[Message] = field(default_factory=list)
    continues: bool = False
    # The messages of that call which this one does not have, or not word for word.
    missing: list[Message] = field(default_factory=list)
    replies: list[Message] = field(default_factory=list)
    # In the provider's own words.
    finish_reasons: list[str] = field(default_factory=list)
    prompt: str | None = None
    tools: list[ToolDefinition] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    has_context: bool = False
    size: int = _BYTES_PER_SCENE

    @property
    def step(self) -> Step:
        return self.row.step

    @property
    def result(self) -> Any:
        """Some agents send a `tool_result` with the result as its input."""
        return self.input if self.output is None and self.step.type == "tool_result" else self.output

    @property
    def ended_at(self) -> datetime | None:
        if self.step.started_at is None or self.step.status == "running":
            return None
        return self.step.started_at + timedelta(milliseconds=self.step.duration_ms or 0)


@dataclass
class Story:
    """Shared between requests, so never changed. `scenes` are in the order of the steps' indexes."""

    run: Run
    scenes: list[Scene]
    # What the process that made the run said of itself.
    resource: dict[str, Any]
    _derived: dict[Any, Any] = field(default_factory=dict)

    def derived(self, make: Callable[["Story"], Derived]) -> Derived:
        """What `make` gives for this story, made once."""
        if make not in self._derived:
            self._derived[make] = make(self)
        made: Derived = self._derived[make]
        return made

    @cached_property
    def by_id(self) -> dict[str, Scene]:
        return {scene.step.id: scene for scene in self.scenes}

    @cached_property
    def by_ending(self) -> list[Scene]:
        return sorted(self.scenes, key=lambda scene: (scene.row.settles, scene.row.begins))

    @cached_property
    def calls(self) -> list[Scene]:
        return [scene for scene in self.scenes if scene.step.type == "llm_call"]

    def agent_of(self, scene: Scene) -> str | None:
        return scene.step.agent or self.run.agent

    def ancestors(self, scene: Scene) -> Iterator[Scene]:
        while parent := self.by_id.get(scene.step.parent_id or ""):
            yield (scene := parent)


def read_story(run: Run, rows: list[StepRow], payloads: Payloads, earlier: Story | None) -> Story:
    """`earlier` is the same run before it grew. Only the steps that have changed since are read."""
    rows_by_id, scenes = {row.step.id: row for row in rows}, []
    for row in rows:
        known = earlier.by_id.get(row.step.id) if earlier else None
        if known and _is_unchanged(known.row, row):
            scenes.append(replace(known, row=row))
            continue
        previous = rows_by_id.get(row.sources.previous_call_id or "")
        before = payloads.reading(previous) if previous else Reading()
        scenes.append(_scene(row, payloads.reading(row), before))
    resource = payloads.recorded(rows[0].sources.own)[0].resource if rows else {}
    return Story(run, scenes, resource)


def _is_unchanged(old: StepRow, new: StepRow) -> bool:
    return (old.sources, old.step.type, old.step.plumbing) == (new.sources, new.step.type, new.step.plumbing)


def _scene(row: StepRow, reading: Reading, before: Reading) -> Scene:
    scene = Scene(row, reading.decision)
    if row.step.type == "llm_call":
        _add_model_call(scene, reading, before)
    elif not row.step.plumbing:
        scene.input, scene.output = reading.input, reading.output
        scene.memory = memory_operation(reading)
        scene.is_retrieval = _is_retrieval(reading)
    scene.size += len(dumps([scene.decision, scene.input, scene.output, scene.received, scene.missing, scene.replies]))
    return scene


def _add_model_call(scene: Scene, reading: Reading, before: Reading) -> None:
    context, earlier = reading.context(), before.context()
    if context[: len(earlier)] == earlier:
        scene.received = context[len(earlier) :]
    else:
        seen = {message.identity for message in earlier}
        scene.received = [message for message in context if message.identity not in seen]
        kept = {message.identity for message in context}
        scene.missing = [message for message in earlier if message.identity not in kept] if context else []
    scene.has_context = bool(context)
    scene.continues = bool(earlier) and any(message.role in ("assistant", "tool") for message in scene.received)
    scene.replies, scene.settings = reading.replies, reading.settings
    scene.finish_reasons = _finish_reasons(reading)
    scene.tools = before.tools if before.tools == reading.tools else reading.tools
    if context and context[0].is_instruction:
        scene.prompt = context[0].text


def _finish_reasons(reading: Reading) -> list[str]:
    """They may be on the messages, on the span, or at the top of the response's body."""
    body = mapping(parsed(reading.output))
    beside = [value for key, value in (reading.metadata | body).items() if _FINISH_KEY.search(key[-30:])]
    if body.get("object") == "response":
        beside.append(body.get("status"))
    return list(dict.fromkeys(leaves([[reply.finish_reason for reply in reading.replies], beside])))


def _is_retrieval(reading: Reading) -> bool:
    names = (reading.metadata.get(key) for key in ("gen_ai.operation.name", "openinference.span.kind"))
    return any(name in ("retrieval", "RETRIEVER", "RERANKER") for name in names)
