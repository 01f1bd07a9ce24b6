"""OTLP counts nanoseconds since 1970, with 0 for unknown; the API speaks UTC."""

from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)

# Later times (from the year 2255) are taken as unknown, which leaves room to add to a signed 64-bit integer.
LATEST_NS = 9 * 10**18


def from_ns(ns: int | None) -> datetime | None:
    return _EPOCH + _MICROSECOND * (ns // 1000) if ns else None


def to_ns(moment: datetime) -> int:
    """A time with no zone is taken as UTC."""
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    return (moment - _EPOCH) // _MICROSECOND * 1000
