"""The few tests that insights need. A statistics library would weigh more than the rest of the install."""

from math import exp, isclose, lgamma, log, sqrt
from statistics import NormalDist

from agent_debugger.model.proportions import Interval
from agent_debugger.model.stats import Spread

# Hits and runs with something, then hits and runs without it.
Table = tuple[int, int, int, int]

_Z = NormalDist().inv_cdf(0.975)
_NEGLIGIBLE = 1e-12


def log_fisher(table: Table) -> float:
    """The logarithm of Fisher's exact p-value, as twice the nearer tail. Strong ones are too small for a float."""
    hits, runs, other_hits, others = table
    if hits * others < other_hits * runs:
        hits, other_hits = runs - hits, others - other_hits
    all_hits = hits + other_hits
    first = _log_choose(runs, hits) + _log_choose(others, other_hits) - _log_choose(runs + others, all_hits)
    term = tail = 1.0
    for k in range(hits, min(runs, all_hits)):
        term *= (runs - k) * (all_hits - k) / ((k + 1) * (others - all_hits + k + 1))
        tail += term
        if term < _NEGLIGIBLE * tail:
            break
    return min(0.0, first + log(2 * tail))


def z_score(*strata: Table) -> float:
    """Cochran, Mantel and Haenszel's: how much more often there are hits with it, within each stratum."""
    excess = variance = 0.0
    for hits, runs, other_hits, others in strata:
        total, all_hits = runs + others, hits + other_hits
        if total > 1:
            excess += hits - runs * all_hits / total
            variance += runs * others * all_hits * (total - all_hits) / (total * total * (total - 1))
    return excess / sqrt(variance) if variance else 0.0


def sign_test(ups: int, downs: int) -> float:
    total = ups + downs
    tail = sum(exp(_log_choose(total, k) - total * log(2)) for k in range(min(ups, downs) + 1))
    return min(1.0, 2 * tail)


def mean_difference_interval(first: Spread, second: Spread) -> Interval | None:
    """Welch's, at 95%, with a series for Student's t that is close from five degrees of freedom on."""
    if first.mean is None or second.mean is None or first.deviation is None or second.deviation is None:
        return None
    a, b = first.deviation**2 / first.runs, second.deviation**2 / second.runs
    share = a / (a + b) if a + b else 0.5
    freedom = 1 / (share**2 / (first.runs - 1) + (1 - share) ** 2 / (second.runs - 1))
    t = _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
    # The means of equal values differ in their last digits when they were summed over different numbers of runs.
    difference = 0.0 if isclose(first.mean, second.mean) else first.mean - second.mean
    return difference - t * sqrt(a + b), difference + t * sqrt(a + b)


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
