"""Whether an edit mattered."""

from agent_debugger.model.forks import Effect, Sample, Tally, Verdict
from agent_debugger.model.proportions import difference_interval

CONFIDENCE = 0.95

_OPENINGS: dict[Verdict, str] = {
    "helps": "The edit helps",
    "hurts": "The edit hurts",
    "no evidence": "There is no evidence that the edit matters",
}


def effect_of(edited: list[Sample], controls: list[Sample], tried: int = 1) -> Effect:
    """Each of `tried` edits gets its share of the 5% chance of a false finding (Bonferroni)."""
    mine, theirs = _tally(edited), _tally(controls)
    confidence = 1 - (1 - CONFIDENCE) / tried
    # Whether a sample is cut short may depend on how it was doing, so the unjudged count against each bound.
    low, _ = difference_interval(_at_worst(mine), _at_best(theirs), confidence)
    _, high = difference_interval(_at_best(mine), _at_worst(theirs), confidence)
    verdict: Verdict = "helps" if low > 0 else "hurts" if high < 0 else "no evidence"
    effect = Effect(
        difference=None if mine.rate is None or theirs.rate is None else mine.rate - theirs.rate,
        interval=(low, high),
        confidence=confidence,
        verdict=verdict,
        summary="",
        edited=mine,
        control=theirs,
    )
    effect.summary = _summary(effect)
    return effect


def _tally(samples: list[Sample]) -> Tally:
    verdicts = [sample.passed for sample in samples if sample.passed is not None]
    unjudged = sum(sample.passed is None and sample.model_calls > 0 for sample in samples)
    return Tally(sum(verdicts), len(verdicts), unjudged, sum(verdicts) / len(verdicts) if verdicts else None)


def _at_worst(tally: Tally) -> tuple[int, int]:
    return tally.passed, tally.judged + tally.unjudged


def _at_best(tally: Tally) -> tuple[int, int]:
    return tally.passed + tally.unjudged, tally.judged + tally.unjudged


def _summary(effect: Effect) -> str:
    edited, control = effect.edited, effect.control
    counts = f"{edited.passed} of {edited.judged} passed with it, and {control.passed} of {control.judged} without"
    summary = f"{_OPENINGS[effect.verdict]}: {counts}"
    if effect.difference is not None:
        low, high = (round(100 * bound) for bound in effect.interval)
        interval = f"{100 * effect.confidence:.4g}% interval {low:+} to {high:+}"
        summary += f" ({round(100 * effect.difference):+} points, {interval})"
    unjudged = edited.unjudged + control.unjudged
    return summary + (f". Another {unjudged} could not be judged." if unjudged else ".")
