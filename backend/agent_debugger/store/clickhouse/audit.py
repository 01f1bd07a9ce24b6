"""The audit trail, in ClickHouse."""

from collections.abc import Sequence
from datetime import datetime

from agent_debugger.model.audit import AuditEntry, AuditFilter, AuditPage
from agent_debugger.store.clickhouse.database import Database
from agent_debugger.store.clickhouse.schema import AUDIT
from agent_debugger.store.sql import audit


class ClickhouseAudit:
    def __init__(self, database: Database) -> None:
        self._database = database

    def append(self, entries: Sequence[AuditEntry]) -> None:
        self._database.write(AUDIT, map(audit.row_of, entries))

    def page(self, where: AuditFilter, limit: int, cursor: str | None = None) -> AuditPage:
        return audit.page(self._database.query, where, limit, cursor)

    def remove_before(self, moment: datetime) -> int:
        ((count,),) = self._database.query("SELECT count() FROM audit WHERE at < ?", [audit.bounded(moment)])
        self._database.remove(AUDIT, "at < ?", [audit.bounded(moment)])
        return int(count)
