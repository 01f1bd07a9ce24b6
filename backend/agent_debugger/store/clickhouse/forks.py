"""Forks, in ClickHouse. Each notes the backend that saved it, which is the one that runs it."""

from collections.abc import Collection
from dataclasses import asdict

from agent_debugger.store.clickhouse.database import Database
from agent_debugger.store.clickhouse.peers import ClickhousePeers
from agent_debugger.store.clickhouse.schema import FORKS
from agent_debugger.store.protocols import StoredFork
from agent_debugger.store.sql.filters import LISTED


class ClickhouseForks:
    def __init__(self, database: Database, peers: ClickhousePeers) -> None:
        self._database = database
        self._peers = peers

    def put(self, fork: StoredFork, resumption: bytes | None = None) -> None:
        self._database.write(FORKS, [asdict(fork) | {"backend": self._peers.id, "resumption": resumption}])

    def get(self, fork_id: str) -> StoredFork | None:
        return next(iter(self._select("id = ?", fork_id)), None)

    def resumption(self, fork_id: str) -> bytes | None:
        rows = self._database.query("SELECT resumption AS bytes FROM forks WHERE id = ?", [fork_id])
        return rows[0][0] if rows else None

    def of(self, run_id: str, offset: int = 0, limit: int | None = None) -> list[StoredFork]:
        page = f"OFFSET {offset:d}" if limit is None else f"LIMIT {limit:d} OFFSET {offset:d}"
        return self._select(f"run_id = ? ORDER BY created_at DESC, id DESC {page}", run_id)

    def of_runs(self, run_ids: Collection[str]) -> list[StoredFork]:
        return self._select(f"run_id {LISTED}", ",".join(run_ids))

    def running(self) -> list[StoredFork]:
        """The backends are read second, or one that started meanwhile would pass for dead."""
        runners = dict(self._database.query("SELECT id, backend FROM forks WHERE is_running"))
        if not (runners and self._peers.knows_who_is_dead):
            return []
        alive = self._peers.others()
        unattended = [fork_id for fork_id, backend in runners.items() if backend not in alive]
        return self._select(f"id {LISTED} AND is_running", ",".join(unattended)) if unattended else []

    def mentioning(self, text: str) -> list[StoredFork]:
        return self._select("position(body, ?) > 0", text)

    def remove(self, fork_id: str) -> None:
        self._database.remove(FORKS, "id = ?", [fork_id])

    def erase(self, run_ids: Collection[str]) -> None:
        self._database.remove(FORKS, f"run_id {LISTED}", [",".join(run_ids)])

    def _select(self, condition: str, value: str) -> list[StoredFork]:
        query = f"SELECT id, run_id, created_at, is_running, body AS bytes FROM forks WHERE {condition}"
        return [StoredFork(*row) for row in self._database.query(query, [value])]
