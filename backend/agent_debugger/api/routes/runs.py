"""Runs and their steps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import Depends, Response

from agent_debugger.api.answers import answer, takes
from agent_debugger.api.dependencies import Filters, Limit, Offset, TheBackend, TheVisit
from agent_debugger.api.router import Router
from agent_debugger.api.routes.erasure import DryRun, answer_erased
from agent_debugger.api.uploads import small_json
from agent_debugger.api.visits import needs
from agent_debugger.debug import search
from agent_debugger.debug.context import context_of
from agent_debugger.debug.request import request_of
from agent_debugger.index.gist import cut
from agent_debugger.model.context import Context, ModelRequest
from agent_debugger.model.erasure import Erased
from agent_debugger.model.json_values import as_text, dumps
from agent_debugger.model.native import RunEdit
from agent_debugger.model.runs import Facets, Order, Run, SortKey
from agent_debugger.model.steps import FullStep, Step
from agent_debugger.store.protocols import RunPage

router = Router(prefix="/api", tags=["Runs"])

MAX_RUNS_PER_PAGE = 1000
MAX_FACET_VALUES = 200
MAX_STEPS_PER_PAGE = 10_000
MAX_FULL_STEPS_PER_PAGE = 500
LISTED_TEXT_LENGTH = 2000


@dataclass
class StepPage:
    steps: list[Step]
    next_cursor: str | None


@router.get("/runs", response_model=RunPage)
@needs("read", "view", "runs")
def list_runs(
    backend: TheBackend,
    where: Filters,
    q: str | None = None,
    sort: SortKey = "started_at",
    order: Literal["asc", "desc"] = "desc",
    limit: Limit = 50,
    cursor: str | None = None,
) -> Response:
    """Also takes `metadata.<key>=<value>`."""
    page = search.list_runs(
        backend.store, q, where, min(limit, MAX_RUNS_PER_PAGE), cursor, Order(sort, order == "desc")
    )
    for run in map(backend.flagger.flag, page.runs):
        run.request = run.request and cut(run.request, LISTED_TEXT_LENGTH)
        run.output = run.output and cut(run.output, LISTED_TEXT_LENGTH)
        run.metadata = {key: _shortened(value) for key, value in run.metadata.items()}
    return answer(page)


@router.get("/facets", response_model=Facets)
@needs("read")
def get_facets(backend: TheBackend) -> Response:
    return answer(backend.store.runs.facets(MAX_FACET_VALUES))


@router.get("/runs/{run_id}", response_model=Run)
@needs("read", "view")
def get_run(run_id: str, backend: TheBackend) -> Response:
    return answer(backend.flagger.flag(backend.recordings.run(run_id)))


@router.patch("/runs/{run_id}", response_model=Run, openapi_extra=takes(RunEdit))
@needs("edit", "change")
def edit_run(run_id: str, body: Annotated[Any, Depends(small_json)], backend: TheBackend, visit: TheVisit) -> Response:
    run = backend.recordings.run(run_id)
    backend.native.note_on_run(run.id, "edit", RunEdit, dumps(body))
    visit.detail = ", ".join(body) or None
    return get_run(run.id, backend)


@router.delete("/runs/{run_id}", status_code=204, response_class=Response, responses={200: {"model": Erased}})
@needs("admin", "delete")
def delete_run(run_id: str, backend: TheBackend, visit: TheVisit, dry_run: DryRun = False) -> Response:
    """With its forks. With `dry_run` it answers 200, with how many runs that makes."""
    if dry_run:
        return answer_erased(visit, backend.eraser.erase_runs([backend.recordings.run(run_id).id], dry_run), dry_run)
    backend.delete_run(run_id)
    return Response(status_code=204)


@router.get("/runs/{run_id}/steps", response_model=StepPage)
@needs("read", "view")
def list_steps(
    run_id: str, backend: TheBackend, offset: Offset, full: bool = False, limit: Limit = MAX_STEPS_PER_PAGE
) -> Response:
    """With `full`, each step is a FullStep."""
    run = backend.recordings.run(run_id)
    read: Callable[..., list[Any]] = backend.recordings.full_steps_as_json if full else backend.store.runs.steps
    limit = min(limit, MAX_FULL_STEPS_PER_PAGE if full else MAX_STEPS_PER_PAGE)
    steps = read(run.id, offset, limit if run.step_count > limit else None)[:limit]  # A query with no limit is quicker.
    end = offset + len(steps)
    return answer(StepPage(steps, str(end) if steps and end < run.step_count else None))


@router.get("/steps/{step_id}", response_model=FullStep)
@needs("read", "view")
def get_step(step_id: str, backend: TheBackend) -> Response:
    return answer(backend.recordings.full_step(step_id))


@router.get("/steps/{step_id}/context", response_model=Context)
@needs("read", "view")
def get_context(step_id: str, backend: TheBackend) -> Response:
    return answer(context_of(backend.recordings, step_id))


@router.get("/steps/{step_id}/request", response_model=ModelRequest)
@needs("read", "view")
def get_request(step_id: str, backend: TheBackend) -> Response:
    return answer(request_of(backend.recordings, step_id))


def _shortened(value: Any) -> Any:
    """An imported transcript may bring whole logs as metadata."""
    return value if len(text := as_text(value)) <= LISTED_TEXT_LENGTH else cut(text, LISTED_TEXT_LENGTH)
