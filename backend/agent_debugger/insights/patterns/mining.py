"""Tests every trait, keeps what is beyond chance, and drops what a stronger finding accounts for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from math import log
from typing import NamedTuple, get_args

from agent_debugger.insights.patterns.bits import picked
from agent_debugger.insights.patterns.measures import Measure, measures_of
from agent_debugger.insights.significance import Table, log_fisher, z_score
from agent_debugger.model.traits import TraitKind, parts_of
from agent_debugger.store.analytics import Population

LEAST_RUNS = 5
LEAST_TASKS = 3
FALSE_FINDINGS = 0.05

# Below this, the exact test cannot reach 5%, and need not be worked out.
_HOPELESS_Z = 1.8
# What a finding must still show among the runs with a stronger one's trait, and among those without it.
_OWN_Z = 3.0
# A p-value within this many times the threshold is worth a word when nothing passes it.
_NEAR_MISS = 4
_MOST_WEIGHED = 1000
_MOST_KEPT = 10
_MOST_TOGETHER = 4
_SIMPLEST_FIRST: tuple[str, ...] = get_args(TraitKind)
# Labels that repeat the outcome would be its best predictor.
_GIVES_IT_AWAY = re.compile(
    "(is_)?(outcome|reward|success(ful)?|pass(ed)?|fail(ed|ure)?|resolved|correct|score|result|(exit_)?status)",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Finding:
    population: Population
    measure: Measure
    trait: str
    runs: int
    table: Table
    log_p: float
    tasks: int | None = None
    similar: list["Finding"] = field(default_factory=list)

    @property
    def is_high(self) -> bool:
        hits, runs, other_hits, others = self.table
        return hits * others > other_hits * runs


Strata = Callable[..., list[Measure]]


class Yield(NamedTuple):
    """The findings, strongest first, are corrected for all that were `tried` (Bonferroni)."""

    findings: list[Finding]
    tried: int
    closest: Finding | None


def mine(populations: list[Population]) -> Yield:
    tests = [each for population in populations for each in _tests(population)]
    # Traits that hold for just the same runs are one test, and share one integer.
    tried = len({(test.measure, id(test.runs)) for test in tests})
    threshold = log(FALSE_FINDINGS / max(tried, 1))
    by_measure = defaultdict(list)
    for test in tests:
        if abs(z_score(test.table)) > _HOPELESS_Z:
            test.log_p = log_fisher(test.table)
        if test.log_p < threshold:
            by_measure[test.population.agent, test.measure.sort, test.measure.name].append(test)
    near = sorted((test for test in tests if threshold <= test.log_p < threshold + log(_NEAR_MISS)), key=_strength)
    findings = [each for found in by_measure.values() for each in _distinct(sorted(found, key=_strength))]
    return Yield(sorted(findings, key=_strength), tried, next(filter(_spans_tasks, near), None))


def _tests(population: Population) -> Iterator[Finding]:
    if len(population.run_ids) < 2 * LEAST_RUNS:
        return
    distinct: dict[int, int] = {}
    traits = {trait: distinct.setdefault(runs, runs) for trait, runs in population.traits.items() if _is_fair(trait)}
    for measure in measures_of(population):
        if measure.high in (0, measure.known):
            continue
        for trait, runs in traits.items():
            _, with_it, _, without_it = table = measure.table(runs)
            if min(with_it, without_it) >= LEAST_RUNS:
                yield Finding(population, measure, trait, runs, table, 0.0)


def _is_fair(trait: str) -> bool:
    """A run's own error is left out too. That of a step has a trait of its own."""
    kind, subject, *_ = parts_of(trait)
    if kind in ("metadata", "tag"):
        return not _GIVES_IT_AWAY.fullmatch(subject)
    return bool(kind != "error")


def _strength(finding: Finding) -> tuple[float, int, bool, str]:
    return (
        round(finding.log_p, 6),
        _SIMPLEST_FIRST.index(parts_of(finding.trait)[0]),
        not finding.is_high,
        finding.trait,
    )


def _distinct(findings: list[Finding]) -> list[Finding]:
    kept: list[Finding] = []
    strata: Strata = cache(_strata)
    for finding in findings[:_MOST_WEIGHED]:
        if stronger := _explanation(kept, finding, strata):
            stronger.similar.append(finding)
        elif len(kept) < _MOST_KEPT and _spans_tasks(finding):
            kept.append(finding)
    return kept


def _explanation(kept: list[Finding], finding: Finding, strata: Strata) -> Finding | None:
    """A stronger finding that accounts for it alone, or the strongest where a few do so together."""
    if alone := next((each for each in kept if _vanishes(finding, strata(finding.measure, each))), None):
        return alone
    return kept[0] if len(kept) > 1 and _vanishes(finding, strata(finding.measure, *kept[:_MOST_TOGETHER])) else None


def _strata(measure: Measure, *stronger: Finding) -> list[Measure]:
    """The measure among each set of runs that are alike in the stronger findings' traits."""
    alike = [measure]
    for each in stronger:
        alike = [stratum.among(side) for stratum in alike for side in (each.runs, ~each.runs)]
    return alike


def _vanishes(finding: Finding, strata: list[Measure]) -> bool:
    z = z_score(*(stratum.table(finding.runs) for stratum in strata))
    return (z if finding.is_high else -z) < _OWN_Z


def _spans_tasks(finding: Finding) -> bool:
    """What only the trials of one or two tasks have, such as a customer's id, just stands for those tasks."""
    tasks = finding.population.tasks
    own = set(picked(tasks, finding.runs & finding.measure.known))
    if None in own:
        return True
    finding.tasks = len(own)
    return finding.tasks >= LEAST_TASKS or len(set(tasks)) < 2 * LEAST_TASKS
