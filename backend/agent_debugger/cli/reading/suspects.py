"""`agent-debugger suspects`."""

from agent_debugger.cli.api import Json, path
from agent_debugger.cli.output import Output
from agent_debugger.cli.reading.labels import answer_in_json, run_page, tell_if_more, tell_link, tell_warnings
from agent_debugger.cli.references import find_run, short
from agent_debugger.cli.session import Flags, session


def run_suspects(flags: Flags) -> None:
    with session(flags) as (api, out):
        run = find_run(api, flags["run"])
        found = api.first(path("/api/runs/{}/suspects", run["id"]), "suspects", flags["limit"], {})
        page = run_page(run["id"], next((each["step_id"] for each in found["suspects"]), None))
        if out.as_json:
            answer_in_json(api, out, found | {"run_id": run["id"]}, page)
            return
        if found["suspects"]:
            out.paragraph(f"Suspects in run {short(run['id'])}. They are heuristics, and a weight is no probability.")
            out.say("")
            show_suspects(out, found["suspects"])
        else:
            out.paragraph(f"The heuristics find no suspect in run {short(run['id'])}, which does not make it right.")
        tell_if_more(out, found)
        tell_warnings(out, found)
        tell_link(api, out, page)


def show_suspects(out: Output, suspects: list[Json]) -> None:
    rows = [
        (each["step_index"], each["step_name"], each["kind"].replace("_", " "), f"{each['score']:.2f}", each["reason"])
        for each in suspects
    ]
    out.table(("#", "Step", "Kind", "Weight", "Why"), rows, wraps="Why", optional=("Step",))
