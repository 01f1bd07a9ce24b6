"""`agent-debugger erase` and `agent-debugger purge`."""

import time

from agent_debugger.cli.api import Api, Json, path
from agent_debugger.cli.figures import counted, local_time
from agent_debugger.cli.references import find_run
from agent_debugger.cli.session import Flags, command, session
from agent_debugger.model.errors import CannotStart, Invalid

_ERASED, _DECLINED = 0, 1
_POLL_SECONDS = 0.2


def run_erase(flags: Flags) -> int:
    given = [kind for kind in ("run", "session", "user") if flags[kind] is not None]
    if len(given) != 1:
        raise Invalid("Name one thing to erase: a run, --session ID or --user ID.")
    (kind,) = given
    with session(flags) as (api, out):
        name = find_run(api, flags["run"])["id"] if kind == "run" else flags[kind]
        route = path(f"/api/{kind}s/{{}}", name)
        runs = _delete(api, route, dry_run=True)["runs"]
        question = f"Erase the {kind} {name}, with {counted(runs, 'run')} in all? This cannot be undone."
        if not flags["yes"] and not out.confirm(question):
            out.note("Nothing was erased." + ("" if out.can_ask else " Give --yes to go ahead without a question."))
            return _DECLINED
        if kind == "run":
            api.send("DELETE", route, timeout=None)
            erased = {"runs": runs, "purge_by": api.get("/api/purge")["purge_by"]}
        else:
            erased = _delete(api, route, dry_run=False)
        out.result(erased)
        if not erased["purge_by"]:
            out.say(f"Nothing is recorded of the {kind} {name}.")
            return _ERASED
        when = f"by {local_time(erased['purge_by'])}" if api.is_served else "once the server runs again, within a day"
        out.say(f"Erased {counted(erased['runs'], 'run')}. The bytes leave the disk {when}, or now with:")
        out.say(f"  {command('purge', flags)}")
        return _ERASED


def run_purge(flags: Flags) -> None:
    with session(flags) as (api, out):
        purged_at = api.get("/api/purge")["purged_at"]
        state = api.post("/api/purge", {})
        while state["running"]:
            time.sleep(_POLL_SECONDS)
            state = api.get("/api/purge")
        if state["problem"] or (state["pending"] and state["purged_at"] == purged_at):
            raise CannotStart(f"The purge did not finish. {state['problem'] or 'Run the command again.'}")
        out.result(state)
        out.say("Purged: what was erased before this command has left the data directory.")


def _delete(api: Api, route: str, dry_run: bool) -> Json:
    """It waits for a rebuild, however long that takes."""
    return dict(api.send("DELETE", route, params={"dry_run": dry_run}, timeout=None).json())
