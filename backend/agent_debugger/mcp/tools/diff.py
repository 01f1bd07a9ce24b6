"""Where two runs part."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from pydantic import Field

from agent_debugger.mcp.api import Api, Json
from agent_debugger.mcp.contrast import contrasted
from agent_debugger.mcp.parameters import Paged, RunReference, Words
from agent_debugger.mcp.quoting import block, gist, named
from agent_debugger.mcp.wording import STEP_TYPES, counted, joined, run_title, step_line, warning_lines
from agent_debugger.model.errors import NotFound

_MOST_CHANGES = 3
_VALUE_BYTES = 160


class DiffRuns(Paged):
    """Compare two runs: where they first diverge, how their set-up differs, then causes, then their echoes."""

    tool_name = "diff_runs"

    a: RunReference
    b: Words = Field(None, description="Left out, the nearest run of the same agent that passed.")
    full: bool = Field(False, description="Every change with its values uncut.")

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
        why = f"with the most similar request ({nearest['request_similarity'] or 0:.0%} alike)"
    assumed = "" if found["outcome"] else " It has no outcome, and is taken as passed because it completed."
    return found, [f"B is the passing run {why}.{assumed}"]


def _lines(diff: Json, full: bool) -> Iterator[str]:
    rows = diff["rows"]
    yield from warning_lines(diff["warnings"])
    yield from _divergences(diff)
    for heading, key in (("Set-up", "setup_changes"), ("Ending", "run_changes")):
        if diff[key]:
            yield f"\n{heading}:"
            yield from _changes(diff[key], full, most=5)
    if diff["identical"]:
        return
    if causes := [row for row in rows if row["role"] == "cause"]:
        yield f"\nCauses, which nothing earlier explains ({len(causes):,}, by a heuristic):"
    for row in causes:
        yield _row(row)
        yield from _changes(sorted(row["changes"], key=lambda change: change["echo"]), full, _MOST_CHANGES)
    counts = Counter(row["op"] for row in rows)
    sums = {"same": "equal", "changed": "changed", "removed": "only in A", "added": "only in B"}
    yield f"\nAll steps in order ({joined(*(f'{counts[op]:,} {word}' for op, word in sums.items() if counts[op]))}):"
    yield from _aligned(rows, full)


def _divergences(diff: Json) -> Iterator[str]:
    if diff["identical"]:
        yield "The steps are the same."
        return
    indexes = {step["id"]: step["index"] for row in diff["rows"] for step in (row["a"], row["b"]) if step}
    for label, key in (("First divergence", "first_divergence"), ("First other action", "first_action_divergence")):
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
        return f"{_places(a['index'], b['index'])} {STEP_TYPES[a['type']]} {named(a['name'])}{tolerated}"
    return f"only {'A' if a else 'B'}{step_line(a or b, 100)}{tolerated}"


def _aligned(rows: list[Json], full: bool) -> Iterator[str]:
    for role, stretch in groupby(rows, lambda row: "equal" if row["op"] == "same" else row["role"]):
        group = list(stretch)
        if role == "equal":
            yield f"{_span(group)} {counted(len(group), 'equal step')}"
        elif role == "cause":
            yield f"{_span(group)} {counted(len(group), 'cause')}, shown above"
        else:
            for row in group:
                yield f"{_row(row)}{', echo' if role else ''}"
                yield from _changes(_outputs_first(row["changes"]), full, most=1, size=_VALUE_BYTES // 2)


def _outputs_first(changes: list[Json]) -> list[Json]:
    """An echo's input only repeats what was shown before."""
    return sorted(changes, key=lambda change: not change["path"].startswith(("error", "output")))


def _span(rows: list[Json]) -> str:
    ranges = []
    for side in "ab":
        if indexes := [row[side]["index"] for row in rows if row[side]]:
            ranges.append(f"{side.upper()}#{min(indexes)}" + (f"-{max(indexes)}" if len(indexes) > 1 else ""))
    return " ".join(ranges)


def _changes(changes: list[Json], full: bool, most: int, size: int = _VALUE_BYTES) -> Iterator[str]:
    if full:
        for change in changes:
            yield from block({"path": change["path"], "A": change["a"], "B": change["b"]})
        return
    for change in changes[:most]:
        a, b = contrasted(change["a"], change["b"], size)
        yield f"  {gist(change['path'], 80)}: A {a}, B {b}"
    if len(changes) > most:
        yield f"  ({len(changes) - most} more: full=true)"
