"""Takes outdated rows and tombstones out of the files. Merges may leave a large part alone for good."""

import threading
from collections.abc import Sequence

from agent_debugger.model.errors import Unavailable
from agent_debugger.store.clickhouse.database import Database
from agent_debugger.store.clickhouse.table import Table, on
from agent_debugger.store.sql.fields import names
from agent_debugger.store.sql.filters import LISTED

_LOOK_SECONDS = 0.1
# Until the replicas list a new mutation.
_REPLICATING_SECONDS = 5
_IN_ORDER = "SETTINGS final = 0, optimize_aggregation_in_order = 1"


def shrink(database: Database, tables: Sequence[Table], stopping: threading.Event) -> None:
    """Only the parts that hold such rows are written anew."""
    for table in tables:
        _pause(stopping, 0)
        key, local = names(table.key), _local(database, table)
        if _has(database, f"{table.name} GROUP BY {key} HAVING uniqExact(revision) > 1"):
            outdated = f"""SELECT {key}, arrayJoin(arrayPopBack(arraySort(groupUniqArray(revision))))
                FROM {local} GROUP BY {key} {_IN_ORDER}"""
            _delete(database, table, f"({key}, revision) IN ({outdated})", stopping)
        if _has(database, f"{table.name} WHERE is_deleted"):
            hiding_nothing = (
                f"SELECT {key}, max(revision) FROM {local} GROUP BY {key} HAVING min(is_deleted) {_IN_ORDER}"
            )
            _delete(database, table, f"({key}, revision) IN ({hiding_nothing})", stopping)


def purge(database: Database, tables: Sequence[Table], stopping: threading.Event) -> None:
    """Also waits until the parts that were replaced have left the disk."""
    shrink(database, tables, stopping)
    address = database.address
    query = f"SELECT table, name FROM {database.system('parts')} WHERE database = ? AND table {LISTED} AND NOT active"
    values = [address.database, ",".join(table.local_name(address.cluster) for table in tables)]
    replaced = set(database.query(query, values))
    while replaced:
        _pause(stopping, _LOOK_SECONDS)
        replaced &= set(database.query(query, values))


def _has(database: Database, rows: str) -> bool:
    return bool(database.query(f"SELECT 1 FROM {rows} LIMIT 1 {_IN_ORDER}"))


def _delete(database: Database, table: Table, condition: str, stopping: threading.Event) -> None:
    address = database.address
    database.command(f"ALTER TABLE {_local(database, table)} {on(address.cluster)} DELETE WHERE {condition}")
    _pause(stopping, _REPLICATING_SECONDS if address.cluster else 0)
    query = f"""SELECT latest_fail_error_code_name FROM {database.system("mutations")}
        WHERE database = ? AND table = ? AND NOT is_done"""
    while under_way := database.query(query, [address.database, table.local_name(address.cluster)]):
        if failure := max(name for (name,) in under_way):
            raise Unavailable(f"ClickHouse cannot rewrite {table.name}: {failure}. See its system.mutations.")
        _pause(stopping, _LOOK_SECONDS)


def _local(database: Database, table: Table) -> str:
    return f"`{database.address.database}`.{table.local_name(database.address.cluster)}"


def _pause(stopping: threading.Event, seconds: float) -> None:
    if stopping.wait(seconds):
        raise Unavailable("The server is stopping.")
