"""The arguments and settings that are short enough to recur across runs, and so to be traits."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from agent_debugger.model.json_values import as_text

_SETTINGS = ("temperature", "top_p", "max_tokens", "max_completion_tokens", "reasoning_effort")
_MOST_ARGUMENTS = 12
_LONGEST = 40


def short_arguments(tool: str, arguments: Any) -> list[tuple[str, str, Any]]:
    """Each is the tool, a name and a value. A bare value has the name `input`."""
    named = _leaves(arguments) if isinstance(arguments, dict) else [("input", arguments)]
    return [(tool, name, _plain(value)) for name, value in islice(named, _MOST_ARGUMENTS) if _is_short(value)]


def short_settings(settings: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
    return tuple((name, _plain(settings[name])) for name in _SETTINGS if _is_short(settings.get(name)))


def _leaves(arguments: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Nested ones are named as `options.force` is, and come last, so that a large object crowds out no others."""
    queue = [("", arguments)]
    for prefix, members in queue:
        for key, value in islice(members.items(), _MOST_ARGUMENTS):
            if len(name := f"{prefix}{key}") > _LONGEST:
                continue
            if isinstance(value, dict):
                queue.append((f"{name}.", value))
            else:
                yield name, value


def _is_short(value: Any) -> bool:
    return len(value) <= _LONGEST if isinstance(value, str) else isinstance(value, int | float)


def _plain(value: Any) -> Any:
    """True would equal 1 as a key, and 5.0 would not be written as 5."""
    if isinstance(value, bool):
        return as_text(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value
