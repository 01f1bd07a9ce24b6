"""The audit trail, in SQLite."""

from collections.abc import Sequence
from datetime import datetime

from agent_debugger.model.audit import AuditEntry, AuditFilter, AuditPage
from agent_debugger.store.embedded.record import Record
from agent_debugger.store.sql import audit

_APPEND = "INSERT OR IGNORE INTO audit VALUES (:at, :id, :actor, :action, :is_refused, :subject, :body)"


class SqliteAudit:
    def __init__(self, record: Record) -> None:
        self._record = record

    def append(self, entries: Sequence[AuditEntry]) -> None:
        with self._record.writing() as record:
            record.executemany(_APPEND, map(audit.row_of, entries))

    def page(self, where: AuditFilter, limit: int, cursor: str | None = None) -> AuditPage:
        with self._record.reading() as record:
            return audit.page(lambda query, values: record.execute(query, values).fetchall(), where, limit, cursor)

    def remove_before(self, moment: datetime) -> int:
        with self._record.writing() as record:
            return record.execute("DELETE FROM audit WHERE at < ?", (audit.bounded(moment),)).rowcount
