"""The settings, in ClickHouse."""

import threading
from typing import Literal

from agent_debugger.store.clickhouse.database import Database
from agent_debugger.store.clickhouse.purging import purge
from agent_debugger.store.clickhouse.schema import SETTINGS


class ClickhouseSettings:
    """The store keeps its own apart, as every backend loads the server's again when one changes."""

    def __init__(self, database: Database, scope: Literal["server", "store"]) -> None:
        self._database = database
        self._scope = scope

    def read(self) -> dict[str, str]:
        return dict(self._database.query("SELECT key, value FROM settings WHERE scope = ?", [self._scope]))

    def write(self, changes: dict[str, str | None]) -> None:
        rows = [
            {"scope": self._scope, "key": key, "value": value or "", "is_deleted": int(value is None)}
            for key, value in changes.items()
        ]
        self._database.write(SETTINGS, rows)

    def rewrite(self, changes: dict[str, str | None]) -> None:
        self.write(changes)
        purge(self._database, [SETTINGS], threading.Event())
