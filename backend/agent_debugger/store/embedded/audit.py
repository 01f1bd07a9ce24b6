"""The audit trail, in SQLite."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec

from agent_debugger.model.audit import AuditEntry, AuditFilter, AuditPage
from agent_debugger.model.json_values import as_text
from agent_debugger.model.times import LATEST_NS, to_ns
from agent_debugger.store.embedded.cursors import cursor_at, read_cursor
from agent_debugger.store.embedded.record import Record

_decode = msgspec.json.Decoder(AuditEntry).decode


class SqliteAudit:
    def __init__(self, record: Record) -> None:
        self._record = record

    def append(self, entries: Sequence[AuditEntry]) -> None:
        with self._record.writing() as record:
            record.executemany("INSERT OR IGNORE INTO audit VALUES (?, ?, ?, ?, ?, ?, ?)", map(_row, entries))

    def page(self, where: AuditFilter, limit: int, cursor: str | None = None) -> AuditPage:
        given = {
            "actor = ?": where.actor,
            "action = ?": where.action,
            "is_refused = ?": where.refused,
            "instr(subject, ?)": where.q and where.q.casefold(),
            "at >= ?": where.since and _bounded(where.since),
            "at <= ?": where.until and _bounded(where.until),
        }
        terms = {condition: value for condition, value in given.items() if value is not None}
        conditions = " AND ".join(["(at, id) < (?, ?)", *terms])
        values = [*(read_cursor(cursor) if cursor else (LATEST_NS, "")), *terms.values(), limit + 1]
        with self._record.reading() as record:
            rows = record.execute(
                f"SELECT body FROM audit WHERE {conditions} ORDER BY at DESC, id DESC LIMIT ?", values
            )
            found = [_decode(body) for (body,) in rows]
        if len(found) <= limit:
            return AuditPage(found, None)
        return AuditPage(found[:limit], cursor_at(found[limit - 1].at, found[limit - 1].id))

    def remove_before(self, moment: datetime) -> int:
        with self._record.writing() as record:
            return record.execute("DELETE FROM audit WHERE at < ?", (_bounded(moment),)).rowcount


def _row(entry: AuditEntry) -> tuple[Any, ...]:
    subject = f"{entry.target}\n{entry.detail or ''}".casefold()
    is_refused = (entry.status or 0) >= 400
    return to_ns(entry.at), entry.id, entry.actor, entry.action, is_refused, subject, as_text(entry)


def _bounded(moment: datetime) -> int:
    return min(max(to_ns(moment), 0), LATEST_NS)
