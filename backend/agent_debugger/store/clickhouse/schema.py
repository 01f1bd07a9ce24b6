"""The tables. docs/scaling.md says what each holds."""

from agent_debugger.store.clickhouse.table import Table
from agent_debugger.store.sql.fields import BESIDE_RUN, RUN_FIELDS, Kind

# Raise this, and migrate, when a table changes.
FORMAT = 1

TYPES: dict[Kind, str] = {
    "text": "Nullable(String)",
    "count": "Nullable(Int64)",
    "real": "Nullable(Float64)",
    "flag": "Bool",
    "time": "Nullable(Int64)",
    "texts": "Array(String)",
    "object": "String",
    "structure": "String",
}
# Folded text has only letters, digits and spaces, so this splits it just as model/words.py does.
_WORDS = "text(tokenizer = splitByNonAlpha)"
_LOOKUP = "bloom_filter(0.001)"
# A read takes a whole granule from each part that may hold its run.
_SMALL_GRANULES = {"index_granularity": 1024, "index_granularity_bytes": 256 << 10}
# Its rows are soon outdated, so it is merged into one part whenever it rests.
_CHURNING = {"min_age_to_force_merge_seconds": 60, "merge_with_ttl_timeout": 120}


def _all(kind: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), kind)


def _after(interval: str) -> str:
    return f"toDateTime(revision DIV 1000000000) + INTERVAL {interval}"


CHUNKS = Table(
    name="chunks",
    key=("run_id", "id"),
    sharded_by="run_id",
    columns=_all("String", "run_id id signal data") | _all("Int64", "received_at stored_at spans raw_size size"),
    codecs={"data": "NONE"},
    indexes={"run_id": _LOOKUP, "revision": "minmax"},
    settings=_SMALL_GRANULES,
)
PENDING = Table(
    name="pending",
    key=("background", "queued_at", "run_id", "chunk_id"),
    sharded_by="run_id",
    columns=_all("Int64", "background queued_at spans raw_size") | _all("String", "run_id chunk_id"),
    indexes={"run_id": _LOOKUP},
    expiry=f"{_after('10 MINUTE')} DELETE WHERE is_deleted",
    settings=_CHURNING,
)
BARS = Table(name="bars", key=("run_id",), sharded_by="run_id", columns={"run_id": "String", "until": "Int64"})
ANNOTATIONS = Table(
    name="annotations",
    key=("run_id", "session_id", "id"),
    sharded_by="run_id",
    columns={
        **_all("String", "run_id session_id id kind words body score"),
        **_all("Nullable(String)", "step_id reply_to author"),
        **_all("Int64", "created_at updated_at"),
        "resolved": "Bool",
        "value": "Nullable(Float64)",
    },
)
NARRATIONS = Table(
    name="narrations", key=("run_id", "key"), sharded_by="run_id", columns=_all("String", "run_id key sentence")
)
FORKS = Table(
    name="forks",
    key=("run_id", "id"),
    sharded_by="run_id",
    columns={
        **_all("String", "run_id id backend body"),
        "created_at": "Int64",
        "is_running": "Bool",
        "resumption": "Nullable(String)",
    },
    settings=_SMALL_GRANULES,
)
AUDIT = Table(
    name="audit",
    key=("at", "id"),
    columns={"at": "Int64", **_all("String", "id action subject body"), "actor": TYPES["text"], "is_refused": "Bool"},
)
SETTINGS = Table(name="settings", key=("scope", "key"), columns=_all("String", "scope key value"))
BACKENDS = Table(
    name="backends",
    key=("id",),
    columns={**_all("String", "id process"), "is_server": "Bool", "shards": "Array(UInt8)", "until": "Int64"},
    expiry=_after("30 DAY"),
    settings=_CHURNING,
)
MESSAGES = Table(
    name="messages",
    key=("sent_at", "sender"),
    columns={"sent_at": "Int64", **_all("String", "sender topic"), "ids": "Array(String)"},
    expiry=_after("10 MINUTE"),
    settings=_CHURNING,
)

RUNS = Table(
    name="runs",
    key=("id",),
    sharded_by="id",
    columns={name: TYPES[kind] for name, kind in (RUN_FIELDS | BESIDE_RUN).items()}
    | {"id": "String", "listed_at": "Int64"},
    indexes={"session_id": _LOOKUP},
    settings=_SMALL_GRANULES,
)
STEPS = Table(
    name="steps",
    key=("run_id", "id"),
    sharded_by="run_id",
    columns={
        **_all("String", "run_id id type name status whole"),
        **_all(TYPES["text"], "linked_run_id response_id"),
        **_all(TYPES["real"], "cost_usd duration_ms"),
        "total_tokens": TYPES["count"],
        "begins": "Int64",
        "has_error": "Bool",
        "named_causes": "Array(String)",
    },
    indexes={**_all(_LOOKUP, "run_id linked_run_id response_id named_causes"), "begins": "minmax"},
    settings=_SMALL_GRANULES,
)
SCORES = Table(
    name="scores",
    key=("source", "place"),
    sharded_by="source",
    columns={**_all("String", "source name"), **_all(TYPES["text"], "run_id response_id")}
    | {"place": "Int64", "value": "Float64"},
)
DOCUMENTS = Table(
    name="documents",
    key=("run_id", "step_id"),
    sharded_by="run_id",
    columns=_all("String", "run_id step_id kind words") | {"at": "Int64"},
    indexes={"run_id": _LOOKUP, "words": _WORDS},
    settings=_SMALL_GRANULES,
)

RECORD = (SETTINGS, CHUNKS, PENDING, BARS, ANNOTATIONS, NARRATIONS, FORKS, AUDIT, BACKENDS, MESSAGES)
DERIVED = (RUNS, STEPS, SCORES, DOCUMENTS)
