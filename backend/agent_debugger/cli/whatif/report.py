"""How a fork stands: beside its parent, or as a blame's ranking."""

from collections.abc import Sequence

from agent_debugger.cli.api import Api, Json, path
from agent_debugger.cli.figures import counted, dollars, duration, excerpt, number, points
from agent_debugger.cli.output import Output
from agent_debugger.cli.references import short
from agent_debugger.cli.session import Flags, command
from agent_debugger.cli.whatif.wording import in_flags
from agent_debugger.model.json_values import as_text

STATUSES = {
    "running": "is running",
    "done": "is done",
    "needs_tool_result": "waits for a tool result",
    "failed": "failed",
    "cancelled": "was cancelled",
}

_LISTED_CALLS = 10


def report(api: Api, out: Output, flags: Flags, fork: Json, already_told: Sequence[Json] | None = None) -> None:
    """Without `already_told`, the fork is not one that this command followed."""
    comparison = api.get(path("/api/forks/{}/comparison", fork["id"]))
    sample, divergence = _first_divergence(api, fork, comparison)
    for warning in fork["warnings"]:
        if warning not in (already_told or ()):
            out.warn(in_flags(warning["message"]))
    if out.as_json:
        url = f"{api.url}/forks/{fork['id']}"
        out.result(fork | {"comparison": comparison, "first_divergence": divergence, "url": url})
        return
    progress = fork["progress"]
    samples = f"{progress['finished']:,} of {counted(progress['samples'], 'sample')} over"
    kind = "Blame" if fork["blame"] else "Fork"
    out.paragraph(f"{kind} {fork['id']} {STATUSES[fork['status']]}: {samples}, {spending(progress)}.")
    if already_told is None and fork["status"] == "failed":
        out.paragraph(in_flags(fork["reason"]))
    if already_told is None and fork["check_summary"]:
        out.paragraph(f"Check: a sample passes if it {fork['check_summary']}.")
    if fork["blame"]:
        _ranking(out, fork)
    elif sample and progress["model_calls"] and fork["ended_at"]:
        _comparison(out, fork, comparison)
        _outcome(out, fork, sample, divergence)
    _pending(out, flags, fork)
    out.say("", f"Open it: {api.link('/forks/' + fork['id'])}")


def spending(progress: Json) -> str:
    calls = counted(progress["model_calls"], "model call")
    if progress["spent_usd"] is None:
        return calls
    return f"{calls}, {'about ' if progress['spent_is_estimated'] else ''}{dollars(progress['spent_usd'])}"


def call_text(call: Json) -> str:
    return f"{call['name']}({excerpt(as_text(call['arguments']), 2000)})"


def _first_divergence(api: Api, fork: Json, comparison: Json) -> tuple[Json | None, Json | None]:
    """The first edited sample, and where it left its parent's path."""
    if fork["blame"] or not (runs := comparison["arms"][0]["runs"]):
        return None, None
    sample = min(runs, key=lambda run: fork["run_ids"].index(run["id"]) if run["id"] in fork["run_ids"] else len(runs))
    diff = api.get("/api/diff", a=fork["run_id"], b=sample["id"])
    return sample, diff["first_action_divergence"] or diff["first_divergence"]


def _comparison(out: Output, fork: Json, comparison: Json) -> None:
    parent = comparison["parent"]
    checked = {True: "passed", False: "failed", None: parent["outcome"] or parent["status"]}[fork["recording_passed"]]
    rows = [(f"parent {short(parent['id'])}", checked, *_figures(parent))]
    rows += [(arm["label"], _arm_outcome(arm), *_figures(arm)) for arm in comparison["arms"] if arm["runs"]]
    out.say("")
    out.table(("Run", "Outcome", "Cost", "Time", "Tokens", "Model calls", "Tool calls"), rows, wraps="Run")
    if len(fork["samples"]) > 1:
        out.paragraph("Figures are means over whole runs, with the steps before the fork.")


def _figures(run: Json) -> tuple[str, ...]:
    counts = (number(run[name]) for name in ("total_tokens", "llm_calls", "tool_calls"))
    return dollars(run["cost_usd"]), duration(run["duration_ms"]), *counts


def _arm_outcome(arm: Json) -> str:
    if judged := arm["successes"] + arm["failures"]:
        return f"{arm['successes']} of {judged} passed"
    statuses = {run["status"] for run in arm["runs"]}
    return "/".join(sorted(statuses))


def _outcome(out: Output, fork: Json, sample: Json, divergence: Json | None) -> None:
    which = "The first sample" if len(fork["run_ids"]) > 1 else "The sample"
    out.say("", f"{which} (B) is run {short(sample['id'])}, beside the parent (A).")
    out.paragraph(f"First divergence: {divergence['summary'] if divergence else 'none; it did as the parent did.'}")
    if sample["output"]:
        out.paragraph(f"Answer: {excerpt(sample['output'], 500)}")
    if fork["effect"]:
        out.say("")
        out.paragraph(fork["effect"]["summary"])


def _ranking(out: Output, fork: Json) -> None:
    blame = fork["blame"]
    arms = [fork["arms"][position] for position in blame["ranking"]]
    if not (arms and fork["progress"]["model_calls"]):
        return
    rows = [(str(rank), arm["label"], *_effect(arm["effect"])) for rank, arm in enumerate(arms, 1)]
    effect = arms[0]["effect"]
    rows.append(("", "control", _passed(effect["control"]), "", "", ""))
    out.say("")
    out.table(("#", "Difference", "Passed", "Effect", "Interval", "Verdict"), rows, wraps="Difference")
    allowing = f", which allows for the {len(arms)} tried" if len(arms) > 1 else ""
    out.paragraph(
        f"Effects are in points of the pass rate. Intervals are at {100 * effect['confidence']:.4g}%{allowing}."
    )
    out.say("")
    out.paragraph(blame["summary"])
    if blame["cause"] is not None:
        for side in ("failing", "passing"):
            text = excerpt(fork["arms"][blame["cause"]][side] or "(not there)", 300)
            out.paragraph(text, f"  In the {side} run: ")


def _effect(effect: Json) -> tuple[str, str, str, str]:
    low, high = map(points, effect["interval"])
    return _passed(effect["edited"]), points(effect["difference"]), f"{low} to {high}", effect["verdict"]


def _passed(tally: Json) -> str:
    return f"{tally['passed']}/{tally['judged']}"


def _pending(out: Output, flags: Flags, fork: Json) -> None:
    for call in fork["pending"][:_LISTED_CALLS]:
        answering = command(f"forks answer {fork['id']} --call {call['id']} --result TEXT", flags)
        out.say("", f"Pending: {call_text(call)}", f"  {in_flags(call['reason'])}", f"  {answering}")
    if (more := len(fork["pending"]) - _LISTED_CALLS) > 0:
        out.say("", f"{counted(more, 'more call')} pending; --json has them all.")
