"""How people name a time on the command line."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from agent_debugger.model.errors import Invalid

_AMOUNT = re.compile(r"(\d+(?:\.\d+)?) *([smhdw]) *")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def moment(text: str | None, flag: str) -> datetime | None:
    """A duration counts back from now. A time with no zone is on this machine's clock."""
    if text is None:
        return None
    with suppress(ValueError, OverflowError, OSError):
        if amounts := _AMOUNT.findall(text) if not _AMOUNT.sub("", text) else []:
            return datetime.now(UTC) - timedelta(seconds=sum(float(n) * _SECONDS[unit] for n, unit in amounts))
        return datetime.fromisoformat(text).astimezone(UTC)
    raise Invalid(
        f"{flag} takes a duration such as 30m, 2h or 7d, or a time such as 2026-03-01T09:00, not {text[:40]!a}."
    )
