"""The connections to ClickHouse."""

import math
import shutil
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import clickhouse_connect
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import ClickHouseError, DataError, StreamFailureError
from urllib3.exceptions import HTTPError

from agent_debugger.model.errors import Unavailable
from agent_debugger.model.json_values import as_text
from agent_debugger.store.clickhouse.address import Address
from agent_debugger.store.clickhouse.clock import Clock
from agent_debugger.store.clickhouse.spelling import bound
from agent_debugger.store.clickhouse.table import Table, on
from agent_debugger.store.sql.fields import names
from agent_debugger.store.sql.filters import AMONG

Row = Mapping[str, Any]

OLDEST_VERSION = "26.2"

_SETTINGS: dict[str, Any] = {
    # Every read gives the latest revision of each row.
    "final": 1,
    "optimize_move_to_prewhere_if_final": 1,
    "use_skip_indexes_if_final_exact_mode": 1,
    # As in standard SQL.
    "cast_keep_nullable": 1,
    "join_use_nulls": 1,
    "joined_subquery_requires_alias": 0,
    "prefer_column_name_to_alias": 1,
    "async_insert": 0,  # The writer gathers requests itself, without a timer.
    "log_queries": 0,  # They hold ids and search words, which would outlive an erasure.
    "max_query_size": 1 << 30,
    "allow_nondeterministic_mutations": 1,
}
# A write is on most replicas when it returns, and all backends use the same replica, so they read their writes.
_OF_CLUSTER: dict[str, Any] = {
    "distributed_foreground_insert": 1,
    "insert_quorum": "auto",
    "insert_quorum_timeout": 10_000,
    "load_balancing": "in_order",
    "prefer_localhost_replica": 0,
    "max_replica_delay_for_distributed_queries": 1,
    "fallback_to_stale_replicas_for_distributed_queries": 0,
    "distributed_product_mode": "global",
    "parallel_distributed_insert_select": 0,
}
_BINARY: dict[str, Any] = {"data": "bytes", "bytes": "bytes"}
_CONNECT_SECONDS, _SILENT_SECONDS = 3, 30
_FAILURES = (ClickHouseError, StreamFailureError, HTTPError, OSError)
_CHECK = "Check that it runs, and AGENT_STORE_URL."
_REMEDIES = {
    "AUTHENTICATION_FAILED": "Check the user and password in AGENT_STORE_URL.",
    "REQUIRED_PASSWORD": "Give the user and password in AGENT_STORE_URL.",
    "ACCESS_DENIED": "docs/scaling.md lists the grants that its user needs.",
    "CLUSTER_DOESNT_EXIST": "Check `cluster` in AGENT_STORE_URL.",
    "NOT_ENOUGH_SPACE": "Its disk is full. Free some space; nothing that was acknowledged is lost.",
    "UNKNOWN_TABLE": "Start the backend again, which makes what is missing.",
}


