"""Forks, in SQLite."""

import json
from collections.abc import Collection

from agent_debugger.store.embedded.record import IN_LIST, Record
from agent_debugger.store.protocols import StoredFork

_COLUMNS = "id, run_id, created_at, is_running, body"


class SqliteForks:
    def __init__(self, record: Record) -> None:
        self._record = record

    def put(self, fork: StoredFork, resumption: bytes | None = None) -> None:
        row = fork.id, fork.run_id, fork.created_at, fork.is_running, fork.body, resumption
        with self._record.writing() as record:
            record.execute(f"INSERT OR REPLACE INTO forks ({_COLUMNS}, resumption) VALUES (?, ?, ?, ?, ?, ?)", row)

    def get(self, fork_id: str) -> StoredFork | None:
        return next(iter(self._select("id = ?", fork_id)), None)

    def resumption(self, fork_id: str) -> bytes | None:
        with self._record.reading() as record:
            row = record.execute("SELECT resumption FROM forks WHERE id = ?", (fork_id,)).fetchone()
        return row[0] if row else None

    def of(self, run_id: str, offset: int = 0, limit: int | None = None) -> list[StoredFork]:
        order = "ORDER BY created_at DESC, id DESC LIMIT ? OFFSET ?"
        return self._select(f"run_id = ? {order}", run_id, -1 if limit is None else limit, offset)

    def of_runs(self, run_ids: Collection[str]) -> list[StoredFork]:
        return self._select(f"run_id {IN_LIST}", json.dumps(list(run_ids)))

    def running(self) -> list[StoredFork]:
        return self._select("is_running")

    def mentioning(self, text: str) -> list[StoredFork]:
        return self._select("instr(body, ?)", text.encode())

    def remove(self, fork_id: str) -> None:
        with self._record.writing() as record:
            record.execute("DELETE FROM forks WHERE id = ?", (fork_id,))

    def erase(self, run_ids: Collection[str]) -> None:
        with self._record.writing() as record:
            record.execute(f"DELETE FROM forks WHERE run_id {IN_LIST}", (json.dumps(list(run_ids)),))

    def _select(self, condition: str, *values: object) -> list[StoredFork]:
        with self._record.reading() as record:
            rows = record.execute(f"SELECT {_COLUMNS} FROM forks WHERE {condition}", values).fetchall()
        return [StoredFork(id, run_id, at, bool(is_running), body) for id, run_id, at, is_running, body in rows]
