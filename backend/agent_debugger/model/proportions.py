"""How sure a rate is, and a difference between two."""

from math import hypot, sqrt
from statistics import NormalDist

Interval = tuple[float, float]


def rate_interval(successes: int, total: int, confidence: float = 0.95, corrected: bool = True) -> Interval:
    """Wilson's. The continuity correction widens it, so that a verdict from a handful of trials stays honest."""
    if total == 0:
        return 0.0, 1.0
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    correction = 0.5 if corrected else 0
    return _lower_bound(successes - correction, total, z), 1 - _lower_bound(total - successes - correction, total, z)


def difference_interval(first: tuple[int, int], second: tuple[int, int], confidence: float = 0.95) -> Interval:
    """Of the first rate less the second, each given as successes and total. Newcombe's square-and-add method."""
    if not (first[1] and second[1]):
        return -1.0, 1.0
    a, b = first[0] / first[1], second[0] / second[1]
    (a_low, a_high), (b_low, b_high) = rate_interval(*first, confidence), rate_interval(*second, confidence)
    return a - b - hypot(a - a_low, b_high - b), a - b + hypot(a_high - a, b - b_low)


def _lower_bound(successes: float, total: int, z: float) -> float:
    if successes <= 0:
        return 0.0
    spread = z * sqrt(successes * (total - successes) / total + z * z / 4)
    return (successes + z * z / 2 - spread) / (total + z * z)
