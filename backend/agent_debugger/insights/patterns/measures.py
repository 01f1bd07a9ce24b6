"""What a trait may go with. A number is split in two, so that one exact test serves for all."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from agent_debugger.insights.patterns.bits import bits_of
from agent_debugger.insights.significance import Table
from agent_debugger.store.analytics import Population

# The share of runs below each split. At the median alone, a few very dear or badly rated runs would never show.
_SHARES = {"efficiency": (0.5, 0.9), "satisfaction": (0.5, 0.1)}


@dataclass(eq=False)
class Measure:
    """It is `known` for some runs, of which the `high` ones failed or are above the split."""

    sort: Literal["outcome", "efficiency", "satisfaction"]
    name: str
    known: int
    high: int
    values: Sequence[float] = ()

    def __post_init__(self) -> None:
        self._known_count, self._high_count = self.known.bit_count(), self.high.bit_count()

    def table(self, runs: int) -> Table:
        count, hits = (runs & self.known).bit_count(), (runs & self.high).bit_count()
        return hits, count, self._high_count - hits, self._known_count - count

    def among(self, runs: int) -> "Measure":
        return replace(self, known=self.known & runs, high=self.high & runs)


def measures_of(population: Population) -> Iterator[Measure]:
    """Only runs that passed are compared on efficiency, since giving up is cheap."""
    everyone = (1 << len(population.run_ids)) - 1
    yield Measure("outcome", "outcome", everyone, everyone & ~bits_of(population.passed))
    figures = {
        name: [value if passed else None for value, passed in zip(values, population.passed, strict=True)]
        for name, values in population.figures.items()
    }
    # Cost and tokens say much the same, so the one that more runs have is taken.
    spending = min(("cost_usd", "total_tokens"), key=lambda name: figures[name].count(None))
    for name in (spending, "duration_ms"):
        yield from _splits("efficiency", name, figures[name])
    for name, scores in population.scores.items():
        yield from _splits("satisfaction", name, [scores.get(place) for place in range(len(population.run_ids))])


def _splits(sort: Literal["efficiency", "satisfaction"], name: str, values: list[float | None]) -> Iterator[Measure]:
    if ranked := sorted(value for value in values if value is not None):
        known, filled = bits_of(value is not None for value in values), [value or 0 for value in values]
        for least in dict.fromkeys(_least_above(ranked, share) for share in _SHARES[sort]):
            yield Measure(sort, name, known, known & bits_of(value >= least for value in filled), filled)


def _least_above(ranked: list[float], share: float) -> float:
    """Runs with the value at the split stay together, on the side that comes closer to the share."""
    target = share * len(ranked)
    value = ranked[int(target)]
    places = [place for place in (bisect_left(ranked, value), bisect_right(ranked, value)) if 0 < place < len(ranked)]
    return ranked[min(places, key=lambda place: abs(place - target), default=0)]
