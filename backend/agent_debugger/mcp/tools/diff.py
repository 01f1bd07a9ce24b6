"""Where two runs part."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from pydantic import Field

from agent_debugger.mcp.api import Api, Json
from agent_debugger.mcp.contrast import contrasted
from agent_debugger.mcp.parameters import Paged, RunReference, Words
from agent_debugger.mcp.quoting import block, gist, named
from agent_debugger.mcp.wording import joined, run_title, step_line, step_name, warning_lines
from agent_debugger.model.errors import NotFound

_MOST_CAUSES, _MOST_ECHOES, _MOST_STRETCHES = 5, 3, 15
_ALIKE_ENOUGH = 0.8
_VALUE_BYTES = 160


class DiffRuns(Paged):
    """Compare two runs: where they first diverge, how their set-up differs, then causes, then their echoes."""

    tool_name = "diff_runs"

    a: RunReference
    b: Words = Field(None, description="Left out, the nearest run of the same agent that passed.")
    full: bool = Field(False, description="Every differing step in order, with its values uncut.")

    def answer(self, api: Api) -> str:
        a = api.find_run(self.a)
        b, choice = (api.find_run(self.b), []) if self.b else _nearest_passing(api, a)
        diff = api.get("/api/diff", a=a["id"], b=b["id"])
        title = f"A: {run_title(diff['a'])}\nB: {run_title(diff['b'])}"
        return self.page_of(title, [*choice, *_lines(diff, self.full)], a=a["id"], b=b["id"])


def _nearest_passing(api: Api, run: Json) -> tuple[Json, list[str]]:
    nearest = api.get(f"/api/runs/{run['id']}/nearest-passing")
    if not (found := nearest["run"]):
        raise NotFound("No other run of this agent passed. Give b: any run to compare with, from list_runs.")
    if nearest["matched_by"] == "task":
        why = f"with the same {named(nearest['task_key'])}"
    else:
        likeness = nearest["request_similarity"] or 0
        doubt = "" if likeness >= _ALIKE_ENOUGH else ", so it may be another task, and the differences say little"
        why = f"with the most similar request ({likeness:.0%} alike{doubt})"
    assumed = "" if found["outcome"] else " It has no outcome, and is taken as passed because it completed."
    return found, [f"B is the passing run {why}.{assumed}"]


def _lines(diff: Json, full: bool) -> Iterator[str]:
    yield from warning_lines(diff["warnings"])
    yield from _divergences(diff)
    for heading, key in (("Set-up", "setup_changes"), ("Ending", "run_changes")):
        if diff[key]:
            yield f"\n{heading}{' (full=true gives it uncut)' if diff['identical'] and not full else ''}:"
            yield from _whole(diff[key]) if full else _changes(diff[key], most=4)
    if not diff["identical"]:
        yield from _every_row(diff["rows"]) if full else _main_rows(diff["rows"])


def _divergences(diff: Json) -> Iterator[str]:
    if diff["identical"]:
        yield "The steps are the same."
        return
    indexes = {step["id"]: step["index"] for row in diff["rows"] for step in (row["a"], row["b"]) if step}
    for label, key in (
        ("First divergence", "first_divergence"),
        ("First differing tool call", "first_action_divergence"),
    ):
        if found := diff[key]:
            places = _places(indexes.get(found["a_step_id"]), indexes.get(found["b_step_id"]))
            yield f"{label}, at {places}: {gist(found['summary'], 500)}"
    if not diff["first_action_divergence"]:
        yield "Retries aside, both made the same tool calls."


def _places(a: int | None, b: int | None) -> str:
    return " ".join(f"{side}#{index}" for side, index in (("A", a), ("B", b)) if index is not None)


def _row(row: Json) -> str:
    a, b = row["a"], row["b"]
    tolerated = f" ({row['tolerated']})" if row["tolerated"] else ""
    if a and b:
        return f"{_places(a['index'], b['index'])} {step_name(a['type'], a['name'])}{tolerated}"
    return f"only {'A' if a else 'B'}{step_line(a or b, 100)}{tolerated}"


def _main_rows(rows: list[Json]) -> Iterator[str]:
    causes, echoes = ([row for row in rows if row["role"] == role] for role in ("cause", "echo"))
    yield from _heading("Causes, which nothing earlier seems to explain", len(causes), _MOST_CAUSES)
    for row in causes[:_MOST_CAUSES]:
        yield _row(row)
        yield from _changes(sorted(row["changes"], key=lambda change: change["echo"]), most=2)
    yield from _heading("Echoes, which seem to follow from earlier differences", len(echoes), _MOST_ECHOES)
    for row in echoes[:_MOST_ECHOES]:
        yield _row(row)
        yield from _changes(_outputs_first(row["changes"]), most=1)
    stretches = [_stretch(kind, list(group)) for kind, group in groupby(rows, _kind)]
    yield from _heading("Stretches of steps, in order", len(stretches), _MOST_STRETCHES)
    yield from stretches[:_MOST_STRETCHES]
    counts = Counter(row["op"] for row in rows)
    words = {"same": "equal", "changed": "changed", "removed": "only in A", "added": "only in B"}
    sums = joined(*(f"{counts[op]:,} {word}" for op, word in words.items() if counts[op]))
    yield f"\nSteps: {sums}. full=true gives every difference uncut."


def _heading(what: str, count: int, most: int) -> Iterator[str]:
    if count:
        yield f"\n{what}{f' (the first {most} of {count:,})' if count > most else ''}:"


def _every_row(rows: list[Json]) -> Iterator[str]:
    yield "\nSteps, in order:"
    for kind, group in groupby(rows, _kind):
        if kind == "equal":
            yield _stretch(kind, list(group))
            continue
        for row in group:
            yield f"{_row(row)}: {kind}"
            yield from _whole(row["changes"])


def _kind(row: Json) -> str:
    return "equal" if row["op"] == "same" else row["role"] or "differs"


def _outputs_first(changes: list[Json]) -> list[Json]:
    """An echo's input only repeats what was shown before."""
    return sorted(changes, key=lambda change: not change["path"].startswith(("error", "output")))


def _stretch(kind: str, rows: list[Json]) -> str:
    ranges = []
    for side in "ab":
        if indexes := [row[side]["index"] for row in rows if row[side]]:
            ranges.append(f"{side.upper()}#{min(indexes)}" + (f"-{max(indexes)}" if len(indexes) > 1 else ""))
    return f"{' '.join(ranges)} {kind}" + (f" ×{len(rows):,}" if len(rows) > 1 else "")


def _changes(changes: list[Json], most: int) -> Iterator[str]:
    for change in changes[:most]:
        a, b = contrasted(change["a"], change["b"], _VALUE_BYTES)
        yield f"  {gist(change['path'], 80)}: A {a}, B {b}"
    if len(changes) > most:
        yield f"  and {len(changes) - most} more"


def _whole(changes: list[Json]) -> Iterator[str]:
    for change in changes:
        yield from block({"path": change["path"], "A": change["a"], "B": change["b"]})
