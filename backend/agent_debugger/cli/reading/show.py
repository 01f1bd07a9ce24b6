"""`agent-debugger show`."""

from agent_debugger.cli.api import Api, Json, path
from agent_debugger.cli.figures import counted, dollars, duration, excerpt, local_time, number
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.reading.context import context_of, show_context
from agent_debugger.cli.reading.labels import (
    answer_in_json,
    gist_of,
    one_line,
    own_name,
    run_page,
    standing_of,
    tell_link,
    tell_warnings,
    totals,
)
from agent_debugger.cli.reading.step import full_step, show_step
from agent_debugger.cli.reading.suspects import show_suspects
from agent_debugger.cli.reading.tree import steps_of, unfolded, with_depths
from agent_debugger.cli.references import find_run_or_step, short
from agent_debugger.cli.session import Flags, command, session
from agent_debugger.model.errors import Invalid
from agent_debugger.model.json_values import as_text

_SUSPECTS = 5
_DEEPEST_INDENT = 8
_LONGEST_FACT = 400
_LABELS = ("session_id", "user_id", "version", "prompt_version", "service", "environment", "forked_from")


def run_show(flags: Flags) -> None:
    with session(flags) as (api, out):
        run, step = find_run_or_step(api, flags["target"])
        if flags["context"]:
            step = step or _last_call(api, run)
        if step is None:
            _show_run(api, out, flags, run)
            return
        answer = context_of(api, step) if flags["context"] else full_step(api, step)
        page = run_page(run["id"], step["id"])
        if out.as_json:
            answer_in_json(api, out, answer, page)
            return
        if flags["context"]:
            show_context(out, step, answer, flags["full"])
        else:
            show_step(out, answer)
        tell_link(api, out, page)


def _last_call(api: Api, run: Json) -> Json:
    if calls := [step for step in steps_of(api, run) if step["type"] == "llm_call"]:
        return calls[-1]
    raise Invalid(f"Run {short(run['id'])} has no model call, so it has no context.")


def _show_run(api: Api, out: Output, flags: Flags, run: Json) -> None:
    steps = steps_of(api, run)
    suspects = api.first(path("/api/runs/{}/suspects", run["id"]), "suspects", 0 if out.as_json else _SUSPECTS, {})
    if out.as_json:
        answer_in_json(api, out, {"run": run, "suspects": suspects, "steps": steps}, run_page(run["id"]))
        return
    out.say(Toned(f"Run {run['id']}", "bold"))
    out.facts(_facts(run, whole=out.width is None))
    tell_warnings(out, run)
    if suspects["suspects"]:
        out.heading("Suspects (heuristics)")
        show_suspects(out, suspects["suspects"])
    if suspects["next_cursor"]:
        out.say(f"More: {command('suspects ' + short(run['id']), flags)}")
    if steps:
        _show_tree(out, steps, flags["plumbing"])
        first = (suspects["suspects"] or [{"step_index": unfolded(steps, False)[0]["index"]}])[0]["step_index"]
        out.say("One in full: " + command(f"show {short(run['id'])}:{first}", flags))
    tell_link(api, out, run_page(run["id"]))


def _facts(run: Json, whole: bool) -> list[tuple[str, str | None]]:
    def text(value: str | None) -> str:
        return one_line(value) if whole else excerpt(value or "", _LONGEST_FACT)

    result = standing_of(run)
    told = f"outcome {run['outcome']}" if run["outcome"] else "no outcome"
    labels = {name: run[name] for name in _LABELS if run[name]} | run["metadata"]
    return [
        ("Agent", run["agent"] or "unknown"),
        ("Name", text(own_name(run))),
        ("Result", Toned(f"{result} (status {run['status']}, {told})", result.tone)),
        ("Error", Toned(text(run["error"]), "red")),
        ("Started", local_time(run["started_at"], "%Y-%m-%d %H:%M:%S %Z") if run["started_at"] else "unknown"),
        ("Took", totals(run)),
        ("Models", ", ".join(run["models"])),
        ("Tags", ", ".join(run["tags"])),
        ("Labels", text("  ".join(f"{name}={as_text(value)}" for name, value in labels.items()))),
        ("Request", text(run["request"])),
        ("Output", text(run["output"])),
        *map(_flag, run["flags"]),
    ]


def _flag(flag: Json) -> tuple[str, str]:
    if flag["kind"] == "breach":
        return "Breach", Toned(f"{flag['rule']}: {flag['message']}", "red")
    return "Unusual", Toned(f"{flag['message']} (A heuristic.)", "yellow")


def _show_tree(out: Output, steps: list[Json], with_plumbing: bool) -> None:
    shown = unfolded(steps, with_plumbing)
    rows = [_row(step, depth) for step, depth in with_depths(steps, shown)]
    out.say("")
    out.table(("#", "Step", "Time", "Tokens", "Cost", "Gist"), rows, cuts="Gist", optional=("Cost", "Tokens", "Time"))
    out.say("")
    if folded := len(steps) - len(shown):
        out.paragraph(f"Folded: {counted(folded, 'step')} of plumbing, which --plumbing shows.")
    if any(step["inferred"] for step in shown):
        out.paragraph("A step with ~ has no span of its own, and is known from messages.")


def _row(step: Json, depth: int) -> tuple[object, ...]:
    gist = gist_of(step)
    name = "  " * min(depth, _DEEPEST_INDENT) + step["name"] + (" ~" if step["inferred"] else "")
    figures = duration(step["duration_ms"]), number(step["total_tokens"]), dollars(step["cost_usd"])
    return step["index"], Toned(name, "dim" if step["plumbing"] else gist.tone), *figures, gist
