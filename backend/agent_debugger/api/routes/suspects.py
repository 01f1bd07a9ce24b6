"""Where to look first in a run."""

from dataclasses import replace

from fastapi import Response

from agent_debugger.api.answers import answer
from agent_debugger.api.dependencies import Limit, Offset, TheBackend
from agent_debugger.api.router import Router
from agent_debugger.api.visits import needs
from agent_debugger.insights.suspects.ranking import suspects_of
from agent_debugger.model.suspects import Suspects

router = Router(prefix="/api", tags=["Understanding"])


@router.get("/runs/{run_id}/suspects", response_model=Suspects)
@needs("read", "view")
def get_suspects(run_id: str, backend: TheBackend, offset: Offset, limit: Limit = 20) -> Response:
    """Heuristics, the strongest first."""
    backend.recordings.catch_up_if_close()
    found = suspects_of(backend.timelines, backend.timelines.story(backend.recordings.run(run_id)))
    end = offset + limit
    next_cursor = str(end) if end < len(found.suspects) else None
    return answer(replace(found, suspects=found.suspects[offset:end], next_cursor=next_cursor))
