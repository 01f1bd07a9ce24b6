"""What an export cannot show."""

from collections import Counter

from agent_debugger.debug.export.selection import Selection
from agent_debugger.model.steps import Notice
from agent_debugger.store.protocols import Runs

_SCOPES = {
    "run": "This is one run. It shows what happened that time, and is no measure of the agent.",
    "session": "This is one session. It shows what happened that time, and is no measure of the agent.",
    "pair": "These are two runs. They may differ by chance, and are no measure of the agent or of a change to it.",
    "runs": "These runs were picked for this export, and are no measure of the agent.",
}
_GAPS = {
    "unfinished": "had not ended at the time of the export, so later steps are missing.",
    "content_not_captured": "did not capture content, so some prompts and answers are missing.",
    "messages_cut": "arrived with messages cut short.",
    "attributes_dropped": "arrived with attributes dropped.",
    "steps_missing": "lost steps that were refused, damaged or never sent.",
    "other_runs": "may have causes and context in other runs of the same session, which are not here.",
}
_LOST_STEPS = frozenset(
    [
        "spans_refused",
        "step_too_large",
        "too_many_steps",
        "step_not_valid",
        "record_damaged",
        "missing_parent",
        "span_missing",
    ]
)


def caveats_of(runs: Runs, selection: Selection) -> list[Notice]:
    if selection.caveats is not None:
        return selection.caveats
    held = {run.id for run in selection.runs}
    sessions = runs.in_sessions(list({run.session_id for run in selection.runs if run.session_id}))
    partly_held = {session_id for session_id, run_ids in sessions.items() if not held.issuperset(run_ids)}
    counts: Counter[str] = Counter()
    for run in selection.runs:
        codes = {"steps_missing" if each.code in _LOST_STEPS else each.code for each in run.warnings}
        if run.status in ("running", "incomplete"):
            codes.add("unfinished")
        if run.session_id in partly_held:
            codes.add("other_runs")
        counts.update(codes)

    def subject(count: int) -> str:
        return "The run" if len(selection.runs) == 1 else f"{count:,} of the {len(selection.runs):,} runs"

    gaps = [Notice(code, f"{subject(counts[code])} {gap}") for code, gap in _GAPS.items() if counts[code]]
    return [Notice("not_a_measure", _SCOPES[selection.kind]), *gaps]
