"""Exports."""

from fastapi import APIRouter

from agent_debugger.api.dependencies import needs

router = APIRouter(prefix="/api", tags=["Export"], dependencies=[needs("admin")])
