"""`agent-debugger check`."""

import traceback

from agent_debugger.cli.api import Api, Json
from agent_debugger.cli.figures import counted, number
from agent_debugger.cli.filters import filters_of, only
from agent_debugger.cli.insights.rule_files import read_rule_file
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.reading.labels import run_page
from agent_debugger.cli.references import find_run, short
from agent_debugger.cli.session import Flags, session
from agent_debugger.model.errors import CannotStart, Invalid, Refusal

PASSED, BREACHED, ERROR, EMPTY = 0, 1, 2, 3

_VERDICTS = {PASSED: "passed", BREACHED: "breached", EMPTY: "nothing_checked"}


def run_check(flags: Flags) -> int:
    """Gives the exit code. An error, which elsewhere exits with 1, must not pass for a breach."""
    try:
        return _check(flags)
    except (CannotStart, Refusal) as error:
        Output(as_json=False).note(f"error: {error}")
    except Exception:
        Output(as_json=True).block(traceback.format_exc(), indent="")
    return ERROR


def _check(flags: Flags) -> int:
    book = None if flags["file"] is None else read_rule_file(flags["file"], flags["encoding"])
    with session(flags) as (api, out):
        where = filters_of(api, flags)
        if flags["run"] is not None and where:
            raise Invalid("Give either a run to check, or filters.")
        if flags["run"] is not None:
            where = only(find_run(api, flags["run"]))
        report = api.send("GET" if book is None else "POST", "/api/check", params=where, json=book).json()
        lack = _lack(report)
        code = BREACHED if report["breaching_runs"] else EMPTY if lack else PASSED
        out.result(report | {"verdict": _VERDICTS[code]})
        if report["runs"] and report["results"] and not out.as_json:
            _show_results(api, out, report)
        if code != EMPTY:
            _tell_verdict(out, report)
        elif flags["allow_empty"]:
            out.warn(f"Nothing was checked: {lack}")
            return PASSED
        else:
            out.note(f"error: Nothing was checked: {lack} If that is fine, give --allow-empty.")
        return code


def _lack(report: Json) -> str | None:
    if not report["results"]:
        return "there are no rules. Give --rules FILE, or save some with `agent-debugger rules --set FILE`."
    if not report["runs"]:
        return "no run matches."
    if not any(map(_was_tested, report["results"])):
        return "each rule is for another agent, or bounds a figure that these runs lack."
    return None


def _was_tested(result: Json) -> bool:
    is_about_tools = result["rule"]["never_tool"] or result["rule"]["tool"]
    return bool(result["breaches"] or result["runs"] > (0 if is_about_tools else result["unknown"]))


def _show_results(api: Api, out: Output, report: Json) -> None:
    rows = [
        (_standing(result), *(number(result[name]) for name in ("runs", "breaches", "unknown")), result["rule"]["name"])
        for result in report["results"]
    ]
    out.table(("Result", "Runs", "Breaches", "Unknown", "Rule"), rows, wraps="Rule")
    for result in report["results"]:
        if result["examples"]:
            out.heading(result["rule"]["name"])
        for breach in result["examples"]:
            out.paragraph(breach["message"], f"  {short(breach['run_id'])}  ")
            if out.width is None or breach is result["examples"][0]:
                out.say(f"    {api.link(run_page(breach['run_id'], breach['step_id']))}")
        if more := result["breaches"] - len(result["examples"]):
            out.say(f"  and {more:,} more")
    out.say("")


def _standing(result: Json) -> Toned:
    if result["breaches"]:
        return Toned("broken", "red")
    return Toned("kept", "green") if _was_tested(result) else Toned("untested", "yellow")


def _tell_verdict(out: Output, report: Json) -> None:
    for result in report["results"]:
        name = result["rule"]["name"]
        if not result["runs"]:
            out.warn(f"No run is of the agent that this rule is for: {name}")
        elif result["unknown"]:
            out.warn(f"For {counted(result['unknown'], 'run')}, a figure that this rule bounds is unknown: {name}")
    runs, rules = counted(report["runs"], "run"), counted(len(report["results"]), "rule")
    if report["breaching_runs"]:
        out.say(Toned(f"Failed: {report['breaching_runs']:,} of {runs} broke a rule.", "red"))
    else:
        out.say(Toned(f"Passed: no breach of {rules} in {runs}.", "green"))
