"""Opens a store in ClickHouse."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial

from agent_debugger.model.errors import CannotStart, NoBackups, Unavailable
from agent_debugger.store.clickhouse import purging, schema
from agent_debugger.store.clickhouse.address import Address
from agent_debugger.store.clickhouse.analytics import ClickhouseAnalytics
from agent_debugger.store.clickhouse.annotations import ClickhouseAnnotations
from agent_debugger.store.clickhouse.audit import ClickhouseAudit
from agent_debugger.store.clickhouse.chunks import open_chunks
from agent_debugger.store.clickhouse.database import Database
from agent_debugger.store.clickhouse.forks import ClickhouseForks
from agent_debugger.store.clickhouse.journal import ClickhouseJournal
from agent_debugger.store.clickhouse.narrations import ClickhouseNarrations
from agent_debugger.store.clickhouse.peers import ClickhousePeers
from agent_debugger.store.clickhouse.runs import ClickhouseRuns
from agent_debugger.store.clickhouse.search import ClickhouseSearch
from agent_debugger.store.clickhouse.settings import ClickhouseSettings
from agent_debugger.store.clickhouse.table import Table
from agent_debugger.store.protocols import Chunks, Snapshot

# Longer than any insert takes.
_LATE_NS = 60 * 10**9
_WITH_CONTENT = (schema.CHUNKS, schema.ANNOTATIONS, schema.NARRATIONS, schema.FORKS, schema.AUDIT, schema.SETTINGS)
_PURGED = (*_WITH_CONTENT, schema.BARS, *schema.DERIVED)


class ClickhouseStore:
    def __init__(self, address: Address) -> None:
        """Raises CannotStart."""
        self._database = database = Database(address)
        self.notes = ClickhouseSettings(database, "store")
        self.peers = ClickhousePeers(database)
        self.journal = ClickhouseJournal(database, self.peers)
        self.settings = ClickhouseSettings(database, "server")
        self.runs = ClickhouseRuns(database, self.peers)
        self.search = ClickhouseSearch(database, self.peers)
        self.analytics = ClickhouseAnalytics(database)
        self.annotations, self.narrations = ClickhouseAnnotations(database), ClickhouseNarrations(database)
        self.forks, self.audit = ClickhouseForks(database, self.peers), ClickhouseAudit(database)
        with ExitStack() as opened:
            opened.callback(database.close)
            try:
                database.create()
                self._make_tables()
            except Unavailable as error:
                raise CannotStart(str(error)) from error
            opened.pop_all()

    def snapshot(self) -> Snapshot:
        raise NoBackups

    def disk_space(self) -> tuple[int, int]:
        """Of all replicas together."""
        database = self._database
        ((used, free),) = database.query(
            f"""SELECT (SELECT sum(bytes_on_disk) FROM {database.system("parts")} WHERE database = ? AND active),
            (SELECT sum(free_space) FROM {database.system("disks")} WHERE name = 'default')""",
            [database.address.database],
        )
        return used or 0, free or 0

    def record_bytes(self) -> tuple[int, int]:
        query = "SELECT sum(size), sumIf(size, run_id IN (SELECT id FROM runs WHERE has_agent)) FROM chunks"
        ((whole, with_agent),) = self._database.query(query)
        return whole, with_agent

    def chunk_opener(self) -> Callable[[], Chunks] | None:
        address = self._database.address
        return None if address.folder else partial(open_chunks, address)

    def compact(self, quiet_since: int, stopping: threading.Event) -> bool:
        """It packs nothing, but is the time to look for chunks that have no ticket."""
        if self.peers.leads:
            now = self._database.clock.tick()
            self.journal.queue_strays(int(self.notes.read().get("swept_at", 0)) - _LATE_NS)
            self.notes.write({"swept_at": str(now)})
        return False

    def shrink(self, stopping: threading.Event) -> None:
        purging.shrink(self._database, _PURGED, stopping)

    def purge(self, stopping: threading.Event) -> None:
        purging.purge(self._database, _PURGED, stopping)

    def close(self) -> None:
        with suppress(Unavailable):  # Its claim then lapses.
            self.peers.leave()
        self._database.close()

    def _make_tables(self) -> None:
        database, address = self._database, self._database.address
        engines = dict(database.query("SELECT name, engine FROM system.tables WHERE database = ?", [address.database]))
        self._refuse_other_tables(engines)
        self._create([table for table in schema.RECORD if table.name not in engines])
        if "format" not in self.notes.read():
            self.notes.write({"format": str(schema.FORMAT)})
        # In case the server's clock was set back.
        database.clock.pass_over(database.query("SELECT max(revision) FROM backends SETTINGS final = 0")[0][0])
        if lost := [table for table in schema.DERIVED if table.name not in engines]:
            # The work is queued first, so that a crash here cannot leave an empty table that looks finished.
            self.journal.requeue()
            self._create(lost)

    def _refuse_other_tables(self, engines: dict[str, str]) -> None:
        address = self._database.address
        if not engines.keys() & {table.name for table in (*schema.RECORD, *schema.DERIVED)}:
            return
        query = "SELECT name FROM system.columns WHERE database = ? AND table = 'settings'"
        if {name for (name,) in self._database.query(query, [address.database])} != schema.SETTINGS.types.keys():
            raise CannotStart(f"{address} holds another program's tables. Name a database of its own in the URL.")
        if (engines[schema.SETTINGS.name] == "Distributed") != bool(address.cluster):
            made = "without a cluster" if address.cluster else "for a cluster"
            raise CannotStart(f"The tables of {address} were made {made}. Give `cluster` in AGENT_STORE_URL as then.")
        if (found := int(self.notes.read().get("format", schema.FORMAT))) > schema.FORMAT:
            raise CannotStart(
                f"{address} is in data format {found}, from a newer agent-debugger; this one reads up to "
                f"{schema.FORMAT}. Nothing was changed. Upgrade agent-debugger."
            )

    def _create(self, tables: list[Table]) -> None:
        address = self._database.address
        for table in tables:
            for statement in table.definitions(address.database, address.cluster):
                self._database.command(statement)