class Database:
    """Each thread borrows a client, since one of chdb's does one thing at a time."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.clock = Clock()
        self._idle: SimpleQueue[Client] = SimpleQueue()
        self._settings = _SETTINGS | (_OF_CLUSTER if address.cluster else {})

    def create(self) -> None:
        """Also checks the server's version. chdb stops with its last client, so the next is opened before this goes."""
        address = self.address
        with self._translating(), closing(self._connect()) as client:
            if not client.min_version(OLDEST_VERSION):
                needed = f"The text index needs {OLDEST_VERSION} or later."
                raise Unavailable(f"{address} is ClickHouse {client.server_version}. {needed}")
            if not client.command(f"EXISTS DATABASE `{address.database}`"):
                client.command(f"CREATE DATABASE IF NOT EXISTS `{address.database}` {on(address.cluster)}")
            self.set_clock()

    def set_clock(self) -> None:
        with self._borrowed() as client:
            asked_at = time.time_ns()
            ((server_time,),) = client.query("SELECT toUnixTimestamp64Nano(now64(9))").result_rows
        self.clock.follow(server_time, asked_at, time.time_ns())

    def query(self, query: str, values: Sequence[Any] = ()) -> list[Any]:
        """Columns named `data` or `bytes` come as bytes."""
        with self._borrowed() as client:
            return list(client.query(bound(query, values), column_formats=_BINARY).result_rows)

    def figures(self, query: str, values: Sequence[Any] = ()) -> list[Any]:
        """Where SQL has null for a figure of too few values, ClickHouse may have NaN or infinity."""
        return [_known(row) for row in self.query(query, values)]

    def command(self, statement: str, values: Sequence[Any] = ()) -> None:
        with self._borrowed() as client:
            client.command(bound(statement, values))

    def download(self, query: str, values: Sequence[Any], format: str, path: Path) -> None:
        with self._borrowed() as client, path.open("wb") as file:
            stream: Any = client.raw_stream(bound(query, values), fmt=format)
            with closing(stream):
                shutil.copyfileobj(stream, file)

    def write(
        self, table: Table, rows: Iterable[Row] = (), gone: Iterable[Sequence[Any]] = (), revision: int | None = None
    ) -> None:
        """One insert, durable on return. `gone` are keys to remove. A row may have a revision of its own."""
        blank = table.blank_row() | {"revision": revision or self.clock.tick()}
        tombstones = (dict(zip(table.key, key, strict=True), is_deleted=1) for key in gone)
        # Of equal revisions the last wins.
        if not (written := [*tombstones, *rows]):
            return
        columns = [[row.get(name, default) for row in written] for name, default in blank.items()]
        types = list(table.types.values())
        with self._borrowed() as client:
            client.insert(table.name, columns, list(blank), column_type_names=types, column_oriented=True)

    def keys(self, table: Table, owners: Collection[str]) -> list[Any]:
        """Of the rows whose key starts with one of those."""
        query = f"SELECT {names(table.key)} FROM {table.name} WHERE {table.key[0]} {AMONG}"
        return self.query(query, [as_text(list(owners))]) if owners else []

    def remove(self, table: Table, condition: str, values: Sequence[Any]) -> None:
        self.command(
            f"""INSERT INTO {table.name} ({names(table.key)}, revision, is_deleted)
            SELECT {names(table.key)}, ?, 1 FROM {table.name} WHERE {condition}""",
            [self.clock.tick(), *values],
        )

    def system(self, name: str) -> str:
        """That system table, of every server."""
        cluster = self.address.cluster
        return f"clusterAllReplicas('{cluster}', system.{name})" if cluster else f"system.{name}"

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    @contextmanager
    def _borrowed(self) -> Iterator[Client]:
        with self._translating():
            try:
                client = self._idle.get_nowait()
            except Empty:
                client = self._connect(database=self.address.database, settings=self._settings)
            try:
                yield client
            finally:
                self._idle.put(client)

    def _connect(self, **options: Any) -> Client:
        address = self.address
        if address.folder:
            return clickhouse_connect.get_client(interface="chdb", path=str(address.folder), **options)
        return clickhouse_connect.get_client(
            interface="https" if address.is_secure else "http",
            host=address.host,
            port=address.port,
            username=address.user,
            password=address.password,
            ca_cert=address.ca_cert,
            autogenerate_session_id=False,
            connect_timeout=_CONNECT_SECONDS,
            send_receive_timeout=_SILENT_SECONDS,
            **options,
        )

    @contextmanager
    def _translating(self) -> Iterator[None]:
        """ClickHouse's own message may quote recorded text, so only its name is passed on."""
        try:
            yield
        except DataError:
            raise  # A fault of ours, which no retry mends.
        except _FAILURES as error:
            if name := getattr(error, "name", None):
                remedy = _REMEDIES.get(name, "Its log has the details.")
                raise Unavailable(f"ClickHouse at {self.address} answered {name}. {remedy}") from error
            if "Cannot lock file" in str(error):
                raise Unavailable(f"Another process is using {self.address}, and chdb admits only one.") from error
            remedy = "Check the disk and permissions." if self.address.folder else _CHECK
            raise Unavailable(f"Cannot reach ClickHouse at {self.address}: {_reason(error)}. {remedy}") from error


def _reason(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return (error.strerror if isinstance(error, OSError) and error.strerror else str(error)).partition("\n")[0][:200]


def _known(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_known, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
