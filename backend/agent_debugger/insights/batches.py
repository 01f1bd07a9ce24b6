"""Two batches of the same tasks: what regressed, what was fixed and what is flaky."""

from collections import Counter
from typing import get_args

from agent_debugger.debug.nearest import TASK_KEYS
from agent_debugger.insights.comparison import two_groups
from agent_debugger.insights.grouping import grouping, within
from agent_debugger.insights.significance import sign_test
from agent_debugger.model.batches import Batches, Change, Task, Trials
from agent_debugger.model.errors import Invalid, NotFound
from agent_debugger.model.runs import METADATA, RunFilter
from agent_debugger.store.analytics import Analytics

_ORDER: tuple[Change, ...] = get_args(Change)
_LISTED_KEYS = 200


def batches_of(
    analytics: Analytics,
    where: RunFilter,
    group_by: str,
    sides: tuple[str | None, str | None],
    task_key: str | None,
    change: Change | None,
    page: slice,
) -> Batches:
    a, b = two_groups(analytics, where, group_by, *sides)
    in_a, in_b = (within(where, grouping(group_by), group.key) for group in (a, b))
    key = task_key.removeprefix(METADATA) if task_key else _usual_key(analytics, in_b)
    before, after = analytics.trials(in_a, METADATA + key), analytics.trials(in_b, METADATA + key)
    without_task = sum(side.pop(None, Trials()).runs for side in (before, after))
    if not (before or after):
        raise NotFound(f"No run of these batches has the metadata {key[:80]!r}. Give another `task_key`.")
    tasks = [_task(name or "", before.get(name, Trials()), after.get(name, Trials())) for name in before | after]
    tasks.sort(key=lambda task: (_ORDER.index(task.change), _rise(task), len(task.key), task.key))
    counts = Counter(task.change for task in tasks)
    worse, better = sum(_rise(task) < 0 for task in tasks), sum(_rise(task) > 0 for task in tasks)
    p_value = sign_test(better, worse) if worse or better else None
    listed = [task for task in tasks if change in (None, task.change)]
    return Batches(
        group_by=group_by,
        task_key=key,
        a=a,
        b=b,
        counts={each: counts[each] for each in _ORDER},
        runs_without_task=without_task,
        worse=worse,
        better=better,
        p_value=p_value,
        summary=_summary(counts, worse, better, p_value),
        tasks=listed[page],
        next_cursor=str(page.stop) if page.stop < len(listed) else None,
    )


def _usual_key(analytics: Analytics, where: RunFilter) -> str:
    present = [each.name.removeprefix(METADATA) for each in analytics.dimensions(where, _LISTED_KEYS)]
    if key := next((key for key in TASK_KEYS if key in present), None):
        return key
    keys = ", ".join(each[:40] for each in present[:10]) or "none"
    raise Invalid(f"Say in `task_key` which metadata key names a run's task. These runs have: {keys}.")


def _task(key: str, a: Trials, b: Trials) -> Task:
    return Task(key=key, change=_change(a, b), a=a, b=b, diff=_runs_to_diff(a, b))


def _runs_to_diff(a: Trials, b: Trials) -> tuple[str, str] | None:
    """A passing and a failing run: across the batches in the direction of the change, or else within one."""
    regression, fix = (a.passing_run_id, b.failing_run_id), (b.passing_run_id, a.failing_run_id)
    across = [fix, regression] if _rate(b) > _rate(a) else [regression, fix]
    inside = [(side.passing_run_id, side.failing_run_id) for side in (a, b)]
    pairs = [*across, *inside, (a.latest_run_id, b.latest_run_id)]
    return next(((first, second) for first, second in pairs if first and second), None)


def _change(a: Trials, b: Trials) -> Change:
    if not (a.runs and b.runs):
        return "only_a" if a.runs else "only_b"
    if any(side.passed and side.failed for side in (a, b)):
        return "flaky"
    if not all(side.passed or side.failed for side in (a, b)):
        return "undecided"
    if a.passed:
        return "passing" if b.passed else "regressed"
    return "fixed" if b.passed else "failing"


def _rate(trials: Trials) -> float:
    return trials.passed / ((trials.passed + trials.failed) or 1)


def _rise(task: Task) -> float:
    is_known = all(side.passed or side.failed for side in (task.a, task.b))
    return _rate(task.b) - _rate(task.a) if is_known else 0


def _summary(counts: Counter[Change], worse: int, better: int, p_value: float | None) -> str:
    if counts["only_a"] + counts["only_b"] == counts.total():
        return "The two batches have no task in common, so nothing was compared."
    summary = f"Regressed: {counts['regressed']}. Fixed: {counts['fixed']}. Flaky: {counts['flaky']}."
    if p_value is None:
        return summary
    if p_value >= 0.05:
        return f"{summary} Taken together, that could be chance (p = {p_value:.2g})."
    direction = "worse" if worse > better else "better"
    return f"{summary} Taken together, the second batch is {direction} (p = {p_value:.2g})."
