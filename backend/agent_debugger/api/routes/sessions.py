"""Sessions. Their router comes last, since a session's id would swallow the routes below it."""

from datetime import datetime

from fastapi import Response

from agent_debugger.api.answers import answer
from agent_debugger.api.dependencies import Filters, Limit, Offset, TheBackend
from agent_debugger.api.router import Router
from agent_debugger.api.routes.runs import MAX_RUNS_PER_PAGE, MAX_STEPS_PER_PAGE, StepPage
from agent_debugger.api.session_paths import SESSION_PATH
from agent_debugger.api.visits import needs
from agent_debugger.debug.search import narrowed
from agent_debugger.model.sessions import Session
from agent_debugger.store.protocols import RunPage, SessionPage

router = Router(prefix="/api", tags=["Sessions"])


@router.get("/sessions", response_model=SessionPage)
@needs("read", "view", "sessions")
def list_sessions(
    backend: TheBackend, where: Filters, q: str | None = None, limit: Limit = 50, cursor: str | None = None
) -> Response:
    """Those with a run that meets the filters, the latest active first."""
    where = narrowed(backend.store, q, where)
    return answer(backend.store.runs.sessions(where, min(limit, MAX_RUNS_PER_PAGE), cursor))


@router.get(f"{SESSION_PATH}/runs", response_model=RunPage)
@needs("read", "view")
def list_session_runs(
    session_id: str, backend: TheBackend, since: datetime | None = None, until: datetime | None = None
) -> Response:
    """All of them, in the order of the session's timeline."""
    return answer(RunPage(backend.timelines.of_session(session_id, since, until).runs, None))


@router.get(f"{SESSION_PATH}/steps", response_model=StepPage)
@needs("read", "view")
def list_session_steps(
    session_id: str,
    backend: TheBackend,
    offset: Offset,
    since: datetime | None = None,
    until: datetime | None = None,
    limit: Limit = MAX_STEPS_PER_PAGE,
) -> Response:
    """Run after run. Here `index` counts through the whole session."""
    timeline = backend.timelines.of_session(session_id, since, until)
    steps = backend.timelines.steps(timeline, offset, min(limit, MAX_STEPS_PER_PAGE))
    end = offset + len(steps)
    return answer(StepPage(steps, str(end) if steps and end < sum(run.step_count for run in timeline.runs) else None))


@router.get(SESSION_PATH, response_model=Session)
@needs("read", "view")
def get_session(session_id: str, backend: TheBackend) -> Response:
    return answer(backend.timelines.session(session_id))
