"""How runs and steps lie in DuckDB: one column for each field, written as Arrow batches."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from operator import attrgetter
from typing import Any

import msgspec
from arro3.core import Array, DataType, Table

from agent_debugger.model.json_values import as_text
from agent_debugger.model.runs import Run
from agent_debugger.model.stats import Score
from agent_debugger.model.steps import Step, StepHead, StepRow
from agent_debugger.model.times import to_ns


@dataclass(frozen=True)
class ColumnType:
    sql: str
    arrow: DataType
    store: Callable[[Any], Any] | None = None
    cast: str = "{}"
    in_json: str = "{}"


TEXT = ColumnType("VARCHAR", DataType.string())
COUNT = ColumnType("BIGINT", DataType.int64())
REAL = ColumnType("DOUBLE", DataType.float64())
FLAG = ColumnType("BOOLEAN", DataType.bool())
TIME = ColumnType(
    "TIMESTAMP",
    DataType.int64(),
    store=lambda moment: moment and to_ns(moment) // 1000,
    cast="make_timestamp({})",
    in_json="strftime({}, '%Y-%m-%dT%H:%M:%S.%fZ')",
)
TEXTS = ColumnType("VARCHAR[]", DataType.string(), store=as_text, cast="from_json({}, '[\"VARCHAR\"]')")
OBJECT = ColumnType("VARCHAR", DataType.string(), store=as_text)
STRUCTURE = ColumnType("VARCHAR", DataType.string(), store=as_text, in_json="{}::JSON")

Columns = dict[str, ColumnType]


def _all(kind: ColumnType, names: str) -> Columns:
    return dict.fromkeys(names.split(), kind)


_USAGE = _all(COUNT, "input_tokens output_tokens cache_read_tokens cache_write_tokens total_tokens")
_USAGE |= _all(REAL, "cost_usd duration_ms")

RUN_FIELDS: Columns = {
    **_all(TEXT, "id agent name status outcome error session_id user_id version prompt_version"),
    **_all(TEXT, "service environment request output forked_from forked_at fork_id"),
    **_all(TIME, "started_at ended_at received_at"),
    **_all(COUNT, "error_count step_count llm_calls tool_calls tool_errors apparent_tool_errors"),
    "confidence": REAL,
    **_all(TEXTS, "models tools tags"),
    **_USAGE,
    "has_agent": FLAG,
    "metadata": OBJECT,
    "warnings": STRUCTURE,
}
# `whole` is the run again, as JSON. Each column that a query gives costs it 0.1 ms, which is most of a list's time.
RUN_COLUMNS: Columns = RUN_FIELDS | {"listed_at": COUNT, "metadata_pairs": TEXTS, "traits": TEXTS, "whole": OBJECT}

STEP_FIELDS: Columns = {
    **_all(TEXT, "id run_id parent_id type name agent status error apparent_error gist linked_run_id origin"),
    **_all(FLAG, "plumbing inferred"),
    **_USAGE,
    "started_at": TIME,
    **_all(COUNT, "size_bytes context_window"),
    "warnings": STRUCTURE,
}
_BESIDE_STEP: Columns = {"begins": COUNT, "settles": COUNT, "sources": STRUCTURE, "response_id": TEXT}
_BESIDE_STEP |= {"named_causes": TEXTS}
STEP_COLUMNS: Columns = STEP_FIELDS | _BESIDE_STEP
STEP_INDEX = "row_number() OVER (PARTITION BY run_id ORDER BY begins) - 1"

SCORE_COLUMNS: Columns = _all(TEXT, "source run_id response_id name") | {"value": REAL}


def definition(columns: Columns) -> str:
    return ", ".join(f'"{name}" {kind.sql}' for name, kind in columns.items())


def casts(columns: Columns) -> str:
    """The select list that turns a batch into rows of its table."""
    return ", ".join(kind.cast.format(f'"{name}"') for name, kind in columns.items())


def names(columns: Columns) -> str:
    return ", ".join(f'"{name}"' for name in columns)


def metadata_pair(key: str, value: Any) -> str:
    return as_text([key, as_text(value)])


def listed_at(run: Run) -> int:
    return to_ns(run.started_at or run.received_at)


def run_batch(runs: Sequence[Run], traits: Sequence[list[str]]) -> Table:
    values = _columns_of(runs, RUN_FIELDS)
    values["listed_at"] = list(map(listed_at, runs))
    values["metadata_pairs"] = [
        [metadata_pair(key, value) for key, value in run.metadata.items() if _is_filterable(value)] for run in runs
    ]
    return _batch(RUN_COLUMNS, values | {"traits": list(traits), "whole": list(runs)})


def score_batch(scores: dict[str, list[Score]]) -> Table:
    rows = [asdict(score) | {"source": source} for source, each in scores.items() for score in each]
    return _batch(SCORE_COLUMNS, {name: [row[name] for row in rows] for name in SCORE_COLUMNS})


def step_batch(rows: Sequence[StepRow]) -> Table:
    return _batch(STEP_COLUMNS, _columns_of([row.step for row in rows], STEP_FIELDS) | _columns_of(rows, _BESIDE_STEP))


def step_json(index: str) -> str:
    """Selects a Step as JSON, which msgspec turns into the object several times faster than Python does a row."""
    return f"{{'index': {index}, {_members(STEP_FIELDS)}}}"


def step_row_json(index: str) -> str:
    return f"{{'step': {step_json(index)}, {_members(_BESIDE_STEP)}}}"


def step_head_json() -> str:
    return f"{{{_members({name: STEP_COLUMNS[name] for name in StepHead.__struct_fields__})}}}"


to_run = msgspec.json.Decoder(Run).decode
to_step_head = msgspec.json.Decoder(StepHead).decode
to_step = msgspec.json.Decoder(Step).decode
to_step_row = msgspec.json.Decoder(StepRow).decode


def _members(columns: Columns) -> str:
    return ", ".join(f"'{name}': " + kind.in_json.format(f'"{name}"') for name, kind in columns.items())


def _columns_of(items: Sequence[Any], columns: Columns) -> dict[str, list[Any]]:
    return {name: list(map(attrgetter(name), items)) for name in columns}


def _is_filterable(value: Any) -> bool:
    return not isinstance(value, dict | list) and len(as_text(value)) <= 4096


def _batch(columns: Columns, values: dict[str, list[Any]]) -> Table:
    arrays: dict[str, Any] = {}
    for name, kind in columns.items():
        stored = list(map(kind.store, values[name])) if kind.store else values[name]
        arrays[name] = Array(stored, kind.arrow)
    return Table.from_pydict(arrays)
