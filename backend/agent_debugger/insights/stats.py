"""Statistics by group, and over time."""

from dataclasses import replace

from agent_debugger.insights.grouping import filter_for, grouping, shown_key, within
from agent_debugger.model.proportions import difference_interval, rate_interval
from agent_debugger.model.runs import RunFilter
from agent_debugger.model.stats import Gap, Group, History, Leaning, Series, Stats
from agent_debugger.store.analytics import Analytics, GroupBy

# With fewer finished runs than this, or the runs of fewer users, a group is too small to judge.
LEAST_RUNS = 20
LEAST_USERS = 5
MOST_SERIES = 6
MOST_POINTS = 60

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_PERIODS = (
    1,
    10,
    _MINUTE,
    5 * _MINUTE,
    15 * _MINUTE,
    _HOUR,
    3 * _HOUR,
    6 * _HOUR,
    _DAY,
    7 * _DAY,
    30 * _DAY,
    365 * _DAY,
)


def stats_of(analytics: Analytics, where: RunFilter, group_by: str | None, limit: int, offset: int) -> Stats:
    by = grouping(group_by) if group_by else None
    total = total_of(analytics, where)
    if by is None:
        groups, count = [total] if total.runs and not offset else [], min(total.runs, 1)
    else:
        groups, count = groups_of(analytics, where, by, limit, offset)
    # These groups differ in their success by definition.
    if by not in (None, "status", "outcome"):
        for group in groups:
            group.too_small |= _has_few_users(group, by, total)
            group.gap = _gap(group, total, count)
    if by in ("model", "tool"):
        names = [group.key for group in groups if group.key]
        calls = analytics.calls(where, "model" if by == "model" else "tool", names)
        for group in groups:
            group.calls = calls.get(group.key or "")
    return Stats(
        group_by=group_by or None,
        groups=groups,
        group_count=count,
        next_cursor=str(offset + limit) if offset + limit < count else None,
        total=total,
        assumed_successes=total.assumed_successes,
    )


def history_of(analytics: Analytics, where: RunFilter, group_by: str | None) -> History:
    """Of the largest groups, in periods that suit the time that the runs span."""
    by = grouping(group_by) if group_by else None
    groups = [group for group in groups_of(analytics, where, by, MOST_SERIES)[0] if group.runs]
    times = [moment for group in groups for moment in (group.first_at, group.last_at) if moment]
    seconds = (max(times) - min(times)).total_seconds() if times else 0
    period = next((each for each in _PERIODS if seconds / each < MOST_POINTS), _PERIODS[-1])
    series = []
    for group in groups:
        points, _ = groups_of(analytics, where if by is None else within(where, by, group.key), period, 1000)
        for point in points:
            point.filter = group.filter | point.filter
        series.append(Series(group.key, sorted(points, key=lambda point: point.key or "")))
    return History(period, series)


def total_of(analytics: Analytics, where: RunFilter) -> Group:
    return groups_of(analytics, where, None, 1)[0][0]


def group_of(analytics: Analytics, where: RunFilter, by: GroupBy, key: str) -> Group:
    total = total_of(analytics, within(where, by, key))
    return replace(total, key=key, filter=filter_for(where, by, key))


def groups_of(
    analytics: Analytics, where: RunFilter, by: GroupBy | None, limit: int, offset: int = 0, latest_first: bool = False
) -> tuple[list[Group], int]:
    groups, count = analytics.groups(where, by, limit, offset, latest_first)
    for group in groups:
        group.key = shown_key(by, group.key)
        group.filter = filter_for(where, by, group.key)
        decided = group.successes + group.failures
        group.too_small = decided < LEAST_RUNS
        if decided:
            group.success_rate = group.successes / decided
            group.success_interval = rate_interval(group.successes, decided, corrected=False)
    return groups, count


def leaning_of(low: float, high: float) -> Leaning:
    return "higher" if low > 0 else "lower" if high < 0 else "no evidence"


def _has_few_users(group: Group, by: GroupBy | None, total: Group) -> bool:
    is_cohort = by not in ("user_id", "session_id")
    return is_cohort and 0 < group.users < min(LEAST_USERS, total.users)


def _gap(group: Group, total: Group, groups: int) -> Gap | None:
    """None when there is nobody else. Two groups make one comparison."""
    # Runs may have arrived since the total was taken.
    other_successes, other_failures = max(0, total.successes - group.successes), max(0, total.failures - group.failures)
    mine = group.successes, group.successes + group.failures
    others = other_successes, other_successes + other_failures
    if not (mine[1] and others[1]):
        return None
    interval = difference_interval(mine, others, 1 - 0.05 / (groups if groups > 2 else 1))
    verdict = "too small" if group.too_small or others[1] < LEAST_RUNS else leaning_of(*interval)
    return Gap(difference=mine[0] / mine[1] - others[0] / others[1], interval=interval, verdict=verdict)
