"""How ingest is doing, and reading the whole record again."""

from dataclasses import dataclass

from fastapi import Response

from agent_debugger.api.answers import answer
from agent_debugger.api.dependencies import TheBackend
from agent_debugger.api.router import Router
from agent_debugger.api.visits import needs
from agent_debugger.index.agreement import check_index
from agent_debugger.model.errors import Unavailable
from agent_debugger.model.health import DiskUse, IndexCheck, IngestHealth
from agent_debugger.model.runs import RunFilter
from agent_debugger.store.protocols import Store

router = Router(prefix="/api", tags=["Maintenance"])


@dataclass
class IndexState:
    runs_left: int


@router.get("/health/ingest", response_model=IngestHealth)
@needs("read")
def get_ingest_health(backend: TheBackend) -> Response:
    """The counts are since the server started."""
    problem = None
    try:
        backend.check_health()
    except Unavailable as error:
        problem = str(error)
    journal = backend.store.journal
    received, losses = backend.tally.snapshot()
    waiting = journal.backlog().spans, journal.background_count()
    return answer(IngestHealth(backend.tally.since, received, losses, *waiting, problem, _disk_use(backend.store)))


@router.get("/health/index", response_model=IndexCheck)
@needs("read")
def get_index_check(backend: TheBackend) -> Response:
    """Holds the index against the record."""
    return answer(check_index(backend.store))


@router.post("/reindex", response_model=IndexState)
@needs("admin", "change", "index")
def reindex(backend: TheBackend) -> Response:
    """Starts in the background. Runs stay readable meanwhile, and new ones go first."""
    backend.follower.reindex()
    return answer(IndexState(backend.store.journal.background_count()))


@router.get("/reindex", response_model=IndexState)
@needs("read")
def get_index_state(backend: TheBackend) -> Response:
    backend.check_health()
    return answer(IndexState(backend.store.journal.background_count()))


def _disk_use(store: Store) -> DiskUse:
    with_agent, runs = store.analytics.count(RunFilter()), store.analytics.count(RunFilter(all=True))
    record_bytes, agent_bytes = store.record_bytes()
    return DiskUse(*store.disk_space(), record_bytes, record_bytes - agent_bytes, runs, max(runs - with_agent, 0))
