"""Which runs there are."""

from pydantic import Field

from agent_debugger.mcp.api import Api, Json
from agent_debugger.mcp.paging import listed
from agent_debugger.mcp.parameters import Cursor, Failing, OfRuns, Words
from agent_debugger.mcp.quoting import gist
from agent_debugger.mcp.wording import counted, dollars, duration, joined, moment, own_name, run_title
from agent_debugger.model.runs import SortKey


class ListRuns(OfRuns):
    """List recorded agent runs, newest first, each with how it ended and what it was asked."""

    tool_name = "list_runs"

    failing: Failing = False
    query: Words = Field(None, description="Only runs that hold all these words, in any of their steps.")
    sort: SortKey = Field("started_at", description="The largest first.")
    limit: int = Field(10, ge=1)
    cursor: Cursor = None

    def answer(self, api: Api) -> str:
        query = self.where() | {"problems": self.failing, "q": self.query, "sort": self.sort, "cursor": self.cursor}
        lines = listed(lambda limit: api.get("/api/runs", limit=limit, **query), _lines, min(self.limit, 50))
        return "\n".join(lines) or nothing_matches(api, "No run matches.")


def nothing_matches(api: Api, finding: str) -> str:
    if agents := api.get("/api/facets")["agent"]:
        names = joined(*(f"{each['value']} ({each['runs']})" for each in agents))
        return f"{finding} Try fewer filters or words. The agents, with their numbers of runs: {gist(names, 600)}"
    if api.get("/api/runs", limit=1)["runs"]:
        return f"{finding} Try fewer filters or words."
    return (
        "No run is recorded here. Start `agent-debugger`, and run the agent with its OpenTelemetry exporter pointed at "
        "that. If there should be runs, check this command's --data-dir or --port."
    )


def _lines(page: Json) -> list[str]:
    lines = []
    for run in page["runs"]:
        facts = joined(
            run_title(run),
            counted(run["step_count"], "step"),
            duration(run["duration_ms"]),
            dollars(run["cost_usd"]),
            moment(run["started_at"]),
            run["forked_from"] and "a fork",
        )
        name = own_name(run)
        details = joined(
            name and f"named {gist(name, 70)}",
            run["request"] and f"asked {gist(run['request'], 110)}",
            run["error"] and f"error {gist(run['error'], 110)}",
            run["flags"] and f"flagged {gist(run['flags'][0]['message'], 90)}",
        )
        lines += [facts, f"  {details}"] if details else [facts]
    return lines
