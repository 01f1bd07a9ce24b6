"""What routes ask FastAPI for."""

from typing import Annotated

from anyio import to_thread
from fastapi import Depends, Query, Request

from agent_debugger.api import run_filters
from agent_debugger.api.backend import Backend
from agent_debugger.api.run_filters import PlaceInTheDocument
from agent_debugger.api.uploads import Uploads
from agent_debugger.api.visits import Visit
from agent_debugger.debug.search import narrowed
from agent_debugger.insights.grouping import without_forks
from agent_debugger.model.errors import BadCursor
from agent_debugger.model.runs import RunFilter


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


async def _uploads(request: Request) -> Uploads:
    uploads: Uploads = request.app.state.uploads
    return uploads


async def _visit(request: Request) -> Visit:
    visit: Visit = request.state.visit
    return visit


async def _run_filter(request: Request, _: PlaceInTheDocument = None) -> RunFilter:
    given = run_filters.given_in(request)
    where = given.as_filter(request)
    if given.flagged or given.rule:
        return await to_thread.run_sync((await _backend(request)).flagger.narrowed, where, given.flagged, given.rule)
    return where


async def _offset(cursor: str | None = None) -> int:
    if not cursor:
        return 0
    if cursor.isascii() and cursor.isdigit() and len(cursor) < 8:
        return int(cursor)
    raise BadCursor


TheBackend = Annotated[Backend, Depends(_backend)]
TheUploads = Annotated[Uploads, Depends(_uploads)]
TheVisit = Annotated[Visit, Depends(_visit)]
Filters = Annotated[RunFilter, Depends(_run_filter)]
Offset = Annotated[int, Depends(_offset)]
Limit = Annotated[int, Query(ge=1, description="A page may hold fewer; follow next_cursor.")]


def _searched(backend: TheBackend, where: Filters, q: str | None = None) -> RunFilter:
    return narrowed(backend.store, q, where)


Searched = Annotated[RunFilter, Depends(_searched)]


def _counted(request: Request, backend: TheBackend, where: Searched, include_forks: bool = False) -> RunFilter:
    """For figures over many runs."""
    backend.recordings.catch_up_if_close()
    if include_forks:
        return where
    return without_forks(backend.store.analytics, where, request.query_params.get("group_by"))


Counted = Annotated[RunFilter, Depends(_counted)]


async def _anonymise(
    anonymise: Annotated[bool, Query(description="Replaces secrets, contact details and user ids.")] = False,
    anonymize: Annotated[bool, Query(include_in_schema=False)] = False,
) -> bool:
    """In either spelling, since ignoring one would hand out the real values."""
    return anonymise or anonymize


Anonymise = Annotated[bool, Depends(_anonymise)]
# The header that tells a client that its wish was understood.
ANONYMISED = {"Anonymised": "true"}
