"""`agent-debugger runs`."""

from agent_debugger.cli.api import Json, with_query
from agent_debugger.cli.figures import dollars, duration, local_time, number
from agent_debugger.cli.filters import filters_of
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.reading.labels import about, answer_in_json, standing_of, tell_if_more
from agent_debugger.cli.references import shortened
from agent_debugger.cli.session import Flags, session

# Each value of --sort, with the API's name and the column that shows it.
_SORTS = {
    "started": ("started_at", "Started"),
    "time": ("duration_ms", "Time"),
    "cost": ("cost_usd", "Cost"),
    "tokens": ("total_tokens", "Tokens"),
    "steps": ("step_count", "Steps"),
    "calls": ("llm_calls", "Calls"),
    "errors": ("error_count", "Errors"),
}
_HEADINGS = (
    "Run",
    "Started",
    "Agent",
    "Result",
    "Flags",
    "Steps",
    "Calls",
    "Errors",
    "Time",
    "Tokens",
    "Cost",
    "About",
)
_OPTIONAL = ("Calls", "Errors", "Tokens", "Steps", "Time", "Cost", "Started")


def run_runs(flags: Flags) -> None:
    with session(flags) as (api, out):
        sort, sorted_column = _SORTS[flags["sort"]]
        where = filters_of(api, flags)
        order = {"sort": sort, "order": "asc" if flags["reverse"] else "desc"}
        found = api.first("/api/runs", "runs", flags["limit"], where | order)
        page = with_query("/runs", where)
        if out.as_json:
            answer_in_json(api, out, found, page)
            return
        if not found["runs"]:
            out.note("No run matches." if where else "There is no run yet. `agent-debugger demo` records some.")
            return
        ids = shortened((run["id"] for run in found["runs"]), whole=out.width is None)
        optional = [each for each in _OPTIONAL if each != sorted_column or each == "Started"]
        if not any(run["flags"] or run["forked_from"] for run in found["runs"]):
            optional.append("Flags")
        out.table(_HEADINGS, ((ids[run["id"]], *_row(run)) for run in found["runs"]), cuts="About", optional=optional)
        tell_if_more(out, found)
        out.note(f"Open it: {api.link(page)}")


def _row(run: Json) -> tuple[object, ...]:
    marks = sorted({flag["kind"] for flag in run["flags"]}) + (["fork"] if run["forked_from"] else [])
    return (
        local_time(run["started_at"]),
        run["agent"],
        standing_of(run),
        Toned(",".join(marks), "yellow"),
        *(number(run[name]) for name in ("step_count", "llm_calls", "error_count")),
        duration(run["duration_ms"]),
        number(run["total_tokens"]),
        dollars(run["cost_usd"]),
        about(run),
    )
