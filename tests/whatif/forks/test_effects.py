"""Checks, and the statistics on them."""

from itertools import product
from math import comb

import pytest

from agent_debugger.model.errors import Invalid
from agent_debugger.model.fork_requests import Check
from agent_debugger.model.forks import Sample
from agent_debugger.model.proportions import difference_interval, rate_interval
from agent_debugger.whatif.forks.checks import Conduct, verdict
from agent_debugger.whatif.forks.effects import effect_of
from tests.whatif.forks.forking import EXACTLY, RIGHT_AMOUNT

CONDUCT = Conduct(
    calls=[("pay", {"amount": 5.0, "to": {"bank": "B", "id": 1}, "fast": True})], answers=["It is  PAID."]
)


@pytest.mark.parametrize(
    ("check", "so_far", "in_the_end"),
    [
        (Check(tool="pay", arguments={"amount": 5, "to": {"id": 1}, "note": None}), True, True),
        (Check(tool="pay", arguments={"fast": 1}), None, False),
        (Check(tool_absent="pay"), False, False),
        (Check(tool="pay", no_error=True), None, True),
        (Check(text_present="is paid"), True, True),
        (Check(text_present="refused", text_absent="paid"), False, False),
        (Check(text_absent="sorry"), None, True),
        (Check(closer_to=["It was paid.", "It was refused."]), None, True),
    ],
)
def test_a_verdict_is_given_only_once_it_cannot_change(check, so_far, in_the_end):
    assert (verdict(check, CONDUCT, is_over=False), verdict(check, CONDUCT, is_over=True)) == (so_far, in_the_end)


def test_intervals_of_a_worked_example():
    assert rate_interval(81, 263) == pytest.approx((0.2535, 0.3682), abs=1e-4)
    assert difference_interval((56, 70), (48, 80)) == pytest.approx((0.0428, 0.3422), abs=1e-4)


@pytest.mark.parametrize("samples", [1, 2, 3, 5, 8, 20])
def test_a_false_finding_has_a_chance_of_5_in_100_at_most(samples):
    """Exactly, over every pair of counts. Where there is an effect, the interval is a little less sure to hold it."""
    counts = range(samples + 1)
    intervals = {(a, b): difference_interval((a, samples), (b, samples)) for a, b in product(counts, counts)}
    chances = {
        p: [comb(samples, k) * p**k * (1 - p) ** (samples - k) for k in counts] for p in (0.02, 0.2, 0.5, 0.7, 0.95)
    }
    for p, q in product(chances, chances):
        covered = (chances[p][a] * chances[q][b] for (a, b), (low, high) in intervals.items() if low <= p - q <= high)
        assert sum(covered) >= (0.95 if p == q else 0.93), (p, q)


def samples(passed, failed, unjudged=0):
    return [
        Sample(arm=0, passed=each, model_calls=1) for each in [True] * passed + [False] * failed + [None] * unjudged
    ]


def test_evidence_takes_enough_samples_and_allows_for_the_unjudged_and_for_other_tries():
    assert effect_of(samples(2, 0), samples(0, 2)).verdict == "no evidence"
    assert effect_of(samples(0, 10), samples(9, 1)).verdict == "hurts"
    assert effect_of(samples(8, 2), samples(1, 9)).verdict == "helps"
    assert effect_of(samples(8, 2), samples(1, 9), tried=20).verdict == "no evidence"
    assert effect_of(samples(5, 0, unjudged=5), samples(0, 5, unjudged=5)).verdict == "no evidence"
    nothing = effect_of([Sample(arm=0)], [Sample(arm=1)])
    assert (nothing.difference, nothing.interval) == (None, (-1, 1))


def test_an_edit_is_measured_against_controls(forker):
    step = forker.refund_decision()
    fork = forker.fork(step, EXACTLY, samples=6, control=True, check=RIGHT_AMOUNT)
    assert (fork.status, len(fork.run_ids), len(fork.control_run_ids)) == ("done", 6, 6)
    assert (fork.effect.verdict, fork.effect.difference) == ("helps", 1)
    outcomes = [forker.debugger.run(ids[0]).outcome for ids in (fork.run_ids, fork.control_run_ids)]
    assert outcomes == ["success", "failure"]
    idle = forker.fork(step, {"temperature": 0}, samples=6, control=True, check=RIGHT_AMOUNT)
    assert "no evidence" in idle.effect.summary


@pytest.mark.parametrize("check", [{}, {"no_error": False}, {"arguments": {}}])
def test_a_check_that_checks_nothing_is_refused(forker, check):
    with pytest.raises(Invalid, match="`check"):
        forker.plan(forker.refund_decision(), check=check)
