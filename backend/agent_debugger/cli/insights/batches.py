"""`agent-debugger batches`."""

from agent_debugger.cli.api import Json, with_query
from agent_debugger.cli.figures import counted
from agent_debugger.cli.filters import filters_of, grouping_of
from agent_debugger.cli.insights.comparison import show_sides
from agent_debugger.cli.layout import UNKNOWN
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Tone, Toned
from agent_debugger.cli.reading.labels import answer_in_json, one_line, tell_if_more, tell_link
from agent_debugger.cli.references import shortened
from agent_debugger.cli.session import Flags, command, session

_TONES: dict[str, Tone] = {"regressed": "red", "fixed": "green", "flaky": "yellow"}
_OTHERS = {"failing": "Fail in both", "passing": "Pass in both", "undecided": "Not over"}
_OTHERS |= {"only_a": "Only in A", "only_b": "Only in B"}


def run_batches(flags: Flags) -> None:
    with session(flags) as (api, out):
        query = filters_of(api, flags) | grouping_of(flags)
        query |= {name: flags[name] for name in ("a", "b", "task_key", "change")}
        found = api.first("/api/batches", "tasks", flags["limit"], query)
        page = with_query("/batches", query | {side: found[side]["key"] for side in "ab"})
        if out.as_json:
            answer_in_json(api, out, found, page)
            return
        show_sides(out, found)
        out.say("")
        out.paragraph(found["summary"])
        counts = found["counts"]
        if others := [f"{words}: {counts[change]:,}." for change, words in _OTHERS.items() if counts[change]]:
            out.paragraph(" ".join(others))
        if left_out := found["runs_without_task"]:
            out.paragraph(f"Left out: {counted(left_out, 'run')} with no {found['task_key']}.")
        if found["tasks"]:
            _show_tasks(out, found["tasks"], flags)
        tell_if_more(out, found)
        tell_link(api, out, page)


def _show_tasks(out: Output, tasks: list[Json], flags: Flags) -> None:
    ids = shortened((run_id for task in tasks for run_id in task["diff"] or ()), whole=out.width is None)
    pairs = [" ".join(ids[run_id] for run_id in task["diff"] or ()) for task in tasks]
    rows = [
        (
            task["key"],
            Toned(task["change"].replace("_a", " A").replace("_b", " B"), _TONES.get(task["change"])),
            _passed(task["a"]),
            _passed(task["b"]),
            pair,
            one_line(task["b"]["request"] or task["a"]["request"]),
        )
        for task, pair in zip(tasks, pairs, strict=True)
    ]
    out.say("")
    out.table(("Task", "Change", "A passed", "B passed", "Runs to diff", "Request"), rows, cuts="Request")
    if pairs[0]:
        out.say("", f"The first one's diff: {command('diff ' + pairs[0], flags)}")


def _passed(trials: Json) -> str:
    return f"{trials['passed']}/{trials['passed'] + trials['failed']}" if trials["runs"] else UNKNOWN
