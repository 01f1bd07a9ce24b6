"""What runs can be grouped by, and the filter that picks one group."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from agent_debugger.model.errors import Invalid
from agent_debugger.model.runs import METADATA, RunFilter
from agent_debugger.model.times import LATEST_NS, to_ns
from agent_debugger.model.traits import TraitKind, trait
from agent_debugger.store.analytics import Analytics, GroupBy

FILTERS = (
    "agent",
    "version",
    "prompt_version",
    "model",
    "tool",
    "user_id",
    "session_id",
    "tag",
    "service",
    "environment",
    "status",
    "outcome",
    "forked_from",
    "fork_id",
)
PERIODS = {"hour": 3600, "day": 86_400}

_OTHER_NAMES = {"user": "user_id", "session": "session_id", "prompt": "prompt_version"}
_OF_MANY: dict[str, TraitKind] = {"tool": "tool", "model": "model", "tag": "tag"}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def grouping(name: str) -> GroupBy:
    """Raises Invalid."""
    name = _OTHER_NAMES.get(name, name)
    if name in FILTERS or name.startswith(METADATA):
        return name
    if name in PERIODS:
        return PERIODS[name]
    known = ", ".join([*FILTERS, *PERIODS])
    raise Invalid(f"Runs cannot be grouped by {name[:80]!r}. Use metadata.<key>, or one of: {known}.")


def filter_named(name: str) -> str:
    if name in FILTERS or name.startswith(METADATA):
        return name
    raise Invalid(f"`lacks` takes metadata.<key> or one of {', '.join(FILTERS)}, not {name[:80]!r}.")


def without_forks(analytics: Analytics, where: RunFilter, group_by: str | None) -> RunFilter:
    """Unless the question is about forks. With none to leave out, the filter stays as plain as it was."""
    if where.forks is not None or where.forked_from or where.fork_id or group_by in ("forked_from", "fork_id"):
        return where
    return replace(where, forks=False) if analytics.count(RunFilter(forks=True, all=True)) else where


def unsaid_filter(where: RunFilter) -> dict[str, str]:
    """What a list of runs must be told, as it has forks where figures leave them out."""
    return {"forks": "false"} if where.forks is False else {}


def shown_key(by: GroupBy | None, stored: str | None) -> str | None:
    """A period is known by its start, and a day by its date."""
    if not (isinstance(by, int) and stored):
        return stored
    start = _EPOCH + timedelta(seconds=int(stored))
    return _written(start) if by % PERIODS["day"] else start.date().isoformat()


def filter_for(where: RunFilter, by: GroupBy | None, key: str | None) -> dict[str, str]:
    picks = unsaid_filter(where)
    if by is None:
        return picks
    if isinstance(by, int):
        since, until = _bounds(where, by, key or "")
        return picks | {"since": _written(since), "until": _written(until)}
    return picks | ({"lacks": by} if key is None else _having(where, by, key))


def within(where: RunFilter, by: GroupBy, key: str | None) -> RunFilter:
    if isinstance(by, int):
        since, until = _bounds(where, by, key or "")
        return replace(where, since=since, until=until)
    if key is None:
        return replace(where, lacks=[*where.lacks, by])
    if by.startswith(METADATA):
        return replace(where, metadata=where.metadata | {by.removeprefix(METADATA): key})
    change: dict[str, Any] = _having(where, by, key)
    return replace(where, **change)


def _having(where: RunFilter, name: str, key: str) -> dict[str, str]:
    """A trait serves where the parameter cannot: it already names another tool, or would be empty."""
    if name in _OF_MANY and where.trait is None and (not key or getattr(where, name) not in (None, key)):
        return {"trait": trait(_OF_MANY[name], key)}
    return {name: key}


def _bounds(where: RunFilter, seconds: int, key: str) -> tuple[datetime, datetime]:
    """Both inclusive, and within those of the filter."""
    try:
        start = to_ns(datetime.fromisoformat(key))
    except ValueError:
        start = -1
    if not 0 <= start < LATEST_NS:
        raise Invalid(f"A period is named by its start, such as 2026-03-01, not {key[:40]!r}.")
    end = start + seconds * 10**9 - 1000
    since = min(max(start, to_ns(where.since)), end + 1000) if where.since else start
    until = max(min(end, to_ns(where.until)), start - 1000) if where.until else end
    return _EPOCH + timedelta(microseconds=since // 1000), _EPOCH + timedelta(microseconds=until // 1000)


def _written(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")
