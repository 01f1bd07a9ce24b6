"""A run's figure in words."""

from decimal import Decimal

_UNITS = {"step_count": "steps", "llm_calls": "model calls", "tool_calls": "tool calls", "total_tokens": "tokens"}


def amount(figure: str, value: float) -> str:
    if figure == "cost_usd":
        return f"${value:,.2f}" if value >= 1 else f"${_rounded(value, 3)}"
    if figure == "duration_ms":
        return f"{_rounded(value / 1000, 4)} s"
    return f"{value:,.0f} {_UNITS[figure]}"


def _rounded(value: float, digits: int) -> str:
    """To significant digits, but never with an exponent."""
    return f"{Decimal(f'{value:.{digits}g}'):,f}"
