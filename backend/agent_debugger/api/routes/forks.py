"""Forks and tested blame. Only starting one, or supplying a result, sends anything to the model."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Response

from agent_debugger.api.answers import answer, takes
from agent_debugger.api.backend import Backend
from agent_debugger.api.dependencies import Limit, Offset, TheBackend, TheVisit
from agent_debugger.api.router import Router
from agent_debugger.api.uploads import large_json
from agent_debugger.api.visits import Visit, needs
from agent_debugger.model.fork_requests import BlameRequest, ForkRequest, SuppliedResult
from agent_debugger.model.forks import Comparison, Draft, Estimate, Fork, Preview
from agent_debugger.model.steps import Notice
from agent_debugger.whatif.blame.planning import plan_blame
from agent_debugger.whatif.forks.plan import Plan, plan_fork
from agent_debugger.whatif.forks.requests import blame_request, fork_request, supplied_result
from agent_debugger.whatif.forks.views import comparison_of, draft_of

router = Router(prefix="/api", tags=["What if"])

MAX_FORKS_PER_PAGE = 100

Body = Annotated[Any, Depends(large_json)]


@dataclass
class Started:
    fork_id: str
    estimate: Estimate
    warnings: list[Notice]


@dataclass
class ForkPage:
    forks: list[Fork]
    next_cursor: str | None


@router.get("/steps/{step_id}/fork/draft", response_model=Draft)
@needs("read", "view")
def get_fork_draft(step_id: str, backend: TheBackend) -> Response:
    return answer(draft_of(backend.library, step_id))


@router.post("/steps/{step_id}/fork/estimate", response_model=Preview, openapi_extra=takes(ForkRequest))
@needs("edit", "view")
def estimate_fork(step_id: str, body: Body, backend: TheBackend) -> Response:
    return answer(_fork_plan(backend, step_id, body).preview())


@router.post("/steps/{step_id}/fork", response_model=Started, openapi_extra=takes(ForkRequest))
@needs("edit", "fork")
def start_fork(step_id: str, body: Body, backend: TheBackend, visit: TheVisit) -> Response:
    return _started(visit, backend.forks.start(_fork_plan(backend, step_id, body), body))


@router.post("/blame/estimate", response_model=Preview, openapi_extra=takes(BlameRequest))
@needs("edit", "view", "runs")
def estimate_blame(body: Body, backend: TheBackend, visit: TheVisit) -> Response:
    preview = _blame_plan(backend, body).preview()
    visit.concerns([body["failing"], body["passing"]])
    return answer(preview)


@router.post("/blame", response_model=Started, openapi_extra=takes(BlameRequest))
@needs("edit", "fork", "runs")
def start_blame(body: Body, backend: TheBackend, visit: TheVisit) -> Response:
    """The result is the `blame` of the fork that this starts."""
    return _started(visit, backend.forks.start(_blame_plan(backend, body), body))


@router.get("/runs/{run_id}/forks", response_model=ForkPage)
@needs("read", "view")
def list_forks(run_id: str, backend: TheBackend, offset: Offset, limit: Limit = 50) -> Response:
    """Newest first."""
    limit = min(limit, MAX_FORKS_PER_PAGE)
    forks = backend.forks.of(backend.recordings.run(run_id).id, offset, limit + 1)
    return answer(ForkPage(forks[:limit], str(offset + limit) if len(forks) > limit else None))


@router.get("/forks/{fork_id}", response_model=Fork)
@needs("read", "view")
def get_fork(fork_id: str, backend: TheBackend) -> Response:
    return answer(backend.forks.get(fork_id))


@router.delete("/forks/{fork_id}", status_code=204, response_class=Response)
@needs("edit", "delete")
def delete_fork(fork_id: str, backend: TheBackend) -> None:
    """With its runs."""
    backend.eraser.erase_fork(fork_id)


@router.get("/forks/{fork_id}/comparison", response_model=Comparison)
@needs("read", "view")
def get_fork_comparison(fork_id: str, backend: TheBackend) -> Response:
    return answer(comparison_of(backend.recordings, backend.forks.get(fork_id)))


@router.post("/forks/{fork_id}/tool-results", response_model=Fork, openapi_extra=takes(SuppliedResult))
@needs("edit", "fork")
def supply_tool_result(fork_id: str, body: Body, backend: TheBackend) -> Response:
    return answer(backend.forks.supply(fork_id, supplied_result(body)))


@router.post("/forks/{fork_id}/cancel", response_model=Fork)
@needs("edit", "change")
def cancel_fork(fork_id: str, backend: TheBackend) -> Response:
    return answer(backend.forks.cancel(fork_id))


def _fork_plan(backend: Backend, step_id: str, body: Any) -> Plan:
    return plan_fork(backend.library, step_id, fork_request(body), backend.preferences)


def _blame_plan(backend: Backend, body: Any) -> Plan:
    return plan_blame(backend.library, blame_request(body), backend.preferences)


def _started(visit: Visit, fork: Fork) -> Response:
    visit.concerns([fork.run_id])
    visit.detail = f"fork {fork.id}"
    return answer(Started(fork.id, fork.estimate, fork.warnings))
