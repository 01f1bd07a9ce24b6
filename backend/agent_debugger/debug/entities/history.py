"""The entity graph of a timeline, and one entity's part in it."""

from bisect import bisect_left

from agent_debugger.debug.entities.events import Graph
from agent_debugger.debug.entities.inferred import MAX_INFERRED_ENTITIES, inferred_events
from agent_debugger.debug.lineage.tracing import Tracer
from agent_debugger.debug.story import Story
from agent_debugger.debug.timelines import with_offsets
from agent_debugger.dialects.values import first, text
from agent_debugger.model.entities import Entity, EntityEvent, EntityGraph, EntityHistory
from agent_debugger.model.errors import NotFound
from agent_debugger.model.lineage import Source
from agent_debugger.model.steps import Notice

_SOURCE_KEYS = ("source_text", "source", "quote", "text")
_CUT = Notice("entities_cut", f"Only the first {MAX_INFERRED_ENTITIES} ids that passed through tools are shown.")


def graph_of(stories: list[Story]) -> EntityGraph:
    decisions = (scene.decision for story in stories for scene in story.scenes)
    inferred = not any(decision.get("changes") or decision.get("reads") for decision in decisions)
    graph, events = Graph(), []
    ever: dict[str, Entity] = {}
    for story, offset in with_offsets(stories):
        beginnings = [scene.row.begins for scene in story.scenes]
        for scene in story.by_ending:
            index = offset + max(scene.step.index, bisect_left(beginnings, scene.row.settles) - 1)
            for event in inferred_events(scene, index, graph) if inferred else graph.take(scene, index):
                events.append(event)
                for each in filter(None, (event.entity_id, event.to)):
                    ever[each] = graph.entities.get(each) or ever.get(each) or Entity(each)
    is_cut = inferred and len(ever) >= MAX_INFERRED_ENTITIES
    return EntityGraph(inferred=inferred, entities=list(ever.values()), events=events, warnings=[_CUT] * is_cut)


def history_of(stories: list[Story], graph: EntityGraph, entity_id: str) -> EntityHistory:
    entity = next((each for each in graph.entities if each.id == entity_id), None)
    if entity is None:
        raise NotFound(f"There is no entity {entity_id[:80]!r} here. The route `entities` lists those that are.")
    events = [event for event in graph.events if entity_id in (event.entity_id, event.to)]
    own = [event for event in events if event.entity_id == entity_id and event.to is None and event.action != "read"]
    source_text = next(filter(None, (text(first(event.details, *_SOURCE_KEYS)) for event in own)), None)
    sought = entity.id if graph.inferred else source_text or (own[0].label if own else None)
    return EntityHistory(
        entity=entity,
        inferred=graph.inferred,
        deleted=bool(own) and own[-1].action == "deleted",
        source_text=source_text,
        source=_source(stories, own[0], sought) if own and sought else None,
        events=events,
    )


def _source(stories: list[Story], proposal: EntityEvent, sought: str) -> Source | None:
    position = next(at for at, story in enumerate(stories) if proposal.step_id in story.by_id)
    story = stories[position]
    tracer = Tracer(story, lambda: stories[:position], always_look_back=True)
    return tracer.trace("", sought, story.by_id[proposal.step_id].row.settles).source
