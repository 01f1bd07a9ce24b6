"""`agent-debugger tokens` and `audit`."""

from datetime import UTC, datetime

from agent_debugger.cli.api import Json, path, without_none
from agent_debugger.cli.figures import local_time
from agent_debugger.cli.moments import moment
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.session import Flags, session
from agent_debugger.model.errors import Invalid, NotFound

_DAY = "%Y-%m-%d"
_MOST_DAYS = 36_500


def run_list(flags: Flags) -> None:
    with session(flags) as (api, out):
        page = api.first("/api/tokens", "tokens", 0, {})
        out.result(page)
        if not page["tokens"]:
            out.say("There are no named tokens. `agent-debugger tokens create NAME --role viewer` makes one.")
        elif not out.as_json:
            headings = ["Id", "Name", "Role", "Made", "By", "Last used", "Expires"]
            out.table(headings, map(_token_row, page["tokens"]), cuts="Name", optional=["By", "Made"])


def run_create(flags: Flags) -> None:
    if flags["days"] is not None and not 0 < flags["days"] <= _MOST_DAYS:
        raise Invalid(f"--expires-in-days must be above 0, and at most {_MOST_DAYS:,}. Leave it out for no end.")
    with session(flags) as (api, out):
        body = {"name": flags["name"], "role": flags["role"], "expires_in_days": flags["days"]}
        made = api.post("/api/tokens", without_none(body))
        out.note(f"Made the {made['role']} token {made['name']}, with the id {made['id']}. It is shown only this once.")
        for warning in made["warnings"] if api.is_served else []:
            out.warn(warning["message"])
        out.result(made)
        if not out.as_json:
            out.say(made["token"])


def run_revoke(flags: Flags) -> None:
    with session(flags) as (api, out):
        token = _named(list(api.items("/api/tokens", "tokens")), flags["which"])
        api.send("DELETE", path("/api/tokens/{}", token["id"]))
        out.say(f"Revoked the {token['role']} token {token['name']} ({token['id']}).")
        out.result(token)


def run_audit(flags: Flags) -> None:
    times = {name: at.isoformat() for name in ("since", "until") if (at := moment(flags[name], f"--{name}"))}
    where = {"actor": flags["actor"], "action": flags["action"], "q": flags["query"], "refused": flags["refused"]}
    with session(flags) as (api, out):
        page = api.first("/api/audit", "entries", flags["limit"], where | times)
        out.result(page)
        if not page["entries"]:
            out.say("No entries match.")
        elif not out.as_json:
            headings = ["When", "Who", "Did", "Status", "From", "To what"]
            out.table(headings, map(_entry_row, page["entries"]), wraps="To what", optional=["From"])
        if page["next_cursor"]:
            out.note("There are older entries; -n 0 shows all.")


def _named(tokens: list[Json], which: str) -> Json:
    """By its id, by the token itself, which holds the id, or by its name."""
    found = [each for each in tokens if each["id"] in (which, *which.split("_")[1:2])]
    found = found or [each for each in tokens if each["name"] == which]
    if not found:
        raise NotFound("No token has that id or name. `agent-debugger tokens` lists them.")
    if len(found) > 1:
        raise Invalid(f"Several tokens have that name. Give one id: {', '.join(each['id'] for each in found)}.")
    return found[0]


def _token_row(token: Json) -> list[str]:
    expires = local_time(token["expires_at"], _DAY) if token["expires_at"] else "never"
    if token["expires_at"] and datetime.fromisoformat(token["expires_at"]) <= datetime.now(UTC):
        expires = Toned("expired", "red")
    made = [local_time(token["created_at"], _DAY), token["created_by"]]
    return [token["id"], token["name"], token["role"], *made, local_time(token["last_used_at"]), expires]


def _entry_row(entry: Json) -> list[object]:
    status = entry["status"] and Toned(str(entry["status"]), "red" if entry["status"] >= 400 else None)
    what = entry["target"] + (f": {entry['detail']}" if entry["detail"] else "")
    return [local_time(entry["at"], "%m-%d %H:%M:%S"), entry["actor"], entry["action"], status, entry["address"], what]
