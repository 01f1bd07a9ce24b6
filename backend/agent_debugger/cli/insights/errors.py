"""`agent-debugger errors`."""

from agent_debugger.cli.api import Json, with_query
from agent_debugger.cli.figures import local_time, number
from agent_debugger.cli.filters import filters_of, listing_command
from agent_debugger.cli.reading.labels import answer_in_json, one_line, tell_if_more, tell_link
from agent_debugger.cli.references import shortened
from agent_debugger.cli.session import Flags, session


def run_errors(flags: Flags) -> None:
    with session(flags) as (api, out):
        where = filters_of(api, flags)
        found, page = api.first("/api/errors", "errors", flags["limit"], where), with_query("/patterns", where)
        if out.as_json:
            answer_in_json(api, out, found, page)
            return
        if not (groups := found["errors"]):
            out.note("No run that matches has an error.")
            return
        ids = shortened((group["example_run_ids"][0] for group in groups), whole=out.width is None)
        rows = (_row(group, ids[group["example_run_ids"][0]]) for group in groups)
        headings = ("Runs", "Failed", "Last", "Example", "Step", "Error")
        out.table(headings, rows, wraps="Error", optional=("Last", "Step"))
        tell_if_more(out, found)
        out.say("")
        if any(group["is_apparent"] for group in groups):
            out.paragraph("One with ~ is a tool's result that only reads like an error, which is a heuristic.")
        out.say("The first one's runs: " + listing_command(where | groups[0]["filter"], flags))
        tell_link(api, out, page)


def _row(group: Json, example: str) -> tuple[object, ...]:
    message = ("~ " if group["is_apparent"] else "") + one_line(group["message"])
    counts = number(group["runs"]), number(group["failed_runs"])
    return *counts, local_time(group["last_at"]), example, group["example_step_name"], message
