"""The backends that share the store, and which of them indexes which runs.

ClickHouse has no locks. A backend writes its claim and then reads those of the others, and keeps only the shards
that nobody else claims: of two that claim at once, at least one sees the other. A claim lapses unless it is renewed.
"""

import secrets
import threading
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from agent_debugger.model.errors import Superseded
from agent_debugger.store.clickhouse.database import Database
from agent_debugger.store.clickhouse.schema import BACKENDS, MESSAGES, PENDING
from agent_debugger.store.protocols import Message, Topic

SHARDS = 32
LEASE_SECONDS = 8.0

# So that a write that begins within the lease also ends within it.
_USABLE_SHARE = 0.75
# A message may become visible after later ones did.
_LATE_NS = 30 * 10**9
_PROCESS = secrets.token_hex(8)


class _Backend(NamedTuple):
    id: str
    is_server: bool
    shards: list[int]


class ClickhousePeers:
    may_come = True

    def __init__(self, database: Database) -> None:
        self.id = secrets.token_hex(8)
        self._database = database
        self._lock = threading.Lock()
        self._is_server = self._has_joined = self._has_lapsed = False
        self._others: list[_Backend] = []
        self._held: frozenset[int] = frozenset()
        self._due: frozenset[int] = frozenset()
        self._usable_until = self._doubtful_until = 0
        self._written_late: set[str] = set()
        self._heard: set[tuple[int, str]] = set()
        self._listened_at = database.clock.tick()

    @property
    def are_there(self) -> bool:
        return bool(self._others)

    @property
    def leads(self) -> bool:
        return 0 in self._held and not self._has_lapsed

    @property
    def knows_who_is_dead(self) -> bool:
        """After an outage, the others need a while to renew their claims too."""
        return not self._has_joined or self._doubtful_until < self._database.clock.tick() < self._usable_until

    @property
    def must_regroup(self) -> bool:
        return self._has_lapsed or self._due != self._held

    @property
    def own_runs(self) -> str:
        """As a condition on `run_id`."""
        held = self._held
        return "true" if len(held) == SHARDS else f"has({sorted(held)}, CRC32(run_id) % {SHARDS})"

    def indexes(self, run_id: str) -> bool:
        return zlib.crc32(run_id.encode()) % SHARDS in self._held

    def join(self, is_server: bool) -> None:
        self._is_server, self._has_joined = is_server, True
        self.renew()
        self.regroup()

    def renew(self) -> None:
        self._database.set_clock()
        with self._lock:
            self._claim(self._held)

    def regroup(self) -> None:
        with self._lock:
            self._queue_late_writes()
            wanted = self._due
            self._held &= wanted
            self._claim(wanted)
            self._held = wanted & self._due
            self._has_lapsed = False

    def leave(self) -> None:
        if self._has_joined:
            with self._lock:
                self._held = self._due = frozenset()
                self._database.write(BACKENDS, gone=[(self.id,)])

    def stamp(self) -> int:
        """The revision for an indexer's write. It is below any of the next holder's, however late the write lands."""
        revision = self._database.clock.tick()
        self._has_lapsed |= self._has_joined and revision > self._usable_until
        if self._has_lapsed:
            raise Superseded
        return revision

    @contextmanager
    def writing(self, run_ids: Collection[str]) -> Iterator[int]:
        """Gives a stamp. The next holder cannot have removed rows that land late, so their runs are read again."""
        revision = self.stamp()
        try:
            yield revision
        finally:
            if self._has_joined and (self._has_lapsed or self._database.clock.tick() > self._usable_until):
                self._written_late.update(run_ids)

    def others(self) -> list[str]:
        return [each.id for each in self._read_others()]

    def tell(self, topic: Topic, ids: Collection[str]) -> None:
        row = {"sent_at": self._database.clock.tick(), "sender": self.id, "topic": topic, "ids": list(ids)}
        self._database.write(MESSAGES, [row])

    def news(self) -> list[Message]:
        now = self._database.clock.tick()
        query = "SELECT sent_at, sender, topic, ids FROM messages WHERE sent_at > ? AND sender != ? ORDER BY sent_at"
        rows = self._database.query(query, [self._listened_at - _LATE_NS, self.id])
        news = [Message(topic, ids) for sent_at, sender, topic, ids in rows if (sent_at, sender) not in self._heard]
        self._heard, self._listened_at = {(sent_at, sender) for sent_at, sender, _, _ in rows}, now
        return news

    def _queue_late_writes(self) -> None:
        tick = self._database.clock.tick
        self._database.write(PENDING, [{"queued_at": tick(), "run_id": run_id} for run_id in self._written_late])
        self._written_late.clear()

    def _claim(self, shards: frozenset[int]) -> None:
        """Then works out which shards are due to this backend, and free."""
        clock = self._database.clock
        now, lease = clock.tick(), round(LEASE_SECONDS * 1e9)
        row = {"id": self.id, "process": _PROCESS, "is_server": self._is_server, "shards": sorted(shards)}
        self._database.write(BACKENDS, [row | {"until": now + lease}], revision=now)
        if 0 < self._usable_until < clock.tick():
            self._has_lapsed |= bool(self._held)
            self._doubtful_until = now + lease
        self._usable_until = now + round(lease * _USABLE_SHARE)
        self._others = others = self._read_others()
        everyone = [_Backend(self.id, self._is_server, []), *others]
        # A command indexes only while no server does.
        indexers = sorted(each.id for each in everyone if each.is_server) or sorted(each.id for each in everyone)
        share = range(indexers.index(self.id), SHARDS, len(indexers)) if self.id in indexers else ()
        self._due = frozenset(share).difference(*(each.shards for each in others))

    def _read_others(self) -> list[_Backend]:
        """chdb admits one process, so a backend of any other has died."""
        rows = self._database.query(
            "SELECT id, is_server, shards FROM backends WHERE id != ? AND until > ? AND (process = ? OR ?)",
            [self.id, self._database.clock.tick(), _PROCESS, self._database.address.folder is None],
        )
        return [_Backend(*row) for row in rows]
