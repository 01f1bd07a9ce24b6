"""`agent-debugger stats --compare`."""

from agent_debugger.cli.api import Json, with_query
from agent_debugger.cli.figures import counted
from agent_debugger.cli.filters import filters_of, grouping_of
from agent_debugger.cli.insights.measures import amount, difference, interval
from agent_debugger.cli.insights.stats import success_text
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.reading.labels import answer_in_json, tell_assumed, tell_link, tell_warnings
from agent_debugger.cli.reading.text_changes import show_line_changes
from agent_debugger.cli.session import Flags, session

_NAMES = {
    "success_rate": "Success",
    "cost_per_run": "Cost/run",
    "tokens_per_run": "Tokens/run",
    "steps_per_run": "Steps/run",
    "duration_ms": "Time/run",
    "confidence": "Confidence",
}


def run_comparison(flags: Flags) -> None:
    with session(flags) as (api, out):
        query = filters_of(api, flags) | grouping_of(flags)
        found = api.get("/api/stats/compare", **query, a=flags["a"], b=flags["b"])
        page = with_query("/stats/compare", query | {side: found[side]["key"] for side in "ab"})
        if out.as_json:
            answer_in_json(api, out, found, page)
            return
        show_sides(out, found)
        out.say("")
        headings = ("Figure", "A", "B", "B - A", "95% interval", "Verdict")
        out.table(headings, map(_row, found["differences"]), wraps="Figure", optional=("B - A",))
        out.paragraph("Rates differ in points. The intervals make no allowance for the number of figures.")
        tell_warnings(out, found)
        _show_prompts(out, found["a_prompt"], found["b_prompt"])
        tell_link(api, out, page)


def show_sides(out: Output, found: Json) -> None:
    for side in "ab":
        group = found[side]
        words = f"{found['group_by']} {group['key']}: {counted(group['runs'], 'run')}, {success_text(group)}"
        out.paragraph(Toned(words, "bold"), f"{side.upper()}  ")
    tell_assumed(out, found["a"]["assumed_successes"] + found["b"]["assumed_successes"])


def _row(row: Json) -> tuple[object, ...]:
    figure = row["figure"]
    verdict = {"no evidence": "no evidence", "too small": "too few runs"}.get(row["verdict"])
    return (
        _NAMES.get(figure, figure),
        amount(figure, row["a"]),
        amount(figure, row["b"]),
        difference(figure, row["difference"]),
        interval(figure, row["interval"]),
        verdict or Toned(f"B is {row['verdict']}", "bold"),
    )


def _show_prompts(out: Output, a: Json | None, b: Json | None) -> None:
    if not (a and b):
        return
    if a["text"] == b["text"]:
        out.say("", "Their latest runs have the same system prompt.")
        return
    out.heading("The system prompts of their latest runs (- A, + B)")
    show_line_changes(out, a["text"], b["text"])
