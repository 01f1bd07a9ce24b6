"""Records Python agents for agent-debugger, and reads the recordings back. Only the names here are public."""

from agent_debugger_exporter._client import ApiError, AsyncClient, Client
from agent_debugger_exporter._components import (
    AgentDebuggerLogExporter,
    AgentDebuggerSpanExporter,
    AgentDebuggerSpanProcessor,
)
from agent_debugger_exporter._delivery.report import Stats
from agent_debugger_exporter._recording import (
    Event,
    ModelCall,
    agent,
    current_run_id,
    current_step_id,
    decide,
    event,
    model_call,
    session,
    set_outcome,
    tool,
)
from agent_debugger_exporter._setup import flush, setup, stats

__all__ = [
    "AgentDebuggerLogExporter",
    "AgentDebuggerSpanExporter",
    "AgentDebuggerSpanProcessor",
    "ApiError",
    "AsyncClient",
    "Client",
    "Event",
    "ModelCall",
    "Stats",
    "agent",
    "current_run_id",
    "current_step_id",
    "decide",
    "event",
    "flush",
    "model_call",
    "session",
    "set_outcome",
    "setup",
    "stats",
    "tool",
]
