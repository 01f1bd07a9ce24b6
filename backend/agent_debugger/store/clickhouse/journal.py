"""The journal, in ClickHouse."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from agent_debugger.model.times import LATEST_NS
from agent_debugger.store.clickhouse.chunks import ClickhouseChunks
from agent_debugger.store.clickhouse.database import Row
from agent_debugger.store.clickhouse.schema import BARS, CHUNKS, PENDING
from agent_debugger.store.clickhouse.tickets import Tickets
from agent_debugger.store.protocols import Chunk, Holding
from agent_debugger.store.sql.filters import LISTED


class ClickhouseJournal(Tickets, ClickhouseChunks):
    def append(self, chunks: Sequence[Chunk]) -> None:
        """Tickets come second, or an indexer could miss the chunk. A retry writes them again, in case they failed."""
        barred = self.barred({chunk.run_id for chunk in chunks})
        wanted = {(chunk.run_id, chunk.id): chunk for chunk in chunks if chunk.run_id not in barred}
        revisions = self._revisions(wanted)
        new = {key: self._database.clock.tick() for key in wanted if key not in revisions}
        self._database.write(CHUNKS, [_row(wanted[key], revision, revision) for key, revision in new.items()])
        revisions |= new
        self._queue(
            self._ticket(*key, revisions[key]) | {"spans": chunk.spans, "raw_size": chunk.raw_size}
            for key, chunk in wanted.items()
        )

    def take_over(self, chunks: Sequence[Chunk], stored_at: Mapping[str, int]) -> None:
        """From another store, with when each run was stored there, while no backend runs. It is background work."""
        tickets: dict[str, dict[str, Any]] = {}
        for chunk in chunks:
            newest_first = {"background": 1, "queued_at": LATEST_NS - stored_at[chunk.run_id]}
            ticket = tickets.setdefault(
                chunk.run_id, {"run_id": chunk.run_id, "spans": 0, "raw_size": 0} | newest_first
            )
            ticket["spans"] += chunk.spans
            ticket["raw_size"] += chunk.raw_size
        self._queue(tickets.values())
        rows = [_row(chunk, self._database.clock.tick(), stored_at[chunk.run_id]) for chunk in chunks]
        self._database.write(CHUNKS, rows)

    def span_counts(self, run_ids: Collection[str]) -> dict[str, int]:
        query = f"SELECT run_id, sum(spans) FROM chunks WHERE run_id {LISTED} GROUP BY run_id"
        return dict(self._database.query(query, [",".join(run_ids)])) if run_ids else {}

    def sizes(self) -> dict[str, int]:
        return dict(self._database.query("SELECT run_id, sum(size) FROM chunks GROUP BY run_id"))

    def stored_before(self, moment: int) -> list[str]:
        return self._runs_having("max(stored_at) < ?", [moment])

    def without_spans(self) -> list[str]:
        return self._runs_having("sum(spans) = 0", [])

    def holdings(self, run_ids: Collection[str] | None = None) -> dict[str, Holding]:
        condition, values = ("true", []) if run_ids is None else (f"run_id {LISTED}", [",".join(run_ids)])
        query = f"SELECT run_id, sum(size), max(stored_at) FROM chunks WHERE {condition} GROUP BY run_id"
        return {run_id: Holding(*rest) for run_id, *rest in self._database.query(query, values)}

    def chunk_holdings(self, run_id: str) -> dict[str, Holding]:
        rows = self._database.query("SELECT id, size, received_at FROM chunks WHERE run_id = ?", [run_id])
        return {chunk_id: Holding(*rest) for chunk_id, *rest in rows}

    def erase(self, run_ids: Collection[str]) -> None:
        listed = [",".join(run_ids)]
        for table in (CHUNKS, PENDING):
            self._database.remove(table, f"run_id {LISTED}", listed)
        self._queue(map(self._ticket, run_ids))

    def erase_chunks(self, run_id: str, ids: Collection[str]) -> None:
        keys = self._revisions([(run_id, chunk_id) for chunk_id in ids])
        self._database.write(CHUNKS, gone=keys)
        self._queue(self._ticket(*key) for key in keys)

    def bar(self, run_ids: Collection[str], until: int) -> None:
        self._database.remove(BARS, "until <= ?", [time.time_ns()])
        self._database.write(BARS, [{"run_id": run_id, "until": until} for run_id in run_ids])

    def barred(self, run_ids: Collection[str]) -> set[str]:
        query = f"SELECT run_id FROM bars WHERE run_id {LISTED} AND until > ?"
        return {run_id for (run_id,) in self._database.query(query, [",".join(run_ids), time.time_ns()])}

    def admit(self, run_ids: Collection[str]) -> None:
        self._database.write(BARS, gone=[(run_id,) for run_id in self.barred(run_ids)])

    def _runs_having(self, condition: str, values: list[Any]) -> list[str]:
        query = f"""SELECT run_id FROM chunks GROUP BY run_id HAVING {condition}
            SETTINGS optimize_aggregation_in_order = 1"""
        return [run_id for (run_id,) in self._database.query(query, values)]

    def _revisions(self, keys: Collection[tuple[str, str]]) -> dict[tuple[str, str], int]:
        """Of those chunks that are there."""
        rows = self._database.query(
            f"SELECT run_id, id, revision FROM chunks WHERE run_id {LISTED} AND id {LISTED}",
            [",".join({run_id for run_id, _ in keys}), ",".join(chunk_id for _, chunk_id in keys)],
        )
        found = {(run_id, chunk_id): revision for run_id, chunk_id, revision in rows}
        return {key: found[key] for key in keys if key in found}


def _row(chunk: Chunk, revision: int, stored_at: int) -> Row:
    return asdict(chunk) | {"size": len(chunk.data), "revision": revision, "stored_at": stored_at}
