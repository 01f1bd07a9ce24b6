"""What a model call cost, from the user's own prices or those that ship with genai-prices."""

from agent_debugger.dialects.usage import Usage
from agent_debugger.index.bundled_prices import known_model
from agent_debugger.model.prices import Price, Prices


def cost_usd(usage: Usage, models: tuple[str | None, ...], provider: str | None, at: int, own: Prices) -> float | None:
    """None when the usage or the model is unknown. The first of `models` that has a price is used."""
    if not usage:
        return None
    if own and (price := _own_price([model.lower() for model in models if model], own)):
        return _at_price(usage, price)
    known = known_model(models, provider)
    return known.cost_usd(usage, at) if known else None


def context_window(models: tuple[str | None, ...], provider: str | None) -> int | None:
    known = known_model(models, provider)
    return known.context_window if known else None


def _own_price(models: list[str], own: Prices) -> Price | None:
    """An exact name first, else the longest pattern."""
    names = [*models, *(model.rpartition("/")[2] for model in models)]
    for pattern in sorted(own, key=lambda pattern: (pattern.endswith("*"), -len(pattern))):
        wanted = pattern.lower()
        if any(name == wanted or (wanted.endswith("*") and name.startswith(wanted[:-1])) for name in names):
            return own[pattern]
    return None


def _at_price(usage: Usage, price: Price) -> float:
    read, written = usage.cache_read or 0, usage.cache_write or 0
    shares = [
        (max(0, (usage.input or 0) - read - written), price.input_mtok),
        (read, price.cache_read_mtok),
        (written, price.cache_write_mtok),
        (usage.output or 0, price.output_mtok),
    ]
    return sum(tokens * (price.input_mtok if rate is None else rate) for tokens, rate in shares) / 1e6
