"""`agent-debugger diff`."""

from itertools import groupby

from agent_debugger.cli.api import Api, Json, path, with_query
from agent_debugger.cli.figures import counted
from agent_debugger.cli.layout import UNKNOWN
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Tone, Toned
from agent_debugger.cli.reading.labels import (
    about,
    answer_in_json,
    gist_of,
    one_line,
    standing_of,
    tell_link,
    tell_warnings,
    totals,
)
from agent_debugger.cli.reading.text_changes import from_difference
from agent_debugger.cli.references import find_run, short, shortened
from agent_debugger.cli.session import Flags, session
from agent_debugger.model.errors import NotFound
from agent_debugger.model.json_values import as_text

_CHANGES = 5
_OPS: dict[str, tuple[str, Tone]] = {
    "same": ("same", "dim"),
    "changed": ("changed", "yellow"),
    "added": ("only B", "green"),
    "removed": ("only A", "red"),
}


def run_diff(flags: Flags) -> None:
    with session(flags) as (api, out):
        first = find_run(api, flags["a"])
        nearest = None if flags["b"] is not None else _nearest(api, first)
        a, b = (nearest["run"], first) if nearest else (first, find_run(api, flags["b"]))
        diff = api.get("/api/diff", a=a["id"], b=b["id"])
        page = with_query("/diff", {"a": a["id"], "b": b["id"]})
        if out.as_json:
            answer_in_json(api, out, diff | {"nearest": nearest}, page)
            return
        _show_sides(out, a, b, nearest)
        tell_warnings(out, diff)
        _show_findings(out, diff, flags["full"])
        if flags["full"] or not diff["identical"]:
            _show_rows(out, diff["rows"], flags["full"])
        tell_link(api, out, page)


def _nearest(api: Api, run: Json) -> Json:
    nearest = api.get(path("/api/runs/{}/nearest-passing", run["id"]))
    if nearest["run"] is None:
        raise NotFound(f"No other run of this agent passed. Name both runs: diff OTHER {short(run['id'])}.")
    return nearest


def _show_sides(out: Output, a: Json, b: Json, nearest: Json | None) -> None:
    ids = shortened((a["id"], b["id"]), whole=out.width is None)
    for side, run in (("A", a), ("B", b)):
        out.line(Toned(f"{side}  {ids[run['id']]}  {standing_of(run)}  {about(run)}", "bold"))
        out.paragraph(totals(run), "   ")
    if nearest:
        how = f"has the same {nearest['task_key']}" if nearest["matched_by"] == "task" else "is nearest by its request"
        assumed = " It completed with no outcome, which was taken as a success." if a["outcome"] is None else ""
        out.paragraph(f"A {how}, and was chosen from {counted(nearest['candidates'], 'passing run')}.{assumed}")


def _show_findings(out: Output, diff: Json, full: bool) -> None:
    first, action = diff["first_divergence"], diff["first_action_divergence"]
    if diff["identical"]:
        out.heading("The steps are the same.")
    findings = {"First divergence": first, "First difference in what was done": None if action == first else action}
    for title, divergence in findings.items():
        if divergence:
            out.heading(title)
            out.paragraph(divergence["summary"], "  ")
            _show_changes(out, divergence["changes"], full)
    for title, changes in (("Set-up", diff["setup_changes"]), ("Ending", diff["run_changes"])):
        if changes:
            out.heading(title)
            _show_changes(out, changes, full)


def _show_changes(out: Output, changes: list[Json], full: bool) -> None:
    whole = full or out.width is None
    shown = changes if whole else changes[:_CHANGES]
    for change in shown:
        out.line(f"  {change['path']}{' (follows from an earlier difference)' if change['echo'] else ''}")
        a, b = ("(nothing)" if change[side] is None else as_text(change[side]) for side in "ab")
        if whole:
            out.block(Toned(a, "red"), "    A  ")
            out.block(Toned(b, "green"), "    B  ")
        else:
            a, b = from_difference(one_line(a), one_line(b))
            out.line(Toned(f"    A  {a}", "red"))
            out.line(Toned(f"    B  {b}", "green"))
    if more := len(changes) - len(shown):
        out.say(f"  and {counted(more, 'more change')}, which --full shows")


def _show_rows(out: Output, rows: list[Json], full: bool) -> None:
    lines: list[tuple[object, ...]] = []
    for is_same, group in groupby(rows, key=lambda row: row["op"] == "same"):
        stretch = list(group)
        if is_same and len(stretch) > 1 and not full:
            lines.append(("", "", Toned("same", "dim"), "", "", Toned(counted(len(stretch), "step"), "dim")))
        else:
            lines += map(_row, stretch)
    out.say("")
    out.table(("A", "B", "Change", "Role", "Step", "What"), lines, cuts="What")
    if any(row["role"] for row in rows):
        out.paragraph("Roles are heuristics: a cause brings a new difference, and an echo follows from one.")
    for row in rows if full else ():
        if row["changes"]:
            out.heading(f"{(row['b'] or row['a'])['name']}: step {_index(row['a'])} of A, {_index(row['b'])} of B")
            _show_changes(out, row["changes"], full)


def _row(row: Json) -> tuple[object, ...]:
    step = row["b"] or row["a"]
    what = ", ".join(change["path"] for change in row["changes"]) if row["op"] == "changed" else gist_of(step)
    role = row["tolerated"] or row["role"] or ""
    return _index(row["a"]), _index(row["b"]), Toned(*_OPS[row["op"]]), role, step["name"], what


def _index(step: Json | None) -> str:
    return str(step["index"]) if step else UNKNOWN
