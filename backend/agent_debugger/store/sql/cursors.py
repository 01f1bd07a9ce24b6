"""The cursor of a list that is in order of time, and then of id."""

import re
from datetime import datetime

from agent_debugger.model.errors import BadCursor
from agent_debugger.model.times import LATEST_NS, to_ns

_CURSOR = re.compile("([0-9]{1,19})-([0-9a-f]{32})")


def cursor_at(moment: datetime, id: str) -> str:
    return f"{to_ns(moment)}-{id}"


def read_cursor(cursor: str) -> tuple[int, str]:
    parts = _CURSOR.fullmatch(cursor)
    if not parts or int(parts[1]) > LATEST_NS:
        raise BadCursor
    return int(parts[1]), parts[2]
