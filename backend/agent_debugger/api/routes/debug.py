"""Diff and search."""

from dataclasses import dataclass

from fastapi import Response

from agent_debugger.api.answers import answer
from agent_debugger.api.dependencies import Filters, Limit, TheBackend, TheVisit
from agent_debugger.api.router import Router
from agent_debugger.api.visits import needs
from agent_debugger.debug.diff.runs import diff_runs
from agent_debugger.debug.nearest import nearest_passing
from agent_debugger.debug.search import search_all
from agent_debugger.model.diff import Diff, NearestPassing
from agent_debugger.model.search import Hit
from agent_debugger.model.steps import StepType

router = Router(prefix="/api", tags=["Debug"])

MAX_HITS_PER_PAGE = 500


@dataclass
class HitPage:
    hits: list[Hit]
    next_cursor: str | None


@router.get("/diff", response_model=Diff)
@needs("read", "view")
def diff(a: str, b: str, backend: TheBackend, visit: TheVisit) -> Response:
    visit.concerns([a, b])
    return answer(diff_runs(backend.sides, a, b))


@router.get("/runs/{run_id}/nearest-passing", response_model=NearestPassing)
@needs("read", "view")
def get_nearest_passing(run_id: str, backend: TheBackend) -> Response:
    return answer(nearest_passing(backend.store.runs, backend.recordings.run(run_id)))


@router.get("/search", response_model=HitPage)
@needs("read", "search", "runs")
def search(
    backend: TheBackend,
    where: Filters,
    q: str = "",
    type: StepType | None = None,
    limit: Limit = 50,
    cursor: str | None = None,
) -> Response:
    """Annotations, and then steps, each newest first. With `type`, only steps."""
    return answer(HitPage(*search_all(backend.store, q, where, type, min(limit, MAX_HITS_PER_PAGE), cursor)))
