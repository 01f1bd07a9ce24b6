"""Which steps and sessions are open around the running code. They travel in OpenTelemetry's context.

A block that spans a `yield` may be left in another thread or task than it was entered in, or long after its caller
moved on. Tokens allow neither, so each entry keeps the context to go back to.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeVar, cast

from opentelemetry import context, trace

Owner = TypeVar("Owner")

_KEY = context.create_key("agent_debugger.open")


class _Entry(NamedTuple):
    owner: object
    before: context.Context


def enter(owner: object, span: trace.Span | None = None) -> None:
    inside = context.set_value(_KEY, (*_entries(), _Entry(owner, context.get_current())))
    context.attach(inside if span is None else trace.set_span_in_context(span, inside))


def leave(owner: object) -> None:
    """Does nothing where `owner` is not open."""
    for entry in reversed(_entries()):
        if entry.owner is owner:
            context.attach(entry.before)
            return


def enclosing(kind: type[Owner]) -> Iterator[Owner]:
    """The outermost first."""
    return (entry.owner for entry in _entries() if isinstance(entry.owner, kind))


def _entries() -> tuple[_Entry, ...]:
    return cast(tuple[_Entry, ...], context.get_value(_KEY) or ())


class OwnContext:
    """For code that is suspended and resumed: inside each `with`, the context is as that code last left it."""

    def __init__(self, owner: object) -> None:
        self._owner = owner
        self._other = context.get_current()

    def __enter__(self) -> None:
        self._swap()

    def __exit__(self, kind: object, *_: object) -> None:
        # The garbage collector closes an abandoned coroutine in the middle of unrelated code.
        if kind is not GeneratorExit or any(entry.owner is self._owner for entry in _entries()):
            self._swap()

    def _swap(self) -> None:
        other, self._other = self._other, context.get_current()
        context.attach(other)
