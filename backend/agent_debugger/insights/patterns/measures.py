"""What a trait may go with. A number is split at its median, so that one exact test serves for all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Literal

from agent_debugger.insights.patterns.bits import bits_of
from agent_debugger.insights.significance import Table
from agent_debugger.store.analytics import Population


@dataclass(eq=False)
class Measure:
    """It is `known` for some runs, of which the `high` ones failed or are above the median."""

    sort: Literal["outcome", "efficiency", "satisfaction"]
    name: str
    known: int
    high: int
    values: Sequence[float] = ()

    def table(self, runs: int, within: int = -1) -> Table:
        known, high = self.known & within, self.high & within
        count, hits = (runs & known).bit_count(), (runs & high).bit_count()
        return hits, count, high.bit_count() - hits, known.bit_count() - count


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
        yield _split("efficiency", name, figures[name])
    for name, scores in population.scores.items():
        yield _split("satisfaction", name, [scores.get(place) for place in range(len(population.run_ids))])


def _split(sort: Literal["efficiency", "satisfaction"], name: str, values: list[float | None]) -> Measure:
    """Runs at the median join whichever side makes the halves more equal."""
    known = [value for value in values if value is not None]
    middle = median_low(known) if known else 0
    above = bits_of(value is not None and value > middle for value in values)
    at_least = bits_of(value is not None and value >= middle for value in values)
    high = min(above, at_least, key=lambda bits: abs(2 * bits.bit_count() - len(known)))
    return Measure(sort, name, bits_of(value is not None for value in values), high, [value or 0 for value in values])
