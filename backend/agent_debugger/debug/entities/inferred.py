"""For an agent that declares no entities: the ids that pass through its tools, linked where they come together."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from agent_debugger.debug.entities.events import Graph
from agent_debugger.debug.story import Scene
from agent_debugger.model.entities import Action, EntityEvent, Link
from agent_debugger.model.json_values import decoded

MAX_INFERRED_ENTITIES = 500

_ID_KEY = re.compile(r"(?:(\w{1,60}?)(?:_id|Id|ID|_number|_ids|Ids)|(?:file_?)?(path)|id|ID)")
_NOT_THINGS = frozenset({"tool_call", "call", "request", "trace", "span", "session", "run", "tool_use", "line"})
_LONGEST_ID = 200
_DEEPEST = 8


class _Mention(NamedTuple):
    id: str
    kind: str | None
    # The id of the object that it was found in or under.
    holder: str | None


def inferred_events(scene: Scene, index: int, graph: Graph) -> Iterator[EntityEvent]:
    """Applies them to `graph` as they are taken."""
    if scene.step.type not in ("tool_call", "tool_result") and not scene.is_retrieval:
        return
    given = list(_mentions(scene.input, None, None, 0))
    found = _mentions(scene.output, None, given[0].id if given else None, 0)
    told: set[str] = set()
    for mention in [*given, *found]:
        is_known = mention.id in graph.entities
        if not is_known and len(graph.entities) >= MAX_INFERRED_ENTITIES:
            continue
        events = [] if mention.id in told else [_event(scene, index, mention, "matched" if is_known else "proposed")]
        told.add(mention.id)
        if mention.holder in graph.entities and (link := _new_link(mention, graph)):
            events.append(
                EntityEvent(step_id=scene.step.id, index=index, entity_id=link.id, action="linked", to=link.to)
            )
        for event in events:
            graph.apply(event)
            yield event


def _event(scene: Scene, index: int, mention: _Mention, action: Action) -> EntityEvent:
    event = EntityEvent(step_id=scene.step.id, index=index, entity_id=mention.id, action=action)
    if action == "proposed":
        event.label = f"{mention.kind} {mention.id}" if mention.kind else mention.id
    return event


def _new_link(mention: _Mention, graph: Graph) -> Link | None:
    link = Link(mention.holder or "", mention.id, None)
    is_new = link.id != link.to and link not in graph.links and Link(link.to, link.id, None) not in graph.links
    return link if is_new else None


def _mentions(value: Any, name: str | None, holder: str | None, depth: int) -> Iterator[_Mention]:
    """An object's first id is its own, and holds the others."""
    value = decoded(value)
    if depth > _DEEPEST:
        return
    if isinstance(value, list):
        for item in value:
            yield from _mentions(item, name, holder, depth + 1)
    elif isinstance(value, dict):
        own = list(_own_ids(value, name))
        for position, (entity_id, kind) in enumerate(own):
            yield _Mention(entity_id, kind, own[0][0] if position else holder)
        for key, item in value.items():
            if isinstance(item, dict | list):
                yield from _mentions(item, key, own[0][0] if own else holder, depth + 1)


def _own_ids(fields: dict[str, Any], name: str | None) -> Iterator[tuple[str, str | None]]:
    for key, value in fields.items():
        if not (match := _ID_KEY.fullmatch(key)) or match[1] in _NOT_THINGS:
            continue
        kind = match[1] or match[2] or (name and name.removesuffix("s"))
        for each in value if isinstance(value, list) else [value]:
            if type(each) in (str, int) and 0 < len(str(each)) <= _LONGEST_ID:
                # A small number means nothing without its kind: order 1 is not customer 1.
                is_ambiguous = kind and str(each).isdigit() and len(str(each)) < 4
                yield (f"{kind} {each}", None) if is_ambiguous else (str(each), None if name == str(each) else kind)
