"""Why things happened: overviews, perspectives, state, causes, lineage and entities."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import Query, Response

from agent_debugger.api.answers import answer
from agent_debugger.api.dependencies import TheBackend
from agent_debugger.api.router import Router
from agent_debugger.api.timelines import TheTimeline, on_timelines
from agent_debugger.api.visits import needs
from agent_debugger.debug.causes import causes_of
from agent_debugger.debug.entities.history import graph_of, history_of
from agent_debugger.debug.lineage.values import MAX_PHRASE, lineage_of
from agent_debugger.debug.overview import overview_of
from agent_debugger.debug.perspectives.decisions import decisions_of
from agent_debugger.debug.perspectives.dialogue import dialogue_of
from agent_debugger.debug.state.moments import state_at_step, state_at_time
from agent_debugger.debug.timelines import MAX_SESSION_RUNS
from agent_debugger.model.causes import Causes
from agent_debugger.model.entities import EntityGraph, EntityHistory
from agent_debugger.model.lineage import Lineage
from agent_debugger.model.overview import Overview
from agent_debugger.model.perspectives import Decision, Turn
from agent_debugger.model.state import State

router = Router(prefix="/api", tags=["Understanding"])


@dataclass
class Decisions:
    decisions: list[Decision]


@dataclass
class Dialogue:
    turns: list[Turn]


@on_timelines(router, "GET", "/overview", response_model=Overview)
@needs("read", "view")
def get_overview(timeline: TheTimeline, backend: TheBackend) -> Response:
    return answer(overview_of(backend.timelines.stories(timeline)))


@on_timelines(router, "GET", "/decisions", response_model=Decisions)
@needs("read", "view")
def get_decisions(timeline: TheTimeline, backend: TheBackend) -> Response:
    return answer(Decisions(decisions_of(backend.timelines.stories(timeline))))


@on_timelines(router, "GET", "/dialogue", response_model=Dialogue)
@needs("read", "view")
def get_dialogue(timeline: TheTimeline, backend: TheBackend) -> Response:
    return answer(Dialogue(dialogue_of(backend.timelines.stories(timeline))))


@on_timelines(router, "GET", "/entities", response_model=EntityGraph)
@needs("read", "view")
def get_entities(timeline: TheTimeline, backend: TheBackend) -> Response:
    return answer(graph_of(backend.timelines.stories(timeline)))


@on_timelines(router, "GET", "/entity", response_model=EntityHistory)
@needs("read", "view")
def get_entity(id: str, timeline: TheTimeline, backend: TheBackend) -> Response:
    stories = backend.timelines.stories(timeline)
    return answer(history_of(stories, graph_of(stories), id))


@on_timelines(router, "GET", "/state", response_model=State)
@needs("read", "view")
def get_state(timeline: TheTimeline, backend: TheBackend, at: datetime | None = None) -> Response:
    """As of the last step that had ended by `at`, or else as of the end."""
    return answer(state_at_time(backend.recordings, backend.timelines.stories(timeline), at))


@router.get("/steps/{step_id}/state", response_model=State)
@needs("read", "view")
def get_step_state(step_id: str, backend: TheBackend, session: bool = False) -> Response:
    """As of the step's end. With `session`, what the session's earlier runs left carries over."""
    story, scene = backend.timelines.scene(step_id)
    earlier = backend.timelines.stories_before(story.run, MAX_SESSION_RUNS) if session else []
    return answer(state_at_step(backend.recordings, [*earlier, story], scene.step.id))


@router.get("/steps/{step_id}/causes", response_model=Causes)
@needs("read", "view")
def get_causes(step_id: str, backend: TheBackend) -> Response:
    return answer(causes_of(backend.store.runs, *backend.timelines.scene(step_id)))


@router.get("/steps/{step_id}/lineage", response_model=Lineage)
@needs("read", "view")
def get_lineage(
    step_id: str, backend: TheBackend, text: Annotated[str | None, Query(max_length=MAX_PHRASE)] = None
) -> Response:
    """Of each value that the step was given or, for a model call, gave; or of any `text`."""
    story, scene = backend.timelines.scene(step_id)
    return answer(lineage_of(story, scene, lambda: backend.timelines.stories_before(story.run), text))
