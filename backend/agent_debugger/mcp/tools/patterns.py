"""What goes with failure across runs, and the errors that recur."""

from typing import Literal

from pydantic import Field

from agent_debugger.mcp.api import Api, Json
from agent_debugger.mcp.paging import ROOM, listed
from agent_debugger.mcp.parameters import Cursor, OfRuns
from agent_debugger.mcp.quoting import excerpt, gist, named
from agent_debugger.mcp.wording import counted, joined, warning_lines


class FindPatterns(OfRuns):
    """Across many runs: the tools, orders, arguments and settings that go with failure, success, cost or scores, and
    the errors that recur, grouped by message.
    """

    tool_name = "find_patterns"

    kind: Literal["failure", "success", "efficiency", "satisfaction", "errors"] | None = Field(
        None, description="Left out, the strongest patterns of any kind and the commonest errors."
    )
    cursor: Cursor = None

    def answer(self, api: Api) -> str:
        query = self.where() | {"cursor": self.cursor}
        is_both = not (self.kind or self.cursor)
        limit, room = (5, ROOM // 2) if is_both else (15, ROOM)
        lines = []
        if self.kind != "errors":
            lines += listed(
                lambda n: api.get("/api/patterns", limit=n, kind=self.kind, **query), _patterns, limit, room
            )
        if self.kind == "errors" or is_both:
            lines += listed(lambda n: api.get("/api/errors", limit=n, **query), _errors, limit, room, kind="errors")
        return "\n".join(lines).strip()


def _patterns(page: Json) -> list[str]:
    assumed = page["assumed_successes"] and f"{page['assumed_successes']:,} with no outcome taken as passed"
    scope = joined(counted(page["runs"], "run"), assumed, f"{page['tried']:,} candidates tried")
    finding = "Patterns, which are associations and need not be causes" if page["patterns"] else "No pattern"
    lines = [f"{finding} ({scope}).", *warning_lines(page["warnings"])]
    for pattern in page["patterns"]:
        low, high = pattern["effect_interval"]
        lines.append(f"{pattern['kind']}, agent {named(pattern['agent'])}: {gist(pattern['description'], 700)}")
        figures = joined(
            f"effect on {named(pattern['measure'])} {pattern['effect']:+.3g} ({low:+.3g} to {high:+.3g})",
            f"adjusted p {pattern['adjusted_p_value']:.2g}",
            counted(pattern["tasks"], "task"),
        )
        lines.append(f"  {figures}; such as {joined(*pattern['example_run_ids'][:2])}")
        lines.append(f"  All, by list_runs with filters {excerpt(pattern['filter'], 1000)}")
    return lines


def _errors(page: Json) -> list[str]:
    lines = ["\nErrors, with their variable parts taken out:" if page["errors"] else "\nNo errors."]
    for group in page["errors"]:
        apparent = " (a result that reads like an error)" if group["is_apparent"] else ""
        lines.append(
            f"{counted(group['runs'], 'run')}, {group['failed_runs']:,} failed: {gist(group['message'], 500)}{apparent}"
        )
        if group["example_step_id"]:
            lines.append(f"  such as {named(group['example_step_name'])}, step_id {group['example_step_id']}")
        elif group["example_run_ids"]:
            lines.append(f"  such as run {group['example_run_ids'][0]}")
    return lines
