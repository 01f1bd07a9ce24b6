"""A model's sentences, in ClickHouse."""

from collections.abc import Collection

from agent_debugger.model.json_values import as_text
from agent_debugger.store.clickhouse.database import Database
from agent_debugger.store.clickhouse.schema import NARRATIONS
from agent_debugger.store.sql.filters import AMONG, LISTED


class ClickhouseNarrations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, run_id: str, keys: Collection[str]) -> dict[str, str]:
        query = f"SELECT key, sentence FROM narrations WHERE run_id = ? AND key {AMONG}"
        return dict(self._database.query(query, [run_id, as_text(list(keys))]))

    def put(self, run_id: str, sentences: dict[str, str]) -> None:
        rows = [{"run_id": run_id, "key": key, "sentence": sentence} for key, sentence in sentences.items()]
        self._database.write(NARRATIONS, rows)

    def erase(self, run_ids: Collection[str]) -> None:
        self._database.remove(NARRATIONS, f"run_id {LISTED}", [",".join(run_ids)])
