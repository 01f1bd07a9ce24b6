"""`agent-debugger forks`."""

from agent_debugger.cli.api import Json, path, without_none
from agent_debugger.cli.figures import counted, dollars, local_time
from agent_debugger.cli.given import Given
from agent_debugger.cli.references import find_run, short
from agent_debugger.cli.session import Flags
from agent_debugger.cli.whatif.following import DONE, FAILED, Follower
from agent_debugger.cli.whatif.report import report
from agent_debugger.cli.whatif.wording import fork_session
from agent_debugger.model.errors import Invalid


def run_list(flags: Flags) -> None:
    with fork_session(flags) as (api, out):
        run = find_run(api, flags["run"])
        forks = list(api.items(path("/api/runs/{}/forks", run["id"]), "forks"))
        if out.as_json:
            out.result({"forks": forks})
        elif forks:
            out.table(("Fork", "Started", "Status", "Samples", "Spent", "Verdict", "Edit"), map(_row, forks), "Edit")
        else:
            out.say(f"Run {short(run['id'])} has no forks.")


def run_show(flags: Flags) -> None:
    with fork_session(flags) as (api, out):
        report(api, out, flags, api.get(_route(flags)))


def run_answer(flags: Flags) -> int:
    given = Given(flags["encoding"])
    body = {name: given.text(flags[name], f"--{name}") for name in ("result", "error") if flags[name] is not None}
    if not body:
        raise Invalid("Give what the tool gives with --result, or its error with --error.")
    with fork_session(flags) as (api, out):
        told = api.get(_route(flags))["warnings"]

        def supply() -> str:
            return str(api.post(f"{_route(flags)}/tool-results", without_none(body | {"id": flags["call"]}))["id"])

        return Follower(api, out, flags).follow(supply, already_told=told)


def run_cancel(flags: Flags) -> None:
    with fork_session(flags) as (api, out):
        report(api, out, flags, api.post(f"{_route(flags)}/cancel", {}))


def run_delete(flags: Flags) -> int:
    with fork_session(flags) as (api, out):
        fork = api.get(_route(flags))
        what = f"fork {fork['id']} and its {counted(len(fork['run_ids'] + fork['control_run_ids']), 'run')}"
        if out.can_ask and not flags["yes"] and not out.confirm(f"Delete {what}?"):
            return FAILED
        api.send("DELETE", _route(flags))
        out.say(f"Deleted {what}.")
        return DONE


def _route(flags: Flags) -> str:
    """A fork's link ends in its id, and will do too."""
    return path("/api/forks/{}", flags["fork_id"].rpartition("/")[2] or "-")


def _row(fork: Json) -> tuple[object, ...]:
    progress, edit = fork["progress"], fork["arms"][0]["label"]
    if fork["blame"]:
        edit = f"blame of {counted(len(fork['arms']) - 1, 'difference')}"
        if (cause := fork["blame"]["cause"]) is not None:
            edit += f": {fork['arms'][cause]['label']}"
    status = "waiting" if fork["status"] == "needs_tool_result" else fork["status"]
    verdict = fork["effect"]["verdict"] if fork["effect"] and fork["ended_at"] else None
    return (
        fork["id"],
        local_time(fork["created_at"]),
        status,
        progress["samples"],
        dollars(progress["spent_usd"]),
        verdict,
        edit,
    )
