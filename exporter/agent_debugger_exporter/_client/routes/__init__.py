"""One file for each topic. A new one joins both clients by being listed here."""

from agent_debugger_exporter._client.routes.debug import DebugRoutes
from agent_debugger_exporter._client.routes.export import ExportRoutes
from agent_debugger_exporter._client.routes.forks import ForkRoutes
from agent_debugger_exporter._client.routes.ingest import IngestRoutes
from agent_debugger_exporter._client.routes.insights import InsightRoutes
from agent_debugger_exporter._client.routes.narration import NarrationRoutes
from agent_debugger_exporter._client.routes.replay import ReplayRoutes
from agent_debugger_exporter._client.routes.review import ReviewRoutes
from agent_debugger_exporter._client.routes.rules import RuleRoutes
from agent_debugger_exporter._client.routes.runs import RunRoutes
from agent_debugger_exporter._client.routes.stand_in import StandInRoutes
from agent_debugger_exporter._client.routes.team import TeamRoutes
from agent_debugger_exporter._client.routes.understanding import UnderstandingRoutes


class Routes(
    IngestRoutes,
    RunRoutes,
    DebugRoutes,
    ReplayRoutes,
    UnderstandingRoutes,
    NarrationRoutes,
    ReviewRoutes,
    ExportRoutes,
    ForkRoutes,
    StandInRoutes,
    InsightRoutes,
    RuleRoutes,
    TeamRoutes,
):
    pass
