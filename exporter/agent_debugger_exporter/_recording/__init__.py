"""Decorators and context managers that record an agent as spans of the global OpenTelemetry tracer."""

from agent_debugger_exporter._recording.current import current_run_id, current_step_id, decide, set_outcome
from agent_debugger_exporter._recording.decorators import agent, tool
from agent_debugger_exporter._recording.events import Event, event
from agent_debugger_exporter._recording.model_calls import ModelCall, model_call
from agent_debugger_exporter._recording.sessions import session

__all__ = [
    "Event",
    "ModelCall",
    "agent",
    "current_run_id",
    "current_step_id",
    "decide",
    "event",
    "model_call",
    "session",
    "set_outcome",
    "tool",
]
