"""Erasing a user or a session, the purge, and what retention would remove."""

from typing import Annotated

from fastapi import Query, Response

from agent_debugger.api.answers import answer
from agent_debugger.api.dependencies import TheBackend, TheVisit
from agent_debugger.api.router import Router
from agent_debugger.api.session_paths import SESSION_PATH, USER_PATH
from agent_debugger.api.visits import Visit, needs
from agent_debugger.model.erasure import (
    MOST_DAYS,
    MOST_GIGABYTES,
    Erased,
    PurgeState,
    RetentionLimits,
    RetentionPreview,
)

router = Router(prefix="/api", tags=["Erasure"])

DryRun = Annotated[bool, Query(description="Only count.")]
Days = Annotated[float | None, Query(gt=0, le=MOST_DAYS)]
Gigabytes = Annotated[float | None, Query(gt=0, le=MOST_GIGABYTES)]


@router.delete(USER_PATH, response_model=Erased)
@needs("admin", "delete")
def erase_user(user_id: str, backend: TheBackend, visit: TheVisit, dry_run: DryRun = False) -> Response:
    """Their runs, their sessions, and the sub-agents and forks of those. An unknown user has no runs."""
    return answer_erased(visit, backend.eraser.erase_user(backend.redaction.forms_of(user_id), dry_run), dry_run)


@router.delete(SESSION_PATH, response_model=Erased)
@needs("admin", "delete")
def erase_session(session_id: str, backend: TheBackend, visit: TheVisit, dry_run: DryRun = False) -> Response:
    return answer_erased(visit, backend.eraser.erase_session(backend.redaction.forms_of(session_id), dry_run), dry_run)


@router.get("/purge", response_model=PurgeState)
@needs("admin")
async def get_purge(backend: TheBackend) -> Response:
    return answer(backend.purge.state())


@router.post("/purge", response_model=PurgeState)
@needs("admin", "delete", "purge")
def start_purge(backend: TheBackend) -> Response:
    """Starts to take what was erased off the disk. The server goes on serving."""
    backend.purge.start()
    return answer(backend.purge.state())


@router.get("/retention", response_model=RetentionPreview)
@needs("admin")
def preview_retention(
    backend: TheBackend,
    retention_days: Days = None,
    retention_no_agent_days: Days = None,
    retention_gb: Gigabytes = None,
) -> Response:
    """What these limits would remove now. It removes nothing."""
    return answer(backend.retention.preview(RetentionLimits(retention_days, retention_no_agent_days, retention_gb)))


def answer_erased(visit: Visit, erased: Erased, dry_run: bool) -> Response:
    visit.detail = f"{erased.runs:,} run{'s' * (erased.runs != 1)}{', only counted' if dry_run else ''}"
    return answer(erased)
