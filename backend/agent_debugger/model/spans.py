"""A span and its logs as plain values: what the record hands to a dialect."""

from typing import Any

from msgspec import Struct


class Event(Struct):
    """A span event or a log record."""

    name: str
    at: int
    attributes: dict[str, Any]
    body: Any = None


class Span(Struct, kw_only=True):
    """Times are nanoseconds, 0 when unknown.

    A span `from_logs` was not sent as one. It is also `inferred` if its logs name a span that has not arrived.
    """

    id: str
    parent_id: str | None = None
    name: str = ""
    start: int = 0
    end: int = 0
    failed: bool = False
    status_message: str = ""
    attributes: dict[str, Any] = {}
    events: list[Event] = []
    links: list[str] = []
    resource: dict[str, Any] = {}
    scope: str = ""
    dropped: int = 0
    size: int = 0
    serves_remote_parent: bool = False
    from_logs: bool = False
    inferred: bool = False
