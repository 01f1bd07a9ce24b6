"""Figures over many runs."""

from pydantic import Field

from agent_debugger.mcp.api import Api, Json
from agent_debugger.mcp.paging import listed
from agent_debugger.mcp.parameters import Cursor, OfRuns, Words
from agent_debugger.mcp.quoting import excerpt, named, some
from agent_debugger.mcp.tools.runs import nothing_matches
from agent_debugger.mcp.wording import counted, dollars, duration, joined


class GetStats(OfRuns):
    """Success rate, cost, tokens, latency and tool errors over many runs, in all or by group."""

    tool_name = "get_stats"

    group_by: Words = Field(
        None, description="agent, version, prompt_version, model, tool, user_id, tag, day or metadata.<key>."
    )
    cursor: Cursor = None

    def answer(self, api: Api) -> str:
        query = self.where() | {"group_by": self.group_by or None, "cursor": self.cursor}
        lines = listed(lambda limit: api.get("/api/stats", limit=limit, **query), _lines, limit=25)
        return "\n".join(lines) or nothing_matches(api, "No run matches.")


def _lines(page: Json) -> list[str]:
    if not page["total"]["runs"]:
        return []
    lines = [f"All: {_figures(page['total'])}"]
    if page["assumed_successes"]:
        lines.append(f"Completed runs with no outcome count as passed: {page['assumed_successes']:,}.")
    if page["group_by"]:
        lines.append(f"{counted(page['group_count'], 'group')}. Intervals are 95%.")
        for group in page["groups"]:
            lines.append(f"{'none' if group['key'] is None else excerpt(group['key'], 200)}: {_figures(group)}")
    return lines


def _figures(group: Json) -> str:
    tokens, calls = group["tokens_per_run"]["mean"], group["calls"]
    scores = [f"{named(name)} {each['mean']:.3g}" for name, each in group["scores"].items() if each["mean"] is not None]
    return joined(
        counted(group["runs"], "run"),
        _success(group),
        group["cost_usd"] is not None and f"{dollars(group['cost_per_run']['mean'])} a run",
        tokens is not None and f"{tokens:,.0f} tokens a run",
        *(f"{name} {duration(ms)}" for name in ("p50", "p95") if (ms := group["latency_ms"][name]) is not None),
        calls and f"{calls['errors']:,} of its own {calls['calls']:,} calls raised",
        not calls and group["tool_calls"] and f"{group['tool_errors']:,} of {group['tool_calls']:,} tool calls raised",
        scores and f"mean scores {some(scores, 4)}",
    )


def _success(group: Json) -> str:
    if group["success_rate"] is None:
        return ""
    low, high = group["success_interval"]
    verdict = group["gap"] and group["gap"]["verdict"]
    remark = "too few to judge" if group["too_small"] else verdict in ("higher", "lower") and f"{verdict} than the rest"
    return f"{group['success_rate']:.0%} passed ({joined(f'{low:.0%} to {high:.0%}', remark)})"
