"""Which of a step's values are followed back."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from agent_debugger.debug.lineage.facts import facts_in
from agent_debugger.debug.lineage.passages import scalars
from agent_debugger.debug.lineage.tracing import Tracer
from agent_debugger.debug.pairs import Pairs
from agent_debugger.debug.story import Scene, Story
from agent_debugger.index.facts import tool_calls
from agent_debugger.model.lineage import Lineage, TracedValue
from agent_debugger.model.steps import Notice

MAX_VALUES = 200
MAX_PHRASE = 2000

# Some SDKs round a start down to the millisecond.
_CLOCK_GRAIN_NS = 1_000_000
_TOOL_TYPES = ("tool_call", "tool_result")
_CUT = Notice("values_cut", f"Only the first {MAX_VALUES} values were followed. Ask for any other by its text.")
_INCOMPLETE = Notice("content_missing", "Some of what the model saw was not recorded, so a source may be missing.")


def lineage_of(story: Story, scene: Scene, earlier: Callable[[], list[Story]], phrase: str | None = None) -> Lineage:
    """Of the phrase or else of a tool's arguments; for a model call, of its tool calls and the facts in its answer."""
    if not phrase:
        scene = story.derived(Pairs).call_of.get(scene.step.id, scene)
    tracer = Tracer(story, earlier, tool=scene if scene.step.type in _TOOL_TYPES else None)
    values = [("text", phrase)] if phrase else list(islice(_values(scene), MAX_VALUES + 1))
    traced = [_traced(tracer, story, scene, path, value, bool(phrase)) for path, value in values[:MAX_VALUES]]
    is_unsure = tracer.is_incomplete and any(each.verdict == "unknown" for each in traced)
    return Lineage(traced, [_CUT] * (len(values) > MAX_VALUES) + [_INCOMPLETE] * is_unsure)


def _traced(tracer: Tracer, story: Story, scene: Scene, path: str, value: Any, is_phrase: bool) -> TracedValue:
    row = scene.row
    if scene.step.type == "llm_call":
        return tracer.trace(path, value, until=row.begins, said_until=row.settles)
    if is_phrase and scene.step.type not in _TOOL_TYPES:
        return tracer.trace(path, value, until=row.settles - 1)
    # What a parallel tool returned came too late for the model that asked for both.
    if asker := story.by_id.get(row.sources.asked_by or ""):
        traced = tracer.trace(path, value, until=asker.row.begins, said_until=asker.row.settles)
        if traced.source or traced.first_said_by:
            return traced
    return tracer.trace(path, value, until=_last_moment_before(story, scene))


def _last_moment_before(story: Story, scene: Scene) -> int:
    """A coarse clock has the step before end just as this one begins, or a little after."""
    begins = scene.row.begins
    before = story.scenes[scene.step.index - 1].row if scene.step.index else None
    if before and before.step.id != scene.step.parent_id and begins <= before.settles < begins + _CLOCK_GRAIN_NS:
        return min(before.settles, scene.row.settles)
    return begins - 1


def _values(scene: Scene) -> Iterator[tuple[str, Any]]:
    if scene.input is not None:
        yield from scalars(scene.input)
    for call in tool_calls(scene.replies):
        yield from scalars(call.arguments, call.name) if call.arguments else ()
    yield from (("text", fact) for fact in facts_in("\n".join(message.text for message in scene.replies)))
