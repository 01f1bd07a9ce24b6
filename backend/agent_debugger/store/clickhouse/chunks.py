"""Reads chunks out of the record. A chunk's revision is its place in the order of arrival."""

from collections.abc import Collection, Mapping

from agent_debugger.store.clickhouse.address import Address
from agent_debugger.store.clickhouse.database import Database
from agent_debugger.store.protocols import Chunk
from agent_debugger.store.sql.filters import LISTED


class ClickhouseChunks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def chunk_ids(self, run_id: str) -> list[str]:
        return self.chunk_ids_of([run_id]).get(run_id, [])

    def chunks(self, run_id: str, ids: Collection[str]) -> list[Chunk]:
        return self.chunks_of({run_id: ids})

    def chunk_ids_of(self, run_ids: Collection[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        query = f"SELECT run_id, id FROM chunks WHERE run_id {LISTED} ORDER BY revision"
        for run_id, chunk_id in self._database.query(query, [",".join(run_ids)]):
            found.setdefault(run_id, []).append(chunk_id)
        return found

    def chunks_of(self, ids: Mapping[str, Collection[str]]) -> list[Chunk]:
        if not (wanted := {(run_id, chunk_id) for run_id, each in ids.items() for chunk_id in each}):
            return []
        rows = self._database.query(
            f"""SELECT id, run_id, signal, received_at, spans, raw_size, data FROM chunks
            WHERE run_id {LISTED} AND id {LISTED} ORDER BY revision""",
            [",".join(ids), ",".join(chunk_id for _, chunk_id in wanted)],
        )
        return [chunk for row in rows if ((chunk := Chunk(*row)).run_id, chunk.id) in wanted]


def open_chunks(address: Address) -> ClickhouseChunks:
    """For another process than the store's."""
    return ClickhouseChunks(Database(address))
