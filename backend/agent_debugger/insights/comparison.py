"""Two groups side by side, such as two prompts or two models."""

from agent_debugger.debug.recordings import Recordings
from agent_debugger.insights.grouping import grouping, within
from agent_debugger.insights.significance import mean_difference_interval
from agent_debugger.insights.stats import LEAST_RUNS, group_of, groups_of, leaning_of
from agent_debugger.model.errors import Invalid, NotFound
from agent_debugger.model.proportions import Interval, difference_interval
from agent_debugger.model.runs import RunFilter
from agent_debugger.model.stats import Difference, Group, GroupComparison, Prompt, Spread
from agent_debugger.model.steps import Notice
from agent_debugger.store.analytics import Analytics, GroupBy

_SPREADS = ("cost_per_run", "tokens_per_run", "steps_per_run", "duration_ms", "confidence")
_SEARCHED_RUNS = 5
_SEARCHED_STEPS = 200
_NOT_AN_EXPERIMENT = Notice(
    "observed", "These runs were not assigned at random, so the groups may also differ in their tasks or their time."
)
_OVERLAP = Notice("overlap", "A run may be in both groups, and its figures are those of the whole run.")


def compare(recordings: Recordings, where: RunFilter, group_by: str, a: str | None, b: str | None) -> GroupComparison:
    by = grouping(group_by)
    first, second = two_groups(recordings.store.analytics, where, group_by, a, b)
    spreads = [(name, getattr(first, name), getattr(second, name)) for name in _SPREADS]
    for name in first.scores | second.scores:
        spreads.append((f"score.{name}", first.scores.get(name, Spread()), second.scores.get(name, Spread())))
    return GroupComparison(
        group_by=group_by,
        a=first,
        b=second,
        differences=[
            _of_success(first, second),
            *(_of_means(*each) for each in spreads if each[1].runs or each[2].runs),
        ],
        a_prompt=_prompt(recordings, within(where, by, first.key)),
        b_prompt=_prompt(recordings, within(where, by, second.key)),
        warnings=[_NOT_AN_EXPERIMENT] + ([_OVERLAP] if by in ("model", "tool", "tag") else []),
    )


def two_groups(
    analytics: Analytics, where: RunFilter, group_by: str, a: str | None, b: str | None
) -> tuple[Group, Group]:
    """One that is not named is the latest active, and `a` the one before it. Raises Invalid or NotFound."""
    by = grouping(group_by)
    if not (a and b):
        latest = [key for key in _latest_keys(analytics, where, by) if key not in (a, b)]
        if len(latest) < (not a) + (not b):
            raise NotFound(f"These runs have fewer than two values of {group_by[:80]}, so there is nothing to compare.")
        b = b or latest.pop(0)
        a = a or latest.pop(0)
    if a == b:
        raise Invalid("`a` and `b` are the same group.")
    first, second = group_of(analytics, where, by, a), group_of(analytics, where, by, b)
    if empty := next((group for group in (first, second) if not group.runs), None):
        raise NotFound(f"No run has {group_by[:80]} {(empty.key or '')[:80]!r}. GET /api/stats lists the groups.")
    return first, second


def _latest_keys(analytics: Analytics, where: RunFilter, by: GroupBy) -> list[str]:
    return [group.key for group in groups_of(analytics, where, by, 4, latest_first=True)[0] if group.key]


def _of_success(a: Group, b: Group) -> Difference:
    first, second = ((group.successes, group.successes + group.failures) for group in (a, b))
    interval = difference_interval(second, first) if first[1] and second[1] else None
    return _difference("success_rate", a.success_rate, b.success_rate, interval, min(first[1], second[1]))


def _of_means(figure: str, a: Spread, b: Spread) -> Difference:
    return _difference(figure, a.mean, b.mean, mean_difference_interval(b, a), min(a.runs, b.runs))


def _difference(figure: str, a: float | None, b: float | None, interval: Interval | None, runs: int) -> Difference:
    return Difference(
        figure=figure,
        a=a,
        b=b,
        difference=None if a is None or b is None else b - a,
        interval=interval,
        verdict=leaning_of(*interval) if interval and runs >= LEAST_RUNS else "too small",
    )


def _prompt(recordings: Recordings, where: RunFilter) -> Prompt | None:
    runs = recordings.store.runs
    for run in runs.page(where, _SEARCHED_RUNS).runs:
        payloads = recordings.payloads(run.id)
        calls = [row for row in runs.step_rows(run.id, 0, _SEARCHED_STEPS) if row.step.type == "llm_call"]
        for row in sorted(calls, key=lambda row: where.model not in (None, row.step.name))[:3]:
            context = payloads.reading(row).context()
            if context and context[0].is_instruction:
                return Prompt(context[0].text, run.id, row.step.id)
    return None
