"""Aligns two runs, and finds where the second left the path of the first."""

from collections.abc import Iterator
from typing import Any

from rapidfuzz.distance import Indel

from agent_debugger.debug.alignment import Pair, best_pairs, common_runs, is_small, unpaired
from agent_debugger.debug.diff import sentences
from agent_debugger.debug.diff.actions import first_action_divergence
from agent_debugger.debug.diff.arrangement import arranged, restore_order
from agent_debugger.debug.diff.causes import Difference, differences, mark_echoes
from agent_debugger.debug.diff.comparable import Comparable
from agent_debugger.debug.diff.rows import compared, recorded_changes
from agent_debugger.debug.diff.sides import Sides
from agent_debugger.model.diff import Change, Diff, Divergence
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import Notice

_COMPARED_BYTES = 512
_NO_CONTENT = Notice("content_missing", "The content of some steps was not recorded, so it could not be compared.")


def diff_runs(sides: Sides, a_id: str, b_id: str) -> Diff:
    run_a, run_b = sides.recordings.run(a_id), sides.recordings.run(b_id)
    side_a, side_b = sides.kept.of(run_a), sides.kept.of(run_b)
    a, b = arranged(side_a.steps, side_a.rows, side_b.steps), arranged(side_b.steps, side_b.rows, side_a.steps)
    rows = restore_order([compared(None if i is None else a[i], None if j is None else b[j]) for i, j in _align(a, b)])
    found = differences(rows)
    mark_echoes(found)
    return Diff(
        a=run_a,
        b=run_b,
        identical=not found,
        rows=[row.shown() for row in rows],
        first_divergence=_described(found[0]) if found else None,
        first_action_divergence=first_action_divergence(a, b),
        run_changes=recorded_changes(_ending(run_a), _ending(run_b)),
        setup_changes=recorded_changes(side_a.setup.recorded(), side_b.setup.recorded()),
        warnings=[_NO_CONTENT] if any(row.is_partly_unknown for row in rows) else [],
    )


def _ending(run: Run) -> dict[str, Any]:
    return {"status": run.status, "outcome": run.outcome, "error": run.error, "output": run.output}


def _align(a: list[Comparable], b: list[Comparable]) -> Iterator[Pair]:
    """Equal steps first. Between them, steps of one role are paired by how alike they are."""
    for left, right, equal in common_runs([each.identity for each in a], [each.identity for each in b]):
        if equal:
            yield from zip(left, right, strict=True)
        elif is_small(left, right):
            yield from best_pairs(left, right, lambda i, j: _likeness(a[i], b[j]))
        else:
            yield from _align_by_role(a, b, left, right)


def _align_by_role(a: list[Comparable], b: list[Comparable], left: range, right: range) -> Iterator[Pair]:
    for mine, theirs, equal in common_runs([a[i].role for i in left], [b[j].role for j in right]):
        in_a, in_b = left[mine.start : mine.stop], right[theirs.start : theirs.stop]
        yield from zip(in_a, in_b, strict=True) if equal else unpaired(in_a, in_b)


def _likeness(a: Comparable, b: Comparable) -> float:
    if a.role != b.role:
        return 0
    sides = zip(a.encoded, b.encoded, strict=True)
    similarity = sum(Indel.normalized_similarity(x[:_COMPARED_BYTES], y[:_COMPARED_BYTES]) for x, y in sides)
    return 1 + similarity + (a.step.status == b.step.status)


def _described(difference: Difference) -> Divergence:
    row = difference.row
    if row.a and row.b:
        summary = sentences.changed(row.b.step, difference.changes)
        return Divergence(row.a.step.id, row.b.step.id, summary, row.at_start + row.at_end)
    only = row.either
    content = {"type": only.step.type, "name": only.step.name} | only.given | only.result
    summary = sentences.only_in("B" if row.b else "A", only.step, only.was_retried)
    if row.b:
        return Divergence(None, only.step.id, summary, [Change("step", None, content)])
    return Divergence(only.step.id, None, summary, [Change("step", content, None)])
