"""Statistics, batches, patterns and errors. Each takes the run filters, and leaves forks out unless they name them."""

from typing import Annotated

from fastapi import Query, Response

from agent_debugger.api.answers import answer
from agent_debugger.api.dependencies import Counted, Limit, Offset, TheBackend
from agent_debugger.api.router import Router
from agent_debugger.api.visits import needs
from agent_debugger.insights.batches import batches_of
from agent_debugger.insights.comparison import compare
from agent_debugger.insights.errors import error_groups
from agent_debugger.insights.patterns.finding import find_patterns
from agent_debugger.insights.stats import history_of, stats_of
from agent_debugger.model.batches import Batches, Change
from agent_debugger.model.patterns import ErrorGroups, PatternKind, Patterns
from agent_debugger.model.stats import Dimensions, GroupComparison, History, Stats

router = Router(prefix="/api", tags=["Insights"])

MAX_PER_PAGE = 1000
MAX_DIMENSIONS = 200

_GROUP_BY = "A run filter's name, metadata.<key>, hour or day."
GroupBy = Annotated[str | None, Query(description=_GROUP_BY)]
SplitBy = Annotated[str, Query(description=_GROUP_BY)]
Key = Annotated[str | None, Query(description="A group's key. Left out, b is the latest group and a the one before.")]


@router.get("/stats", response_model=Stats)
@needs("read", "view", "statistics")
def get_stats(
    backend: TheBackend, where: Counted, offset: Offset, group_by: GroupBy = None, limit: Limit = 100
) -> Response:
    return answer(stats_of(backend.store.analytics, where, group_by, min(limit, MAX_PER_PAGE), offset))


@router.get("/stats/history", response_model=History)
@needs("read", "view", "statistics")
def get_stats_history(backend: TheBackend, where: Counted, group_by: GroupBy = None) -> Response:
    return answer(history_of(backend.store.analytics, where, group_by))


@router.get("/stats/dimensions", response_model=Dimensions)
@needs("read", "view", "statistics")
def get_stats_dimensions(backend: TheBackend, where: Counted) -> Response:
    """The metadata keys that these runs can be grouped by."""
    return answer(Dimensions(backend.store.analytics.dimensions(where, MAX_DIMENSIONS)))


@router.get("/stats/compare", response_model=GroupComparison)
@needs("read", "view", "statistics")
def compare_groups(backend: TheBackend, where: Counted, group_by: SplitBy, a: Key = None, b: Key = None) -> Response:
    return answer(compare(backend.recordings, where, group_by, a, b))


@router.get("/batches", response_model=Batches)
@needs("read", "view", "statistics")
def compare_batches(
    backend: TheBackend,
    where: Counted,
    offset: Offset,
    group_by: SplitBy,
    a: Key = None,
    b: Key = None,
    task_key: Annotated[str | None, Query(description="The metadata key that names a run's task.")] = None,
    change: Change | None = None,
    limit: Limit = 200,
) -> Response:
    page = slice(offset, offset + min(limit, MAX_PER_PAGE))
    return answer(batches_of(backend.store.analytics, where, group_by, (a, b), task_key, change, page))


@router.get("/patterns", response_model=Patterns)
@needs("read", "view", "statistics")
def get_patterns(
    backend: TheBackend, where: Counted, offset: Offset, kind: PatternKind | None = None, limit: Limit = 50
) -> Response:
    return answer(find_patterns(backend.store.analytics, where, kind, slice(offset, offset + min(limit, MAX_PER_PAGE))))


@router.get("/errors", response_model=ErrorGroups)
@needs("read", "view", "statistics")
def get_errors(backend: TheBackend, where: Counted, offset: Offset, limit: Limit = 50) -> Response:
    return answer(error_groups(backend.store, where, min(limit, MAX_PER_PAGE), offset))
