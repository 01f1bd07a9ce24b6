"""The texts of a run that a value can have come from, and those that its models wrote, in order of time."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from agent_debugger.debug.diff.changes import path_to
from agent_debugger.debug.pairs import Pairs
from agent_debugger.debug.story import Scene, Story
from agent_debugger.index.facts import tool_calls
from agent_debugger.model.json_values import MAX_DEPTH, as_text, decoded
from agent_debugger.model.lineage import SourceKind
from agent_debugger.model.messages import Media, Message, Reasoning, Text, ToolCall, ToolResponse
from agent_debugger.model.words import composed, fold


@dataclass
class Passage:
    """A `kind` of None is a model's own output.

    A tool's result may only repeat the arguments that it was `asked` with. A passage that `relays` may pass on any
    model's words, as a sub-agent's prompt does. One that is `carried` is history from before the run.
    """

    at: int
    scene: Scene
    kind: SourceKind | None
    value: Any
    asked: Any = None
    relays: bool = False
    carried: bool = False

    @cached_property
    def text(self) -> str:
        """A line for each scalar, with its key."""
        return "\n".join(line for _, line in self._lines)

    @cached_property
    def folded(self) -> str:
        return f" {' '.join(fold(self.text).split())} "

    def path_at(self, position: int) -> str | None:
        line = min(bisect_right(self._line_ends, position), len(self._lines) - 1)
        return self._lines[line][0] or None

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate(len(line) + 1 for _, line in self._lines))

    @cached_property
    def _lines(self) -> list[tuple[str, str]]:
        return [(path, composed(line)) for path, line in _lines(self.value, "", "", 0)]


def scalars(value: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each leaf with its path. JSON inside a string is opened."""
    inner = decoded(value) if depth < MAX_DEPTH else value
    if isinstance(inner, dict) and inner:
        for key, item in inner.items():
            yield from scalars(item, path_to(path, key), depth + 1)
    elif isinstance(inner, list) and inner:
        for position, item in enumerate(inner):
            yield from scalars(item, f"{path}[{position}]", depth + 1)
    else:
        yield path, value


def _lines(value: Any, path: str, key: str, depth: int) -> Iterator[tuple[str, str]]:
    value = decoded(value) if depth < MAX_DEPTH else value
    if isinstance(value, dict | list) and key:
        yield path, f"{key}:"  # An id may be the key of its object.
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _lines(item, path_to(path, name), name, depth + 1)
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from _lines(item, f"{path}[{position}]", "", depth + 1)
    elif value is not None:
        yield path, f"{key}: {as_text(value)}" if key else as_text(value)


def passages_of(story: Story) -> list[Passage]:
    above_a_call, call_of = _above_a_call(story), story.derived(Pairs).call_of
    passages: list[Passage] = []
    for scene in story.scenes:
        if scene.step.type == "llm_call":
            passages += _of_model_call(scene, story)
        elif not scene.step.plumbing:
            asked = call_of.get(scene.step.id, scene).input
            passages += _of_exchange(scene, asked, relays=scene.step.id in above_a_call)
    passages.sort(key=lambda passage: passage.at)
    # The request of an agent whose calls recorded no messages, or that has no calls at all.
    if story.scenes and story.run.request and not (story.calls and story.calls[0].has_context):
        passages.insert(0, Passage(0, story.scenes[0], "user_message", story.run.request))
    return passages


def _above_a_call(story: Story) -> set[str]:
    found: set[str] = set()
    for call in story.calls:
        for ancestor in story.ancestors(call):
            if ancestor.step.id in found:
                break
            found.add(ancestor.step.id)
    return found


def _of_exchange(scene: Scene, asked: Any, relays: bool) -> Iterator[Passage]:
    row, kind = scene.row, _kind(scene)
    # Where a sub-agent has model calls, their messages hold its task.
    if scene.input is not None and (kind == "event" or (kind == "sub_agent" and not relays)):
        yield Passage(row.begins, scene, kind, scene.input, relays=True)
    relays = relays or kind in ("sub_agent", "event", "memory")
    for value in (scene.result, scene.step.error):
        if value is not None:
            yield Passage(row.settles, scene, kind, value, asked=asked, relays=relays)


def _kind(scene: Scene) -> SourceKind:
    if scene.memory or scene.is_retrieval:
        return "memory" if scene.memory else "document"
    match scene.step.type:
        case "sub_agent" | "event" as kind:
            return kind
    return "tool_result"


def _of_model_call(scene: Scene, story: Story) -> Iterator[Passage]:
    at, before = scene.row.begins, story.by_id.get(scene.row.sources.previous_call_id or "")
    calls = tool_calls(before.replies) if before else []
    is_first = scene is story.calls[0]
    turns = [place for place, message in enumerate(scene.received) if message.role == "assistant"]
    for place, message in enumerate(scene.received):
        carried = is_first and bool(turns) and place <= turns[-1] and not message.is_instruction
        calls = tool_calls([message]) or calls
        for passage in _of_message(message, at, scene, calls):
            passage.carried = carried
            # A user answers in a conversation that goes on. The agent's code writes the opening of any other.
            passage.relays = passage.kind != "tool_result" and not (is_first or scene.continues)
            passage.relays |= message.is_instruction and not is_first
            yield passage
    if scene.tools and (before is None or before.tools != scene.tools):
        definitions = {tool.name: [tool.description, tool.parameters] for tool in scene.tools}
        yield Passage(at, scene, "tool_definition", definitions)
    for reply in scene.replies:
        yield from _of_message(Message("assistant", reply.parts), scene.row.settles, scene, [])


def _of_message(message: Message, at: int, scene: Scene, calls: list[ToolCall]) -> Iterator[Passage]:
    kind: SourceKind | None = "system_prompt" if message.is_instruction else "user_message"
    for part in message.parts:
        match part:
            case ToolResponse():
                asked = [call.arguments for call in [each for each in calls if each.id == part.id] or calls]
                yield Passage(at, scene, "tool_result", part.response, asked=asked)
            case ToolCall():
                yield Passage(at, scene, None, part.arguments)
            case Text() | Reasoning():
                yield Passage(at, scene, None if message.role == "assistant" else kind, part.content)
            case Media():
                yield Passage(at, scene, None if message.role == "assistant" else kind, part.uri or part.file_id)
            case dict():  # Such as the results of a search that the provider ran.
                is_result = "result" in str(part.get("type")) or "response" in str(part.get("type"))
                yield Passage(at, scene, "document" if is_result or message.role != "assistant" else None, part)
