import random
from datetime import UTC, datetime

import genai_prices
from genai_prices.data_snapshot import get_snapshot

from agent_debugger.dialects.usage import Usage
from agent_debugger.index.bundled_prices import KnownModel
from agent_debugger.model.times import to_ns

MOMENTS = datetime(2024, 3, 1, 2, tzinfo=UTC), datetime(2026, 11, 1, 18, tzinfo=UTC)


def asked(provider, info, usage, moment):
    counts = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
    )
    try:
        return float(info.calc_price(counts, provider, genai_request_timestamp=moment).total_price)
    except ValueError:
        return None


def test_our_rates_give_what_the_library_does():
    rng = random.Random(0)
    models = [(provider, info) for provider in get_snapshot().providers for info in provider.models]
    tiered = [each for each in models if "Tier" in repr(each[1].prices)]
    assert tiered
    for provider, info in rng.sample(models, 100) + tiered[:40]:
        known = KnownModel(info)
        for size in (None, 0, 977, 128_000, 200_000, 200_001, 900_000):
            cached = [rng.choice([None, 0, rng.randrange(600)]) for _ in range(2)]
            usage, moment = Usage(size, rng.choice([None, 0, 81, 4000]), *cached), rng.choice(MOMENTS)
            assert known.cost_usd(usage, to_ns(moment)) == asked(provider, info, usage, moment), (info.id, usage)
