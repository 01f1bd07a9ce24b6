"""The work that waits for an indexer. There is no cursor to follow, since a slow insert would be passed for good."""

from collections.abc import Collection, Iterable
from typing import Any

from agent_debugger.store.clickhouse.database import Database, Row
from agent_debugger.store.clickhouse.peers import ClickhousePeers
from agent_debugger.store.clickhouse.schema import PENDING
from agent_debugger.store.protocols import Backlog, Pending
from agent_debugger.store.sql.filters import LISTED

_IN_ORDER = "ORDER BY background, queued_at"
_QUEUE = "INSERT INTO pending (background, queued_at, revision, run_id, chunk_id, spans, raw_size)"


class Tickets:
    def __init__(self, database: Database, peers: ClickhousePeers) -> None:
        self._database = database
        self._peers = peers

    def pending(
        self, limit: int, run_id: str | None = None, but: Collection[str] = (), own: bool = False
    ) -> list[Pending]:
        if run_id is not None:
            return self.pending_of([run_id], but)[:limit]
        return self._select(f"{self._among(own)} {_IN_ORDER} LIMIT {limit + len(but):d}", [], but)[:limit]

    def pending_of(self, run_ids: Collection[str], but: Collection[str] = ()) -> list[Pending]:
        return self._select(f"run_id {LISTED} {_IN_ORDER}", [",".join(run_ids)], but) if run_ids else []

    def background_count(self) -> int:
        return int(self._database.query("SELECT count() FROM pending WHERE background = 1")[0][0])

    def backlog(self, but: Collection[str] = (), own: bool = False) -> Backlog:
        times = [queued_at for _, queued_at, _, _ in map(_key_of, but)]
        ((spans, raw_size, oldest),) = self._database.query(
            f"""SELECT sum(spans), sum(raw_size), min(queued_at) FROM pending
            WHERE background = 0 AND {self._among(own)} AND queued_at NOT IN ?""",
            [times],
        )
        return Backlog(spans, raw_size, self._database.clock.here(oldest) if oldest else None)

    def done(self, tickets: Collection[str]) -> None:
        keys = list(map(_key_of, tickets))
        # A new chunk's ticket has its time as its revision, by the clock of the backend that recorded it.
        self._database.clock.pass_over(max((at for background, at, _, _ in keys if not background), default=0))
        self._database.write(PENDING, gone=keys, revision=self._peers.stamp())

    def requeue(self) -> None:
        revision = self._database.clock.tick()
        self._database.command(
            f"""{_QUEUE} SELECT 1, ? + row_number() OVER (ORDER BY max(received_at) DESC), ?, run_id, '',
            sum(spans), sum(raw_size) FROM chunks GROUP BY run_id""",
            [revision, revision],
        )
        self._database.remove(PENDING, "background = 1 AND revision < ?", [revision])

    def requeue_run(self, run_id: str) -> str:
        row = self._ticket(run_id) | {"background": 1}
        self._database.write(PENDING, [row])
        return _ticket_of(*(row[name] for name in PENDING.key))

    def queue_strays(self, since: int) -> None:
        """For chunks whose backend died before it wrote their tickets."""
        self._database.command(
            f"""{_QUEUE} SELECT 0, revision, revision, run_id, id, spans, raw_size FROM chunks
            WHERE revision >= ? AND stored_at = revision
                AND revision NOT IN (SELECT queued_at FROM pending WHERE background = 0) SETTINGS final = 0""",
            [since],
        )

    def _queue(self, tickets: Iterable[Row]) -> None:
        self._database.write(PENDING, tickets)

    def _ticket(self, run_id: str, chunk_id: str = "", at: int | None = None) -> dict[str, Any]:
        """With the same `at` it is the same row, which stays done if it was."""
        at = at or self._database.clock.tick()
        return {"background": 0, "queued_at": at, "revision": at, "run_id": run_id, "chunk_id": chunk_id}

    def _among(self, own: bool) -> str:
        return self._peers.own_runs if own else "true"

    def _select(self, condition: str, values: list[Any], but: Collection[str]) -> list[Pending]:
        query = f"SELECT {', '.join(PENDING.key)}, spans, raw_size FROM pending WHERE {condition}"
        found = [
            Pending(_ticket_of(background, at, run_id, chunk_id), run_id, chunk_id or None, spans, raw_size)
            for background, at, run_id, chunk_id, spans, raw_size in self._database.query(query, values)
        ]
        return [each for each in found if each.ticket not in but]


def _ticket_of(*key: object) -> str:
    return "-".join(map(str, key))


def _key_of(ticket: str) -> tuple[int, int, str, str]:
    background, queued_at, run_id, chunk_id = ticket.split("-")
    return int(background), int(queued_at), run_id, chunk_id
