"""`agent-debugger stand-in` and `make-test`."""

import os
import shlex
from pathlib import Path

from agent_debugger.access.config import load_config
from agent_debugger.cli.api import Json, path
from agent_debugger.cli.figures import counted
from agent_debugger.cli.references import find_run, short
from agent_debugger.cli.session import Flags, session
from agent_debugger.model.errors import CannotStart, Conflict

# Clients want some key, and this keeps the real one from being sent.
_NO_KEY = "recorded"


def run_stand_in(flags: Flags) -> None:
    with session(flags) as (api, out):
        if not api.is_served:
            raise CannotStart("The agent needs a running server to call. Start `agent-debugger`, or use `make-test`.")
        run = find_run(api, flags["run"])
        state = api.get(route := path("/api/runs/{}/llm", run["id"]))
    if not state["available"]:
        raise Conflict(state["reason"])
    for warning in state["warnings"]:
        out.warn(warning["message"])
    options = ",".join(option for option in ("live", "any-time") if flags[option.replace("-", "_")])
    config = load_config(flags)
    url, key = f"{api.url}{route}/{options}".removesuffix("/"), config.token or config.admin_token or _NO_KEY
    variables = {
        "OPENAI_BASE_URL": f"{url}/v1",
        "OPENAI_API_BASE": f"{url}/v1",
        "OPENAI_API_KEY": key,
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": key,
    }
    out.result(variables)
    if not out.as_json:
        out.note(f"Run {short(run['id'])} stands in for the model, with {counted(state['calls'], 'recorded answer')}.")
        out.say(*(f"export {name}={_for_a_shell(value)}" for name, value in variables.items()))


def run_make_test(flags: Flags) -> None:
    with session(flags) as (api, out):
        route = path("/api/runs/{}/test", find_run(api, flags["run"])["id"])
        made = api.get(route, agent=flags["agent"], command=flags["command"], name=flags["name"])
    written = _write(made["files"], Path(flags["output"]), flags["force"])
    for warning in made["warnings"]:
        out.warn(warning["message"])
    running = shlex.join(["pytest", *(str(file) for file in written if file.suffix == ".py")])
    out.say(*(f"Wrote {file}" for file in written), f"Run it, with no server and no model: {running}")
    out.result({"files": list(map(str, written)), "command": running, "warnings": made["warnings"]})


def _for_a_shell(value: str) -> str:
    """A token that the shell has is not shown."""
    held = [name for name in ("AGENT_TOKEN", "AGENT_ADMIN_TOKEN") if value == os.environ.get(name)]
    return f'"${held[0]}"' if held else shlex.quote(value)


def _write(files: list[Json], folder: Path, replace: bool) -> list[Path]:
    contents = {folder / Path(file["name"]).name: file["content"].encode() for file in files}
    if not replace and (taken := next(filter(os.path.lexists, contents), None)):
        raise Conflict(f"{taken} exists, so nothing was written. Give another --name, or --force to replace it.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file, content in contents.items():
            with file.open("wb" if replace else "xb") as opened:
                opened.write(content)
    except OSError as error:
        raise CannotStart(f"Could not write {error.filename or folder}: {error.strerror}.") from error
    return list(contents)
