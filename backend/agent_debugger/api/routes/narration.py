"""Narration."""

from fastapi import APIRouter, Response

from agent_debugger.api.answers import answer
from agent_debugger.api.dependencies import TheBackend, needs
from agent_debugger.api.timelines import TheTimeline, on_timelines
from agent_debugger.debug.narration.beats import narration_of
from agent_debugger.model.narration import Narration

router = APIRouter(prefix="/api", tags=["Narration"], dependencies=[needs("admin")])


@on_timelines(router, "GET", "/narration", response_model=Narration)
def get_narration(timeline: TheTimeline, backend: TheBackend) -> Response:
    return answer(narration_of(backend.timelines.stories(timeline)))
