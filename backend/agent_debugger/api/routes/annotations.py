"""Notes, bookmarks, comments and scores."""

from fastapi import APIRouter

from agent_debugger.api.dependencies import needs

router = APIRouter(prefix="/api", tags=["Review"], dependencies=[needs("admin")])
