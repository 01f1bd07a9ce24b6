"""The audit trail's rows, and its pages."""

from datetime import datetime
from typing import Any

import msgspec

from agent_debugger.model.audit import AuditEntry, AuditFilter, AuditPage
from agent_debugger.model.json_values import as_text
from agent_debugger.model.times import LATEST_NS, to_ns
from agent_debugger.store.sql.cursors import cursor_at, read_cursor
from agent_debugger.store.sql.filters import Query

_decode = msgspec.json.Decoder(AuditEntry).decode


def row_of(entry: AuditEntry) -> dict[str, Any]:
    return {
        "at": to_ns(entry.at),
        "id": entry.id,
        "actor": entry.actor,
        "action": entry.action,
        "is_refused": (entry.status or 0) >= 400,
        "subject": f"{entry.target}\n{entry.detail or ''}".casefold(),
        "body": as_text(entry),
    }


def page(query: Query, where: AuditFilter, limit: int, cursor: str | None) -> AuditPage:
    given = {
        "actor = ?": where.actor,
        "action = ?": where.action,
        "is_refused = ?": where.refused,
        "instr(subject, ?) > 0": where.q and where.q.casefold(),
        "at >= ?": where.since and bounded(where.since),
        "at <= ?": where.until and bounded(where.until),
    }
    terms = {condition: value for condition, value in given.items() if value is not None}
    conditions = " AND ".join(["(at, id) < (?, ?)", *terms])
    values = [*(read_cursor(cursor) if cursor else (LATEST_NS, "")), *terms.values(), limit + 1]
    rows = query(f"SELECT body FROM audit WHERE {conditions} ORDER BY at DESC, id DESC LIMIT ?", values)
    found = [_decode(body) for (body,) in rows]
    if len(found) <= limit:
        return AuditPage(found, None)
    return AuditPage(found[:limit], cursor_at(found[limit - 1].at, found[limit - 1].id))


def bounded(moment: datetime) -> int:
    return min(max(to_ns(moment), 0), LATEST_NS)
