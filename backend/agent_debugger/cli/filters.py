"""From the filter flags to the API's parameters, and back."""

import shlex

from agent_debugger.cli.api import Api, Json, without_none
from agent_debugger.cli.moments import moment
from agent_debugger.cli.references import find_run
from agent_debugger.cli.session import Flags, command
from agent_debugger.model.errors import Invalid

_METADATA = "metadata."
_SAME_NAME = ("agent", "status", "outcome", "model", "tool", "version", "prompt_version", "tag", "service")
_ALSO_SAME_NAME = ("environment", "flagged", "rule", "trait", "without_trait", "forked_from", "since", "until")
# Each parameter that takes one text, and its flag's name.
_TEXTS = {name: name for name in _SAME_NAME + _ALSO_SAME_NAME} | {
    "session_id": "session",
    "user_id": "user",
    "fork_id": "fork",
    "q": "query",
}
# Each parameter that is true or false, and its flags for those.
_SWITCHES = {
    "passed": ("--passed", "--failed"),
    "forks": ("--forks", "--no-forks"),
    "problems": ("--problems", ""),
    "all": ("--all-traces", ""),
}
_GROUPINGS = {"prompt": "prompt_version", "user": "user_id", "session": "session_id"}


def filters_of(api: Api, flags: Flags) -> Json:
    where = without_none({parameter: flags.get(name) for parameter, name in _TEXTS.items()})
    # The server would take it for no filter, and an unset shell variable would then select every run.
    if empty := next((parameter for parameter, value in where.items() if not value), None):
        raise Invalid(f"{_flag(empty)} is empty. Give it a value, or leave it out.")
    for name in ("since", "until"):
        if time := moment(where.get(name), _flag(name)):
            where[name] = time.isoformat()
    if "forked_from" in where:
        where["forked_from"] = find_run(api, where["forked_from"])["id"]
    for pair in flags.get("metadata") or ():
        key, equals, value = pair.partition("=")
        if not (key and equals) or _METADATA + key in where:
            raise Invalid(f"--metadata takes KEY=VALUE, with each key once, not {pair[:40]!r}.")
        where[_METADATA + key] = value
    rest = {"passed": flags.get("passed"), "forks": flags.get("forks"), "lacks": list(flags.get("lacks") or ()) or None}
    rest |= {"problems": flags.get("problems") or None, "all": flags.get("all_traces") or None}
    return where | without_none(rest)


def grouping_of(flags: Flags) -> Json:
    """By the API's own name, which the dashboard's links need."""
    return {"group_by": _GROUPINGS.get(flags["by"], flags["by"])}


def only(run: Json) -> Json:
    return {"id_prefix": run["id"], "all": True, "forks": run["forked_from"] is not None}


def listing_command(where: Json, flags: Flags) -> str:
    """The command that lists the runs behind a figure."""
    words = ["runs"]
    for parameter, value in where.items():
        if parameter in _SWITCHES:
            words.append(_SWITCHES[parameter][str(value).lower() != "true"])
        elif parameter.startswith(_METADATA):
            words += ["--metadata", f"{parameter.removeprefix(_METADATA)}={value}"]
        else:
            for each in value if isinstance(value, list) else [value]:
                words += [_flag(parameter), each]
    return command(shlex.join(filter(None, words)), flags)


def _flag(parameter: str) -> str:
    return "--" + _TEXTS.get(parameter, parameter).replace("_", "-")
