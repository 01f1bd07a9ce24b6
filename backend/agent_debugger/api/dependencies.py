"""What routes ask FastAPI for."""

from datetime import datetime
from typing import Annotated

from anyio import to_thread
from fastapi import Depends, Query, Request

from agent_debugger.api.backend import Backend
from agent_debugger.api.uploads import Uploads
from agent_debugger.api.visits import Visit
from agent_debugger.debug.search import narrowed
from agent_debugger.insights.flags import Flagged
from agent_debugger.insights.grouping import filter_named, without_forks
from agent_debugger.model.errors import BadCursor
from agent_debugger.model.runs import METADATA, Outcome, RunFilter, RunStatus


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


async def _uploads(request: Request) -> Uploads:
    uploads: Uploads = request.app.state.uploads
    return uploads


async def _visit(request: Request) -> Visit:
    visit: Visit = request.state.visit
    return visit


async def _run_filter(
    request: Request,
    agent: str | None = None,
    status: RunStatus | None = None,
    outcome: Outcome | None = None,
    session_id: str | None = None,
    user_id: str | None = None,
    model: str | None = None,
    tool: str | None = None,
    version: str | None = None,
    prompt_version: str | None = None,
    tag: str | None = None,
    service: str | None = None,
    environment: str | None = None,
    id_prefix: str | None = None,
    forked_from: str | None = None,
    fork_id: str | None = None,
    forks: Annotated[bool | None, Query(description="Only the samples of forks, or none of them.")] = None,
    since: datetime | None = None,
    until: datetime | None = None,
    problems: Annotated[bool, Query(description="Only runs that failed, missed their task or had an error.")] = False,
    passed: Annotated[bool | None, Query(description="Runs that count as successes, or as failures.")] = None,
    trait: Annotated[str | None, Query(description="As a pattern or an error group gives it.")] = None,
    without_trait: str | None = None,
    lacks: Annotated[list[str] | None, Query(description="The name of a filter that the run has no value for.")] = None,
    flagged: Annotated[Flagged | None, Query(description="Runs that break a rule, are unusual, or either.")] = None,
    rule: Annotated[str | None, Query(description="Runs that break the rule of this name.")] = None,
    all: Annotated[bool, Query(description="Include traces with nothing of an agent in them.")] = False,
) -> RunFilter:
    parameters = request.query_params.items()
    where = RunFilter(
        agent=agent or None,
        status=status,
        outcome=outcome,
        session_id=session_id or None,
        user_id=user_id or None,
        model=model or None,
        tool=tool or None,
        version=version or None,
        prompt_version=prompt_version or None,
        tag=tag or None,
        service=service or None,
        environment=environment or None,
        forked_from=forked_from or None,
        fork_id=fork_id or None,
        id_prefix=id_prefix.lower() if id_prefix else None,
        forks=forks,
        since=since,
        until=until,
        problems=problems,
        passed=passed,
        trait=trait or None,
        without_trait=without_trait or None,
        lacks=[filter_named(name) for name in dict.fromkeys(lacks or ()) if name],
        all=all,
        metadata={key.removeprefix(METADATA): value for key, value in parameters if key.startswith(METADATA)},
    )
    if flagged or rule:
        return await to_thread.run_sync((await _backend(request)).flagger.narrowed, where, flagged, rule)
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
