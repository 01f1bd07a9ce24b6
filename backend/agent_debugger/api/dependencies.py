"""What routes ask FastAPI for."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import Depends, Query, Request

from agent_debugger.access.gate import Permission
from agent_debugger.api.backend import Backend
from agent_debugger.api.uploads import Uploads
from agent_debugger.model.errors import BadCursor
from agent_debugger.model.runs import Outcome, RunFilter, RunStatus

COOKIE = "agent_debugger_session"

_METADATA = "metadata."


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


async def _uploads(request: Request) -> Uploads:
    uploads: Uploads = request.app.state.uploads
    return uploads


def needs(permission: Permission, as_api_key: bool = False) -> Any:
    """Every router names the permission that its routes need. `as_api_key` also takes Anthropic's header."""

    async def check(request: Request) -> None:
        gate = (await _backend(request)).gate
        authorization = request.headers.get("authorization")
        if as_api_key and not authorization and (key := request.headers.get("x-api-key")):
            authorization = f"Bearer {key}"
        gate.check(permission, authorization, request.cookies.get(COOKIE))

    return Depends(check)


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
    forked_from: str | None = None,
    fork_id: str | None = None,
    forks: Annotated[bool | None, Query(description="Only the samples of forks, or none of them.")] = None,
    since: datetime | None = None,
    until: datetime | None = None,
    problems: Annotated[bool, Query(description="Only runs that failed, missed their task or had an error.")] = False,
    all: Annotated[bool, Query(description="Include traces with nothing of an agent in them.")] = False,
) -> RunFilter:
    parameters = request.query_params.items()
    return RunFilter(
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
        forks=forks,
        since=since,
        until=until,
        problems=problems,
        all=all,
        metadata={key.removeprefix(_METADATA): value for key, value in parameters if key.startswith(_METADATA)},
    )


async def _offset(cursor: str | None = None) -> int:
    if not cursor:
        return 0
    if cursor.isascii() and cursor.isdigit() and len(cursor) < 8:
        return int(cursor)
    raise BadCursor


TheBackend = Annotated[Backend, Depends(_backend)]
TheUploads = Annotated[Uploads, Depends(_uploads)]
Filters = Annotated[RunFilter, Depends(_run_filter)]
Offset = Annotated[int, Depends(_offset)]
Limit = Annotated[int, Query(ge=1, description="A page may hold fewer; follow next_cursor.")]
