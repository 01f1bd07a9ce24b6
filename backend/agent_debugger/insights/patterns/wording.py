"""A finding as the patterns that people read."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import dist, exp, fsum, sqrt
from sys import float_info

from agent_debugger.insights.amounts import amount
from agent_debugger.insights.patterns.bits import picked
from agent_debugger.insights.patterns.mining import Finding
from agent_debugger.insights.significance import mean_difference_interval
from agent_debugger.model.patterns import Pattern, PatternKind, Side
from agent_debugger.model.proportions import Interval, difference_interval
from agent_debugger.model.stats import Spread
from agent_debugger.model.traits import parts_of, phrase_against, phrase_for

EXAMPLES = 5

# With enough runs any difference is beyond chance. A smaller one than this is not worth reading.
_LEAST_RATIO = 1.1
_LEAST_MILLISECONDS = 100
_SIMILAR = 5
_VERBS = {
    "cost_usd": ("cost more", "cost less"),
    "total_tokens": ("use more tokens", "use fewer tokens"),
    "duration_ms": ("take longer", "take less time"),
}


def patterns_of(finding: Finding, tried: int) -> Iterator[Pattern]:
    """The other runs may make a pattern too: the other of two versions, no such tool, or lacking what succeeds."""
    phrase = phrase_for(finding.trait)
    if finding.measure.sort != "outcome":
        yield from _of_number(finding, tried, phrase)
        return
    yield _of_outcome(finding, tried, phrase, {"trait": finding.trait})
    others = finding.measure.known & ~finding.runs
    if opposite := next((each for each in finding.similar if each.runs == others), None):
        yield _of_outcome(opposite, tried, phrase_for(opposite.trait), {"trait": opposite.trait})
    elif parts_of(finding.trait)[0] == "tool" or not finding.is_high:
        absence = replace(finding, runs=others, table=finding.measure.table(others), similar=[], tasks=None)
        yield _of_outcome(absence, tried, phrase_against(finding.trait), {"without_trait": finding.trait})


def _of_outcome(finding: Finding, tried: int, phrase: str, picks: dict[str, str]) -> Pattern:
    hits, runs, other_hits, others = finding.table
    if not finding.is_high:
        hits, other_hits = runs - hits, others - other_hits
    sides = Side(runs, hits, hits / runs), Side(others, other_hits, other_hits / others)
    description = (
        f"Runs that {phrase} {'fail' if finding.is_high else 'succeed'} more often: {hits:,} of {runs:,} "
        f"({sides[0].value:.0%}), against {other_hits:,} of {others:,} ({sides[1].value:.0%}) of the others."
    )
    interval = difference_interval((hits, runs), (other_hits, others))
    return _pattern(finding, tried, "failure" if finding.is_high else "success", description, picks, sides, interval)


def _of_number(finding: Finding, tried: int, phrase: str) -> Iterator[Pattern]:
    """Nothing where a few extreme runs turn the means against the counts."""
    measure, (hits, runs, other_hits, others) = finding.measure, finding.table
    mine, theirs = (_spread(finding, bits & measure.known) for bits in (finding.runs, ~finding.runs))
    sides = Side(runs, hits, mine.mean or 0), Side(others, other_hits, theirs.mean or 0)
    lower, higher = (side.value for side in (reversed(sides) if finding.is_high else sides))
    interval = mean_difference_interval(mine, theirs)
    if interval is None or lower >= higher:
        return
    picks = {"trait": finding.trait}
    if measure.sort == "satisfaction":
        means = f"{sides[0].value:.3g} on average, against {sides[1].value:.3g}"
        description = f"Runs that {phrase} score {'higher' if finding.is_high else 'lower'} on {measure.name}: {means}."
        yield _pattern(finding, tried, "satisfaction", description, picks, sides, interval)
    elif higher >= _LEAST_RATIO * lower and (measure.name != "duration_ms" or higher - lower >= _LEAST_MILLISECONDS):
        means = " on average, against ".join(amount(measure.name, side.value) for side in sides)
        description = f"Passing runs that {phrase} {_VERBS[measure.name][not finding.is_high]}: {means}."
        yield _pattern(finding, tried, "efficiency", description, picks | {"passed": "true"}, sides, interval)


def _spread(finding: Finding, bits: int) -> Spread:
    values, count = list(picked(finding.measure.values, bits)), bits.bit_count()
    mean = fsum(values) / count
    return Spread(count, mean, dist(values, [mean] * count) / sqrt(count - 1))


def _pattern(
    finding: Finding,
    tried: int,
    kind: PatternKind,
    description: str,
    picks: dict[str, str],
    sides: tuple[Side, Side],
    interval: Interval,
) -> Pattern:
    population, measure = finding.population, finding.measure
    typical = finding.runs & (measure.high if finding.is_high else measure.known & ~measure.high)
    p_value = max(exp(finding.log_p), float_info.min)
    alike = dict.fromkeys(each.trait for each in finding.similar if each.is_high == finding.is_high)
    # A number is split twice, so one trait may be found twice.
    alike.pop(finding.trait, None)
    return Pattern(
        kind=kind,
        description=description,
        agent=population.agent,
        measure=measure.name,
        filter=({"agent": population.agent} if population.agent else {"lacks": "agent"}) | picks,
        with_it=sides[0],
        without_it=sides[1],
        effect=sides[0].value - sides[1].value,
        effect_interval=interval,
        p_value=p_value,
        adjusted_p_value=p_value * tried,
        tasks=finding.tasks,
        example_run_ids=list(islice(picked(population.run_ids, typical), EXAMPLES)),
        similar=[f"Runs that {phrase_for(each)}" for each in islice(alike, _SIMILAR)],
    )
