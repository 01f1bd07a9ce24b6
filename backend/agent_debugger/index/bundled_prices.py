"""The prices that ship with genai-prices. It is slow to import, and not needed until the first model call."""

import re
from bisect import bisect_left
from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from agent_debugger.dialects.usage import Usage
from agent_debugger.model.times import from_ns

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice

# Such as us.anthropic.claude-sonnet-4-20250514-v1:0.
_BEDROCK_NAME = re.compile(r"([a-z-]+\.){1,2}[a-z].*:\d")
# Whole numbers of these add up exactly, as the library's decimals do.
_PER_DOLLAR = 10**24


class _Rates(NamedTuple):
    """For a call, and for each token. A cached token is also an input token, so those two are differences."""

    call: int
    input: int
    output: int
    cache_read: int
    cache_write: int


class _Tariff:
    """The library takes longer over one call than the rest of its indexing does, so it is asked only for rates."""

    def __init__(self, price: "ModelPrice") -> None:
        self._price = price
        self._tiers = sorted({tier.start for each in vars(price).values() for tier in getattr(each, "tiers", ())})
        self._rates = [self._rates_above(start) for start in (0, *self._tiers)]

    def cost(self, usage: Usage) -> int:
        """Raises ValueError for counts that contradict each other."""
        read, written = usage.cache_read or 0, usage.cache_write or 0
        if usage.input is None or usage.output is None or read + written > usage.input:
            return self._asked(usage)
        rates = self._rates[bisect_left(self._tiers, usage.input)]
        cost = rates.call + rates.input * usage.input + rates.output * usage.output
        return cost + rates.cache_read * read + rates.cache_write * written

    def _rates_above(self, start: int) -> _Rates:
        tokens = start + 1
        plain = self._asked(Usage(tokens, 0))
        others = Usage(tokens + 1, 0), Usage(tokens, 1), Usage(tokens, 0, cache_read=1), Usage(tokens, 0, cache_write=1)
        per_input, *rest = (self._asked(usage) - plain for usage in others)
        return _Rates(plain - per_input * tokens, per_input, *rest)

    def _asked(self, usage: Usage) -> int:
        import genai_prices

        counts = genai_prices.Usage(
            input_tokens=usage.input,
            output_tokens=usage.output,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write,
        )
        return int(self._price.calc_price(counts)["total_price"] * _PER_DOLLAR)


class KnownModel:
    def __init__(self, info: "ModelInfo") -> None:
        self.context_window = info.context_window
        self._info = info
        self._tariffs: dict[int, _Tariff] = {}

    def cost_usd(self, usage: Usage, at: int) -> float | None:
        price = self._info.prices
        if isinstance(price, list):
            price = self._info.get_prices(from_ns(at) or datetime.now(UTC))
        try:
            if id(price) not in self._tariffs:
                self._tariffs[id(price)] = _Tariff(price)
            return self._tariffs[id(price)].cost(usage) / _PER_DOLLAR
        except ValueError:
            return None


def known_model(names: tuple[str | None, ...], provider: str | None) -> KnownModel | None:
    """By the first of its names that is known."""
    for name in names:
        if name and (known := _look_up(name[:200], provider)):
            return known
    return None


@lru_cache(maxsize=4096)
def _look_up(model: str, provider: str | None) -> KnownModel | None:
    """Senders put a framework's name where the provider's belongs, and the provider's before the model's."""
    from genai_prices.data_snapshot import get_snapshot

    prefix, _, rest = model.partition("/")
    guesses = [(model, provider)]
    if rest:
        guesses += [(rest, prefix), (model.rpartition("/")[2], provider), (model.rpartition("/")[2], None)]
    guesses.append((model, None))
    if _BEDROCK_NAME.match(bare := model.rpartition("/")[2]):
        guesses.append((bare, "aws"))
    for name, provider_id in guesses:
        try:
            _, info = get_snapshot().find_provider_model(name, None, provider_id, None)
        except LookupError:
            continue
        return KnownModel(info)
    return None
