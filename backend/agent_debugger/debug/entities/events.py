"""What each step did to the entities, from the decision fields `changes` and `reads`."""

from collections.abc import Iterator
from typing import Any

from agent_debugger.debug.story import Scene
from agent_debugger.dialects.values import number, text
from agent_debugger.model.entities import Action, Entity, EntityEvent, Link

_KNOWN_FIELDS = frozenset({"op", "id", "label", "confidence", "to", "relation"})


class Graph:
    """The entities and links as they stand. An entity is replaced and never changed, so a copy of `entities` holds."""

    def __init__(self) -> None:
        self.entities: dict[str, Entity] = {}
        self.links: dict[Link, None] = {}
        # These two may still list a link that is gone.
        self._links_of: dict[str, list[Link]] = {}
        self._links_between: dict[tuple[str, str], list[Link]] = {}

    def take(self, scene: Scene, index: int = 0) -> Iterator[EntityEvent]:
        """Applies the step's changes as their events are taken."""
        for entity_id in scene.decision.get("reads", ()):
            yield EntityEvent(step_id=scene.step.id, index=index, entity_id=entity_id, action="read")
        for change in scene.decision.get("changes", ()):
            if event := self._event(change, scene.step.id, index):
                self.apply(event)
                yield event

    def apply(self, event: EntityEvent) -> None:
        match event.action:
            case "deleted":
                self._delete(event)
            case "linked" if event.to is not None:
                link = Link(event.entity_id, event.to, event.relation)
                self.links[link] = None
                self._links_between.setdefault((link.id, link.to), []).append(link)
                for end in (link.id, link.to):
                    self.entities.setdefault(end, Entity(end))
                    self._links_of.setdefault(end, []).append(link)
            case "proposed" | "matched" | "judged":
                old = self.entities.get(event.entity_id) or Entity(event.entity_id)
                confidence = old.confidence if event.confidence is None else event.confidence
                self.entities[old.id] = Entity(
                    old.id, event.label or old.label, confidence, old.details | event.details
                )

    def _delete(self, event: EntityEvent) -> None:
        if event.to is None:
            self.entities.pop(event.entity_id, None)
            gone = self._links_of.pop(event.entity_id, [])
        elif event.relation is None:
            gone = self._links_between.pop((event.entity_id, event.to), [])
        else:
            gone = [Link(event.entity_id, event.to, event.relation)]
        for link in gone:
            self.links.pop(link, None)

    def _event(self, change: dict[str, Any], step_id: str, index: int) -> EntityEvent | None:
        """OTLP senders are not checked at the door, so a change that makes no sense is passed over."""
        entity_id, to, confidence = text(change.get("id")), text(change.get("to")), number(change.get("confidence"))
        action = self._action(change.get("op"), self.entities.get(entity_id or ""), confidence)
        if entity_id is None or action is None or (action == "linked" and to is None):
            return None
        return EntityEvent(
            step_id=step_id,
            index=index,
            entity_id=entity_id,
            action=action,
            label=text(change.get("label")),
            confidence=confidence,
            to=to if action in ("linked", "deleted") else None,
            relation=text(change.get("relation")),
            details={name: value for name, value in change.items() if name not in _KNOWN_FIELDS},
        )

    @staticmethod
    def _action(op: Any, known: Entity | None, confidence: float | None) -> Action | None:
        match op:
            case "upsert" if known is None or known == Entity(known.id):  # So far only the end of a link.
                return "proposed"
            case "upsert":
                return "matched" if confidence is None else "judged"
            case "link":
                return "linked"
            case "delete":
                return "deleted"
        return None
