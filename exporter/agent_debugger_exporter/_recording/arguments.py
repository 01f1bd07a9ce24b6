"""A call's arguments by name, also when they do not fit the function: that is a failure worth reading."""

import inspect
from collections.abc import Callable
from typing import Any

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
# Frameworks pass these to a tool beside what the model asked for. They hold the whole run, and often its credentials.
_INJECTED = frozenset({"RunContext", "RunContextWrapper", "ToolContext", "ToolRuntime"})


class ArgumentNames:
    def __init__(self, function: Callable[..., Any]) -> None:
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except Exception:  # A built-in has no signature, and a lazy annotation may not resolve yet.
            parameters = []
        self._positional = [each.name for each in parameters if each.kind in _POSITIONAL]
        self._rest = next((each.name for each in parameters if each.kind is each.VAR_POSITIONAL), "args")

    def of(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        """Only what the caller gave, without defaults, so that it compares with what a model asked for."""
        named = dict(zip(self._positional, args, strict=False))
        first = self._positional[0] if named else None
        if first == "self" or (first == "cls" and isinstance(args[0], type)):
            del named[first]
        if rest := args[len(self._positional) :]:
            named[self._rest] = rest
        return {name: value for name, value in (named | kwargs).items() if type(value).__name__ not in _INJECTED}
