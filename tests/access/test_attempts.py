import pytest

from agent_debugger.access import attempts
from agent_debugger.access.attempts import MAX_FAILURES, Attempts
from agent_debugger.model.errors import TooMany


def guess(judge, addresses):
    for number, address in enumerate(addresses):
        judge(address, f"guess-{number}", is_right=False)


def test_a_lucky_guess_is_refused_and_a_proven_token_is_not():
    judge = Attempts().judge
    judge("192.0.2.1", "proven", is_right=True)
    guess(judge, ["192.0.2.1"] * MAX_FAILURES)
    with pytest.raises(TooMany):
        judge("192.0.2.1", "lucky", is_right=True)
    judge("192.0.2.1", "proven", is_right=True)
    judge("192.0.2.2", "lucky", is_right=True)


def test_one_ipv6_network_is_one_guesser_until_the_minute_ends(monkeypatch):
    judge = Attempts().judge
    with pytest.raises(TooMany):
        guess(judge, [f"2001:db8::{number}" for number in range(MAX_FAILURES + 1)])
    monkeypatch.setattr(attempts, "WINDOW_SECONDS", 0)
    guess(judge, ["2001:db8::1"])
