"""Where some words occur."""

from collections import defaultdict

from pydantic import Field

from agent_debugger.mcp.api import Api, Json
from agent_debugger.mcp.paging import listed
from agent_debugger.mcp.parameters import Cursor, Failing, OfRuns, Words
from agent_debugger.mcp.quoting import gist, named
from agent_debugger.mcp.tools.runs import nothing_matches
from agent_debugger.mcp.wording import ending, step_name
from agent_debugger.model.steps import StepType


class Search(OfRuns):
    """Find the steps whose prompts, replies, arguments, results or errors hold some words, newest first."""

    tool_name = "search"

    query: str = Field(description='Whole words, all required. Also "a phrase" and prefix*.', max_length=2000)
    run: Words = Field(None, description="Only in this run.")
    type: StepType | None = None
    failing: Failing = False
    limit: int = Field(10, ge=1)
    cursor: Cursor = None

    def answer(self, api: Api) -> str:
        query = self.where() | {"q": self.query, "type": self.type, "problems": self.failing, "cursor": self.cursor}
        pinned = {"run": api.find_run(self.run)["id"]} if self.run else {}
        if pinned:
            query |= {"id_prefix": pinned["run"], "forks": None, "all": True}
        lines = listed(
            lambda limit: api.get("/api/search", limit=limit, **query), _lines, min(self.limit, 50), **pinned
        )
        return "\n".join(lines) or nothing_matches(api, "No step holds all of these words.")


def _lines(page: Json) -> list[str]:
    by_run = defaultdict(list)
    for hit in page["hits"]:
        by_run[hit["run_id"]].append(hit)
    lines = []
    for run_id, hits in by_run.items():
        lines.append(f"Run {run_id} {named(hits[0]['agent'])}: {ending(hits[0]['run_status'], hits[0]['run_outcome'])}")
        lines += [f"  {_place(hit)} {gist(hit['snippet'], 300)}" for hit in hits]
    return lines


def _place(hit: Json) -> str:
    place = "the run itself"
    if hit["step_id"]:
        place = f"step_id {hit['step_id']} {step_name(hit['step_type'] or 'event', hit['step_name'] or '')}"
    return f"a {hit['annotation']['kind']} on {place}" if hit["annotation"] else place
