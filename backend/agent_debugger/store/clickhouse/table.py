"""How a table is defined. Rows are only ever added: the latest revision of a key counts, and may be a tombstone."""

from dataclasses import dataclass, field
from typing import Any

# Every part is on disk before its insert returns, or before the parts that it replaces go.
_SETTINGS: dict[str, int | str] = {
    "fsync_after_insert": 1,
    "fsync_part_directory": 1,
    "min_rows_to_fsync_after_merge": 1,
    "min_compressed_bytes_to_fsync_after_fetch": 1,
    # So those need not be kept, and a purge need not wait minutes for them to go.
    "old_parts_lifetime": 0,
    "cleanup_delay_period": 1,
    "cleanup_delay_period_random_add": 0,
    "max_cleanup_delay_period": 2,
    "auto_statistics_types": "''",  # They cost a small insert a quarter more.
}
_REVISING = {"revision": "Int64", "is_deleted": "UInt8"}
_BLANKS: dict[str, Any] = {"Nullable": None, "Array": [], "String": ""}


@dataclass(frozen=True, kw_only=True)
class Table:
    """With no `sharded_by`, it lies whole on the first shard, where one insert is atomic."""

    name: str
    key: tuple[str, ...]
    columns: dict[str, str]
    sharded_by: str | None = None
    codecs: dict[str, str] = field(default_factory=dict)
    indexes: dict[str, str] = field(default_factory=dict)
    expiry: str | None = None
    settings: dict[str, int] = field(default_factory=dict)

    @property
    def types(self) -> dict[str, str]:
        return self.columns | _REVISING

    def blank_row(self) -> dict[str, Any]:
        return {name: _BLANKS.get(kind.partition("(")[0], 0) for name, kind in self.types.items()}

    def local_name(self, cluster: str | None) -> str:
        """Of the table that holds the rows. In a cluster, `name` only leads to those on the shards."""
        return f"{self.name}_local" if cluster else self.name

    def definitions(self, database: str, cluster: str | None) -> list[str]:
        columns = [f"`{name}` {kind} CODEC({self.codecs.get(name, 'ZSTD(1)')})" for name, kind in self.types.items()]
        columns += [f"INDEX by_{name} {name} TYPE {kind}" for name, kind in self.indexes.items()]
        settings = ", ".join(f"{name} = {value}" for name, value in (_SETTINGS | self.settings).items())
        local = self.local_name(cluster)
        engine = f"{'Replicated' if cluster else ''}ReplacingMergeTree(revision, is_deleted)"
        holder = f"""CREATE TABLE IF NOT EXISTS `{database}`.{local} {on(cluster)} ({", ".join(columns)})
            ENGINE = {engine} ORDER BY ({", ".join(self.key)}) {f"TTL {self.expiry}" if self.expiry else ""}
            SETTINGS {settings}"""
        if not cluster:
            return [holder]
        shard = f"CRC32({self.sharded_by})" if self.sharded_by else "0 * revision"
        front = f"""CREATE TABLE IF NOT EXISTS `{database}`.{self.name} {on(cluster)} AS `{database}`.{local}
            ENGINE = Distributed('{cluster}', '{database}', '{local}', {shard})"""
        return [holder, front]


def on(cluster: str | None) -> str:
    return f"ON CLUSTER '{cluster}'" if cluster else ""
