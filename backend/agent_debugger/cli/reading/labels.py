"""Runs and steps in a few words, and the lines that many answers end with."""

from agent_debugger.cli.api import Api, Json, with_query
from agent_debugger.cli.figures import counted, dollars, duration, number
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Tone, Toned

_TONES: dict[str, Tone] = {"passed": "green", "failed": "red", "running": "yellow", "incomplete": "yellow"}


def standing(status: str, outcome: str | None) -> Toned:
    """A run that completed with no outcome is not called passed."""
    word = {"success": "passed", "failure": "failed"}[outcome] if outcome and status != "running" else status
    return Toned(word, _TONES.get(word))


def standing_of(run: Json) -> Toned:
    return standing(run["status"], run["outcome"])


def one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def own_name(run: Json) -> str | None:
    """Most runs are only named after their agent."""
    name: str | None = run["name"]
    return None if name in (run["agent"], f"invoke_agent {run['agent']}", "invoke_agent") else name


def about(run: Json) -> str:
    return one_line(": ".join(filter(None, [own_name(run), run["request"]])) or run["name"])


def totals(run: Json) -> str:
    figures = [counted(run["step_count"], "step")]
    figures.append("time unknown" if run["duration_ms"] is None else duration(run["duration_ms"]))
    figures.append("tokens unknown" if run["total_tokens"] is None else f"{number(run['total_tokens'])} tokens")
    figures.append("cost unknown" if run["cost_usd"] is None else dollars(run["cost_usd"]))
    return ", ".join(figures)


def gist_of(step: Json) -> Toned:
    if step["status"] == "error":
        return Toned(f"error: {one_line(step['error'] or step['gist'])}", "red")
    if step["apparent_error"]:
        return Toned(f"reads like an error: {one_line(step['apparent_error'])}", "yellow")
    return Toned(("running: " if step["status"] == "running" else "") + one_line(step["gist"]), None)


def step_line(step: Json) -> Toned:
    gist = gist_of(step)
    return Toned(f"{step['index']:>4}  {duration(step['duration_ms']):>8}  {step['name']:<16}  {gist}", gist.tone)


def run_page(run_id: str, step_id: str | None = None) -> str:
    return with_query(f"/runs/{run_id}", {"step": step_id})


def answer_in_json(api: Api, out: Output, answer: Json, page: str) -> None:
    out.result(answer | {"url": api.url + page})


def tell_link(api: Api, out: Output, page: str) -> None:
    out.say("", f"Open it: {api.link(page)}")


def tell_warnings(out: Output, answer: Json) -> None:
    for warning in answer["warnings"]:
        out.warn(warning["message"])


def tell_if_more(out: Output, answer: Json) -> None:
    if answer["next_cursor"]:
        out.note("There are more: -n sets how many are shown, and -n 0 shows all.")


def tell_assumed(out: Output, assumed: int) -> None:
    if assumed:
        taken = "was taken as a success" if assumed == 1 else "were taken as successes"
        out.paragraph(f"{counted(assumed, 'completed run')} with no outcome {taken}.")
