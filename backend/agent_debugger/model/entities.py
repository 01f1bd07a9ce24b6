"""The things that an agent keeps track of, and what happened to each."""

from dataclasses import dataclass, field
from typing import Any, Literal

from agent_debugger.model.lineage import Source
from agent_debugger.model.steps import Notice

Action = Literal["proposed", "matched", "judged", "linked", "read", "deleted"]


@dataclass(slots=True)
class Entity:
    """`details` holds the other fields that its changes had."""

    id: str
    label: str | None = None
    confidence: float | None = None
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True, frozen=True)
class Link:
    """From the entity `id` to the entity `to`."""

    id: str
    to: str
    relation: str | None


@dataclass(slots=True, kw_only=True)
class EntityEvent:
    """An entity is `proposed` by its first upsert, `judged` by a later one with a confidence, and else `matched`.

    `index` is that of the latest step that had begun when this one ended. A `deleted` with a `to` removes a link.
    """

    step_id: str
    index: int
    entity_id: str
    action: Action
    label: str | None = None
    confidence: float | None = None
    to: str | None = None
    relation: str | None = None
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True, kw_only=True)
class EntityGraph:
    """`entities` are all that ever were, as they last stood, and `events` are in order of time.

    Where the agent declares no entities, they are `inferred` from the ids in tools' arguments and results.
    """

    inferred: bool
    entities: list[Entity]
    events: list[EntityEvent]
    warnings: list[Notice]


@dataclass(slots=True, kw_only=True)
class EntityHistory:
    """`source_text` is what the agent declared; `source` is where that text, or else the label, first appeared."""

    entity: Entity
    inferred: bool
    deleted: bool
    source_text: str | None
    source: Source | None
    events: list[EntityEvent]
