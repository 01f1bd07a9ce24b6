"""Narration. Only a POST sends anything to the model."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated

from anyio import to_thread
from fastapi import Depends, Query, Response

from agent_debugger.api.answers import answer
from agent_debugger.api.backend import Backend
from agent_debugger.api.dependencies import TheBackend, TheVisit
from agent_debugger.api.router import Router
from agent_debugger.api.timelines import TheTimeline, on_timelines
from agent_debugger.api.visits import needs
from agent_debugger.debug.narration.beats import Cue, cues_of, template_beats
from agent_debugger.debug.narration.narrator import Narrator
from agent_debugger.debug.narration.recent import MAX_MINUTES, Recent, recent_steps
from agent_debugger.model.errors import Invalid
from agent_debugger.model.narration import Narration, RecentNarration

router = Router(prefix="/api", tags=["Narration"])

_ASKED = "narration by the model"


def _recent(
    backend: TheBackend,
    agent: str | None = None,
    minutes: Annotated[float, Query(gt=0, le=MAX_MINUTES)] = 5,
    until: datetime | None = None,
) -> Recent:
    return recent_steps(backend.timelines, agent or None, minutes, until)


TheRecent = Annotated[Recent, Depends(_recent)]
Saved = Annotated[bool, Query(description="Include the sentences that the configured model has already written.")]
Start = Annotated[str | None, Query(description="The id of the step to begin at: an earlier answer's resume_at.")]


@on_timelines(router, "GET", "/narration", response_model=Narration)
@needs("read", "view")
def get_narration(timeline: TheTimeline, backend: TheBackend, saved: Saved = False) -> Response:
    return answer(_read(backend, cues_of(backend.timelines.stories(timeline)), saved))


@on_timelines(router, "POST", "/narration", response_model=Narration)
@needs("edit", "change")
async def ask_for_narration(
    timeline: TheTimeline, backend: TheBackend, visit: TheVisit, start: Start = None
) -> Response:
    visit.detail = _ASKED
    cues = await to_thread.run_sync(lambda: cues_of(backend.timelines.stories(timeline)))
    return answer(await _ask(backend, cues, start))


@router.get("/narration", response_model=RecentNarration)
@needs("read", "view", "runs")
def get_recent_narration(recent: TheRecent, backend: TheBackend, saved: Saved = False) -> Response:
    return answer(recent.told_as(_read(backend, recent.cues, saved)))


@router.post("/narration", response_model=RecentNarration)
@needs("edit", "change", "runs")
async def ask_for_recent_narration(
    recent: TheRecent, backend: TheBackend, visit: TheVisit, start: Start = None
) -> Response:
    visit.detail = _ASKED
    return answer(recent.told_as(await _ask(backend, recent.cues, start)))


def _read(backend: Backend, cues: list[Cue], saved: bool) -> Narration:
    with suppress(Invalid):  # There is no model.
        if saved:
            return Narrator(backend.store, backend.preferences.model(), cues).narration
    return Narration(template_beats(cues))


async def _ask(backend: Backend, cues: list[Cue], start: str | None) -> Narration:
    try:
        endpoint = backend.preferences.model()
    except Invalid as problem:
        return Narration(await to_thread.run_sync(template_beats, cues), str(problem))
    narrator = await to_thread.run_sync(Narrator, backend.store, endpoint, cues, backend.redaction)
    return await narrator.ask(start)
