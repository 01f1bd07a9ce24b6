"""One file for each topic. A new one joins both clients by being listed here."""

from agent_debugger_exporter._client.routes.debug import DebugRoutes
from agent_debugger_exporter._client.routes.ingest import IngestRoutes
from agent_debugger_exporter._client.routes.replay import ReplayRoutes
from agent_debugger_exporter._client.routes.runs import RunRoutes


class Routes(IngestRoutes, RunRoutes, DebugRoutes, ReplayRoutes):
    pass
