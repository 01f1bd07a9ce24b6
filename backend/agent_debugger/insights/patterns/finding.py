"""The patterns among the runs that meet a filter."""

from agent_debugger.debug.nearest import TASK_KEYS
from agent_debugger.insights.grouping import unsaid_filter
from agent_debugger.insights.patterns.mining import LEAST_RUNS, Finding, mine
from agent_debugger.insights.patterns.wording import patterns_of
from agent_debugger.model.patterns import Pattern, PatternKind, Patterns
from agent_debugger.model.runs import RunFilter
from agent_debugger.model.steps import Notice
from agent_debugger.store.analytics import Analytics, Population

MOST_RUNS = 100_000
MOST_TRAITS = 10_000

_LATEST_ONLY = Notice("runs_cut", f"Only the latest {MOST_RUNS:,} runs were examined. Narrow the filters for others.")
_COMMONEST_ONLY = Notice(
    "traits_cut", f"Only the {MOST_TRAITS:,} commonest traits were tried. Filter by agent for more."
)
_FEW_RUNS = Notice(
    "few_runs", "No agent has 30 finished runs here, so only a very strong pattern could be told from chance."
)
_REPEATED_TASKS = Notice(
    "repeated_tasks",
    "Some runs are trials of one task. The p-values take them as independent, so a pattern may only mark hard tasks.",
)


def find_patterns(analytics: Analytics, where: RunFilter, kind: PatternKind | None, page: slice) -> Patterns:
    populations = analytics.populations(where, TASK_KEYS, MOST_RUNS, LEAST_RUNS, MOST_TRAITS)
    findings, tried, closest = mine(populations)
    patterns: list[Pattern] = []
    # Wording a number reads every run's value, so it stops once the page is full.
    for finding in findings:
        if len(patterns) <= page.stop and _may_be(finding, kind):
            found = sorted(patterns_of(finding, tried), key=lambda pattern: pattern.kind != "failure")
            patterns += [pattern for pattern in found if kind in (None, pattern.kind)]
    for pattern in patterns:
        pattern.filter |= unsaid_filter(where)
    return Patterns(
        patterns=patterns[page],
        next_cursor=str(page.stop) if len(patterns) > page.stop else None,
        runs=sum(len(each.run_ids) for each in populations),
        tried=tried,
        assumed_successes=sum(each.assumed_successes for each in populations),
        warnings=_warnings(populations) + ([] if findings else _near_miss(closest, tried)),
    )


def _near_miss(closest: Finding | None, tried: int) -> list[Notice]:
    if not (closest and (pattern := next(patterns_of(closest, tried), None))):
        return []
    chance = f"among {tried:,} tries, one as strong turns up by chance up to {pattern.adjusted_p_value:.0%} of the time"
    return [Notice("near_miss", f"Nothing is beyond chance. This came closest, but {chance}: {pattern.description}")]


def _may_be(finding: Finding, kind: PatternKind | None) -> bool:
    return kind is None or finding.measure.sort == ("outcome" if kind in ("failure", "success") else kind)


def _warnings(populations: list[Population]) -> list[Notice]:
    sizes = [len(each.run_ids) for each in populations]
    tasks = [(each.agent, task) for each in populations for task in each.tasks if task]
    raised = {
        _LATEST_ONLY: sum(sizes) >= MOST_RUNS,
        _COMMONEST_ONLY: sum(len(each.traits) for each in populations) >= MOST_TRAITS,
        _FEW_RUNS: max(sizes, default=0) < 30,
        _REPEATED_TASKS: len(set(tasks)) < len(tasks),
    }
    return [notice for notice, is_raised in raised.items() if is_raised]
