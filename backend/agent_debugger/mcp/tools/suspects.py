"""Where to look first in a run."""

from agent_debugger.mcp.api import Api, Json
from agent_debugger.mcp.paging import listed
from agent_debugger.mcp.parameters import Cursor, RunReference, Tool
from agent_debugger.mcp.quoting import gist, named, some
from agent_debugger.mcp.wording import run_title, warning_lines


class FindSuspects(Tool):
    """Rank a run's suspicious steps, with reasons: loops, ignored errors, invented arguments, lost context, cut-off
    answers, rare actions. These are heuristics.
    """

    tool_name = "find_suspects"

    run: RunReference
    cursor: Cursor = None

    def answer(self, api: Api) -> str:
        run = api.find_run(self.run)
        indexes = {step["id"]: step["index"] for step in api.steps(run["id"])}
        lines = listed(
            lambda limit: api.get(f"/api/runs/{run['id']}/suspects", limit=limit, cursor=self.cursor),
            lambda page: _lines(page, indexes),
            limit=15,
            run=run["id"],
        )
        return "\n".join([f"Run {run_title(run)}", *lines])


def suspect_line(suspect: Json, size: int) -> str:
    place = f"#{suspect['step_index']} {named(suspect['step_name'])}"
    return f"{place}, {suspect['kind']} {suspect['score']:.2f}: {gist(suspect['reason'], size)}"


def _lines(page: Json, indexes: dict[str, int]) -> list[str]:
    lines = warning_lines(page["warnings"])
    if not page["suspects"]:
        return [*lines, "The heuristics suspect no step. That does not clear the run: try diff_runs."]
    lines.append("Suspects, strongest first. A score is a heuristic's weight from 0 to 1, and no probability.")
    for suspect in page["suspects"]:
        related = [f"#{indexes[each]}" for each in suspect["related_step_ids"] if each in indexes]
        lines.append(suspect_line(suspect, 1000) + (f" See also {some(related, 8)}." if related else ""))
    return lines
