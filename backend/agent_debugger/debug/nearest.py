"""Finds the passing run that a run is best compared with."""

from dataclasses import replace

from rapidfuzz.distance import Indel

from agent_debugger.model.diff import NearestPassing
from agent_debugger.model.json_values import as_text
from agent_debugger.model.runs import Run, RunFilter
from agent_debugger.model.words import words
from agent_debugger.store.protocols import Runs

# Metadata that names the task, the most specific first.
TASK_KEYS = ("task_id", "task_key", "task", "instance_id", "problem_id", "case_id", "test_id", "example_id", "scenario")
_CANDIDATES = 1000


def nearest_passing(runs: Runs, run: Run) -> NearestPassing:
    """Of the same agent: one of the same task, else the one whose request is most alike."""
    same_agent = RunFilter(agent=run.agent, status="completed", forks=False, all=not run.has_agent)
    key = next((key for key in TASK_KEYS if run.metadata.get(key) is not None), None)
    same_task = _passing(runs, replace(same_agent, metadata={key: as_text(run.metadata[key])}), run) if key else []
    candidates = same_task or _passing(runs, same_agent, run)
    assumed = sum(each.outcome is None for each in candidates)
    if not candidates:
        return NearestPassing(run=None, candidates=0, assumed_successes=0)
    best = max(candidates, key=lambda other: _nearness(run, other))
    return NearestPassing(
        run=best,
        matched_by="task" if same_task else "request",
        task_key=key if same_task else None,
        request_similarity=_similarity(run, best),
        candidates=len(candidates),
        assumed_successes=assumed,
    )


def _passing(runs: Runs, where: RunFilter, run: Run) -> list[Run]:
    """Among the latest, and the latest before the run, which may be an old one."""
    before = replace(where, until=run.started_at or run.received_at)
    found = {each.id: each for when in (where, before) for each in runs.page(when, _CANDIDATES).runs}
    return [
        each for each in found.values() if each.id != run.id and each.agent == run.agent and each.outcome != "failure"
    ]


def _nearness(run: Run, other: Run) -> tuple[float, bool, bool, bool, float]:
    """Among equally alike requests: a run with no errors, one known to have passed, the same service, then time."""
    apart = (run.started_at or run.received_at) - (other.started_at or other.received_at)
    is_clean, is_known = other.error_count == 0, other.outcome == "success"
    return _similarity(run, other) or 0, is_clean, is_known, other.service == run.service, -abs(apart.total_seconds())


def _similarity(run: Run, other: Run) -> float | None:
    if not (run.request and other.request):
        return None
    return Indel.normalized_similarity(words(run.request), words(other.request))
