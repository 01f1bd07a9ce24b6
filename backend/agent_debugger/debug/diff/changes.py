"""The leaves in which two JSON values differ."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from agent_debugger.debug.alignment import common_runs
from agent_debugger.model.diff import Change
from agent_debugger.model.json_values import canonical, decoded, dumps

# Parallel tool calls may be asked for in any order.
_UNORDERED = "output.tool_calls"


def changes_between(a: Any, b: Any, path: str) -> Iterator[Change]:
    """JSON within strings is compared as JSON. A missing key equals null, and 5 equals 5.0."""
    a, b = decoded(a), decoded(b)
    if isinstance(a, dict) and isinstance(b, dict):
        for key in a | b:
            yield from changes_between(a.get(key), b.get(key), path_to(path, key))
    elif isinstance(a, list) and isinstance(b, list):
        yield from _in_lists(a, b, path)
    elif a != b or isinstance(a, bool) != isinstance(b, bool):
        yield Change(path, a, b)


def _in_lists(a: list[Any], b: list[Any], path: str) -> Iterator[Change]:
    for left, right in _unequal_stretches(list(map(canonical, a)), list(map(canonical, b)), path == _UNORDERED):
        for i, j in zip_longest(left, right):
            if i is None:
                yield Change(f"{path}[{j}]", None, b[j])
            elif j is None:
                yield Change(f"{path}[{i}]", a[i], None)
            else:
                yield from changes_between(a[i], b[j], f"{path}[{j}]")


def _unequal_stretches(a: list[bytes], b: list[bytes], unordered: bool) -> list[tuple[Sequence[int], Sequence[int]]]:
    if unordered:
        return [(_unmatched(a, b), _unmatched(b, a))]
    return [(left, right) for left, right, equal in common_runs(a, b) if not equal]


def _unmatched(items: list[bytes], others: list[bytes]) -> list[int]:
    left, positions = Counter(others), []
    for position, item in enumerate(items):
        left[item] -= 1
        if left[item] < 0:
            positions.append(position)
    return positions


def path_to(path: str, key: str) -> str:
    if not key.isidentifier():
        return f"{path}[{dumps(key).decode()}]"
    return f"{path}.{key}" if path else key
