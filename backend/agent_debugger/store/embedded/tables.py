"""How runs and steps lie in DuckDB: one column for each field, written as Arrow batches."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from arro3.core import Array, DataType, Table

from agent_debugger.model.json_values import as_text
from agent_debugger.model.runs import Run
from agent_debugger.model.stats import Score
from agent_debugger.model.steps import StepHead, StepRow
from agent_debugger.model.times import to_ns
from agent_debugger.store.sql.fields import (
    BESIDE_RUN,
    RUN_FIELDS,
    STEP_FIELDS,
    Fields,
    Kind,
    columns_of,
    of_kind,
    run_columns,
)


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


_TYPES: dict[Kind, ColumnType] = {
    "text": TEXT,
    "count": COUNT,
    "real": REAL,
    "flag": FLAG,
    "time": TIME,
    "texts": TEXTS,
    "object": OBJECT,
    "structure": STRUCTURE,
}


def _typed(fields: Fields) -> Columns:
    return {name: _TYPES[kind] for name, kind in fields.items()}


RUN_COLUMNS = _typed(RUN_FIELDS | BESIDE_RUN)

_OF_STEP = _typed(STEP_FIELDS)
_BESIDE_STEP: Columns = {"begins": COUNT, "settles": COUNT, "sources": STRUCTURE, "response_id": TEXT}
_BESIDE_STEP |= {"named_causes": TEXTS}
STEP_COLUMNS = _OF_STEP | _BESIDE_STEP

SCORE_COLUMNS = _typed(of_kind("text", "source run_id response_id name")) | {"value": REAL}


def definition(columns: Columns) -> str:
    return ", ".join(f'"{name}" {kind.sql}' for name, kind in columns.items())


def casts(columns: Columns) -> str:
    """The select list that turns a batch into rows of its table."""
    return ", ".join(kind.cast.format(f'"{name}"') for name, kind in columns.items())


def run_batch(runs: Sequence[Run], traits: Sequence[list[str]]) -> Table:
    return _batch(RUN_COLUMNS, run_columns(runs, traits))


def score_batch(scores: dict[str, list[Score]]) -> Table:
    rows = [asdict(score) | {"source": source} for source, each in scores.items() for score in each]
    return _batch(SCORE_COLUMNS, {name: [row[name] for row in rows] for name in SCORE_COLUMNS})


def step_batch(rows: Sequence[StepRow]) -> Table:
    return _batch(STEP_COLUMNS, columns_of([row.step for row in rows], STEP_FIELDS) | columns_of(rows, _BESIDE_STEP))


def step_json(index: str) -> str:
    """Selects a Step as JSON, which msgspec turns into the object several times faster than Python does a row."""
    return f"{{'index': {index}, {_members(_OF_STEP)}}}"


def step_row_json(index: str) -> str:
    return f"{{'step': {step_json(index)}, {_members(_BESIDE_STEP)}}}"


def step_head_json() -> str:
    return f"{{{_members({name: STEP_COLUMNS[name] for name in StepHead.__struct_fields__})}}}"


def _members(columns: Columns) -> str:
    return ", ".join(f"'{name}': " + kind.in_json.format(f'"{name}"') for name, kind in columns.items())


def _batch(columns: Columns, values: dict[str, list[Any]]) -> Table:
    arrays: dict[str, Any] = {}
    for name, kind in columns.items():
        stored = list(map(kind.store, values[name])) if kind.store else values[name]
        arrays[name] = Array(stored, kind.arrow)
    return Table.from_pydict(arrays)
