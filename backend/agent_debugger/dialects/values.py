"""Senders put any type in any attribute. These give the type that a reader needs, or None."""

import ast
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

from agent_debugger.model import as_written
from agent_debugger.model.json_values import as_text, decoded, loads
from agent_debugger.model.native import MAX_TOKENS

# What senders write in place of content that they were told not to capture.
HIDDEN = frozenset({"__REDACTED__", "<REDACTED>", "[REDACTED]", "<elided>", "<not specified>", "redacted-by-litellm"})

# Looking a whole conversation up among them would hash it.
_LONGEST_HIDDEN = max(map(len, HIDDEN))
_MAY_BE_ENCODED = re.compile(r'["(]|\s*[\[{]')
_PYTHON_CONTAINER = re.compile(r"[\[({]+['\"]|\(\)$")
_LONGEST_PYTHON_LITERAL = 2 << 20
_LONGEST_REMEMBERED = 200_000

Result = TypeVar("Result")


def remembered(read: Callable[[Any], Result]) -> Callable[[Any], Result]:
    """For a text that every model call repeats. The result is shared, so it is never changed."""
    cached = lru_cache(maxsize=64)(lambda value, _: read(value))
    last = ""

    def read_once(value: Any) -> Result:
        nonlocal last
        if not isinstance(value, str) or len(value) >= _LONGEST_REMEMBERED:
            return read(value)
        # Comparing is far quicker than hashing, and the last one knows its hash.
        last = same = before if value == (before := last) else value
        return cached(same, as_written.is_wanted())

    return read_once


def first(source: Mapping[str, Any], *keys: str) -> Any:
    for key in keys:
        if (value := source.get(key)) is not None:
            return value
    return None


def take(source: dict[str, Any], *keys: str) -> Any:
    """Like `first`, and removes the key: content that was read is not repeated as metadata."""
    for key in keys:
        if (value := source.get(key)) is not None:
            del source[key]
            return None if isinstance(value, str) and len(value) <= _LONGEST_HIDDEN and value in HIDDEN else value
    return None


def text(value: Any) -> str | None:
    if value is None:
        return None
    if isinstance(value, str):
        return value if value and value not in HIDDEN else None
    return as_text(value)


def parsed(value: Any) -> Any:
    """Undoes a sender's encoding of a value: as JSON, as JSON twice, or as Python's repr."""
    if not isinstance(value, str) or not _MAY_BE_ENCODED.match(value):
        return value
    if value.startswith('"'):
        with suppress(ValueError):
            value = loads(value)
    value = decoded(value)
    if isinstance(value, str) and len(value) < _LONGEST_PYTHON_LITERAL and _PYTHON_CONTAINER.match(value):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return loads(json.dumps(ast.literal_eval(value)))
    return value


def number(value: Any) -> float | None:
    if value is None or isinstance(value, bool):
        return None
    try:
        parsed = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return parsed if 0 <= parsed <= MAX_TOKENS else None


def count(value: Any) -> int | None:
    if type(value) is int:
        return value if 0 <= value <= MAX_TOKENS else None
    parsed = number(value)
    return None if parsed is None else int(parsed)


def flag(value: Any) -> bool:
    return value in (True, "true", "True", "1")


def mapping(value: Any) -> dict[str, Any]:
    value = decoded(value)
    return value if isinstance(value, dict) else {}


def sequence(value: Any) -> list[Any]:
    """A list as it is, a single value as a list of one."""
    value = decoded(value)
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def prefixed(source: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    return {key[len(prefix) :]: value for key, value in source.items() if key.startswith(prefix)}
