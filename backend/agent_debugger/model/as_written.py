"""JSON that remembers how it was spelled, for a request that is sent again: to a model, 59.90 is not 59.9."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_wanted = ContextVar("as_written", default=False)

is_wanted = _wanted.get


class WrittenNumber(float):
    text: str


class WrittenObject(dict[str, Any]):
    """One that was decoded from a string, such as a tool call's arguments."""

    text: str


@contextmanager
def as_written() -> Iterator[None]:
    """What is parsed in this block keeps its spelling. Elsewhere that would only slow reading down."""
    token = _wanted.set(True)
    try:
        yield
    finally:
        _wanted.reset(token)


def number(literal: str) -> float:
    if repr(plain := float(literal)) == literal:
        return plain
    written = WrittenNumber(plain)
    written.text = literal
    return written


def with_text(value: Any, text: str) -> Any:
    if not isinstance(value, dict):
        return value
    written = WrittenObject(value)
    written.text = text
    return written


def with_plain_numbers(fields: Any) -> Any:
    """For a typed body, whose own fields msgspec checks by their exact type."""
    if not isinstance(fields, dict):
        return fields
    return {name: float(value) if isinstance(value, WrittenNumber) else value for name, value in fields.items()}
