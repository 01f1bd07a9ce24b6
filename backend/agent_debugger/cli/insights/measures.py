"""Each figure that runs are compared by, in its own unit."""

from collections.abc import Callable

from agent_debugger.cli.figures import dollars, duration, number, percent, plain, points
from agent_debugger.cli.layout import UNKNOWN

_RATES = ("success_rate", "outcome")
_UNITS: dict[str, Callable[[float | None], str]] = {
    "success_rate": percent,
    "cost_per_run": dollars,
    "cost_usd": dollars,
    "tokens_per_run": number,
    "total_tokens": number,
    "steps_per_run": number,
    "duration_ms": duration,
}


def amount(measure: str, value: float | None) -> str:
    return _UNITS.get(measure, plain)(value)


def difference(measure: str, value: float | None) -> str:
    """That of two rates is in points."""
    if value is None:
        return UNKNOWN
    return points(value) if measure in _RATES else ("-" if value < 0 else "+") + amount(measure, abs(value))


def interval(measure: str, bounds: list[float] | None) -> str:
    return " to ".join(difference(measure, each) for each in bounds) if bounds else UNKNOWN
