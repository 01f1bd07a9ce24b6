"""Token counts. Ours include cached tokens in the input and reasoning in the output, whatever the sender's do."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from agent_debugger.dialects.values import count, mapping

_INPUT = (
    "input_tokens",
    "prompt_tokens",
    "inputTokens",
    "promptTokens",
    "input",
    "prompt",
    "tokens.input_tokens",
    "prompt_eval_count",
)
_OUTPUT = (
    "output_tokens",
    "completion_tokens",
    "outputTokens",
    "completionTokens",
    "output",
    "completion",
    "tokens.output_tokens",
    "eval_count",
)
_TOTAL = ("total_tokens", "totalTokens", "total")
_CACHE_READ = (
    "cache_read.input_tokens",
    "cache_read_input_tokens",
    "cache_read_tokens",
    "cached_tokens",
    "prompt_cache_hit_tokens",
    "cached_input_tokens",
    "cachedInputTokens",
    "input_tokens.cached",
    "inputTokenDetails.cacheReadTokens",
    "input_tokens_details.cached_tokens",
    "input_token_details.cache_read",
    "prompt_tokens_details.cached_tokens",
    "prompt_details.cache_read",
    "details.cache_read_tokens",
)
_CACHE_WRITE = (
    "cache_creation.input_tokens",
    "cache_write.input_tokens",
    "cache_creation_input_tokens",
    "cache_write_input_tokens",
    "cache_creation_tokens",
    "cache_write_tokens",
    "input_tokens.cache_write",
    "inputTokenDetails.cacheWriteTokens",
    "input_token_details.cache_creation",
    "prompt_tokens_details.cache_write_tokens",
    "prompt_details.cache_write",
    "details.cache_write_tokens",
)
_REASONING = (
    "reasoning.output_tokens",
    "reasoning_tokens",
    "reasoningTokens",
    "completion_details.reasoning",
    "completion_tokens_details.reasoning_tokens",
)
_COUNTS = (_INPUT, _OUTPUT, _CACHE_READ, _CACHE_WRITE, _REASONING, _TOTAL)
# Which count each name gives, and its rank there. The first wins.
_PLACES = {name: (which, rank) for which, names in enumerate(_COUNTS) for rank, name in enumerate(names)}


class Usage(Struct, frozen=True):
    input: int | None = None
    output: int | None = None
    cache_read: int | None = None
    cache_write: int | None = None

    def __bool__(self) -> bool:
        return self.input is not None or self.output is not None


NO_USAGE = Usage()


def read_usage(counts: Mapping[str, Any]) -> Usage:
    """From counts under any of their usual names, flat or one level deep."""
    if not counts:
        return NO_USAGE
    flat = dict(counts)
    for name, details in counts.items():
        if isinstance(details, (dict, str)):
            flat |= {f"{name}.{key}": value for key, value in mapping(details).items()}
    found: list[int | None] = [None] * len(_COUNTS)
    given = [name for name, value in flat.items() if value is not None and name in _PLACES]
    for name in sorted(given, key=_PLACES.__getitem__, reverse=True):
        found[_PLACES[name][0]] = count(flat[name])
    return inclusive(*found)


def inclusive(
    input: int | None,
    output: int | None,
    cache_read: int | None = None,
    cache_write: int | None = None,
    reasoning: int | None = None,
    total: int | None = None,
) -> Usage:
    """A part was left out of its whole if it is larger than the whole, or if the sender's total says so."""
    cached, reasoned = (cache_read or 0) + (cache_write or 0), reasoning or 0
    surplus = None if total is None else total - (input or 0) - (output or 0)
    if input is not None and (cached > input or surplus in (cached, cached + reasoned)):
        input += cached
    if output is not None and (reasoned > output or surplus in (reasoned, cached + reasoned)):
        output += reasoned
    return Usage(input, output, cache_read, cache_write)


def with_cache_added(uncached: int | None, output: int | None, read: int | None, written: int | None) -> Usage:
    """For senders that are known to leave cached tokens out of the input."""
    return Usage(None if uncached is None else uncached + (read or 0) + (written or 0), output, read, written)
