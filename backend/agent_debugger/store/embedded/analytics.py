"""What DuckDB answers in its own way about many runs."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from arro3.core import Array, DataType, Table
from duckdb import DuckDBPyConnection

from agent_debugger.model.runs import RunFilter
from agent_debugger.model.steps import Step
from agent_debugger.store.analytics import Population
from agent_debugger.store.embedded import tables
from agent_debugger.store.embedded.database import Database
from agent_debugger.store.sql import fields, populations
from agent_debugger.store.sql.analytics import SqlAnalytics
from agent_debugger.store.sql.filters import LISTED, Query, conditions_of, status_now
from agent_debugger.store.sql.scores import RUN_SCORES

# A run's id, a session's id, the score's name and its value.
WrittenScore = tuple[str | None, str | None, str, float]

_HELD = "(SELECT picked.agent, place, unnest(traits) AS trait FROM runs JOIN picked USING (id))"


class DuckdbAnalytics(SqlAnalytics):
    def __init__(self, database: Database, written_scores: Callable[[], list[WrittenScore]]) -> None:
        self._database = database
        self._written_scores = written_scores

    def populations(
        self, where: RunFilter, task_keys: Collection[str], most_runs: int, least_runs: int, most_traits: int
    ) -> list[Population]:
        picked, values = populations.picked(where, task_keys, most_runs)
        place = "row_number() OVER (PARTITION BY agent ORDER BY listed_at DESC, id) - 1"
        with self._database.cursor() as cursor:
            cursor.execute(f"CREATE TEMPORARY TABLE picked AS SELECT *, {place} AS place FROM ({picked})", values)
            rows = cursor.execute(f"SELECT {populations.COLUMNS} FROM picked ORDER BY place").fetchall()
            if found := populations.by_agent(rows):
                _add_traits(cursor, found, least_runs, most_traits)
                if _offer(cursor, self._written_scores()):
                    _add_scores(cursor, found)
        return list(found.values())

    def failed_steps(self, run_ids: Collection[str]) -> list[Step]:
        query = f"""SELECT to_json({tables.step_json("0")}) FROM steps
            WHERE coalesce(error, apparent_error) IS NOT NULL AND run_id {LISTED} ORDER BY begins"""
        return [fields.to_step(row) for (row,) in self._query(query, [",".join(run_ids)])]

    def write_parquet(self, table: Literal["runs", "steps"], where: RunFilter, path: Path) -> None:
        (conditions, values), (status, status_values) = conditions_of(where), status_now()
        if table == "runs":
            columns = f"SELECT {fields.names(fields.RUN_FIELDS)} FROM runs WHERE {conditions} ORDER BY listed_at, id"
            query, values = f"SELECT * REPLACE ({status} AS status) FROM ({columns})", status_values + values
        else:
            query = f"""SELECT {fields.names(fields.STEP_FIELDS)}, {fields.STEP_INDEX} AS "index" FROM steps
                WHERE run_id IN (SELECT id FROM runs WHERE {conditions})"""
        target = str(path).replace("'", "''")
        self._query(f"COPY ({query}) TO '{target}' (FORMAT parquet, COMPRESSION zstd)", values)

    def _query(self, query: str, values: list[Any]) -> list[Any]:
        with self._database.cursor() as cursor:
            return cursor.execute(query, values).fetchall()

    @contextmanager
    def _scoring(self) -> Iterator[Query | None]:
        with self._database.cursor() as cursor:
            has_scores = _offer(cursor, self._written_scores())
            yield (lambda query, values: cursor.execute(query, values).fetchall()) if has_scores else None


def _offer(cursor: DuckDBPyConnection, written: Sequence[WrittenScore]) -> bool:
    """People's scores are in SQLite. This makes RUN_SCORES usable, and says whether it may have any row."""
    types = dict.fromkeys(("run_id", "session_id", "name"), DataType.string()) | {"value": DataType.float64()}
    columns: dict[str, Any] = {
        name: Array([row[at] for row in written], kind) for at, (name, kind) in enumerate(types.items())
    }
    cursor.register("written", Table.from_pydict(columns))
    return bool(written or cursor.execute("SELECT 1 FROM scores LIMIT 1").fetchall())


def _add_traits(cursor: DuckDBPyConnection, found: dict[str | None, Population], least_runs: int, most: int) -> None:
    """Bits count from the left, so a run's place is counted from the right."""
    last_bit = (max(len(each.run_ids) for each in found.values()) + 7) // 8 * 8 - 1
    # In one statement DuckDB would store _HELD, with a run's whole list beside each of its traits.
    cursor.execute(
        f"""CREATE TEMPORARY TABLE common AS SELECT hash(agent, trait) AS mark FROM {_HELD}
        GROUP BY mark HAVING count(*) >= {least_runs:d} ORDER BY count(*) DESC, mark LIMIT {most:d}"""
    )
    rows = cursor.execute(
        f"""SELECT agent, trait, bitstring_agg({last_bit} - place, 0, {last_bit})::BLOB FROM {_HELD}
        WHERE hash(agent, trait) IN (SELECT mark FROM common) GROUP BY agent, trait"""
    )
    for agent, trait, bits in rows.fetchall():
        found[agent].traits[trait] = int.from_bytes(bits)


def _add_scores(cursor: DuckDBPyConnection, found: dict[str | None, Population]) -> None:
    rows = cursor.execute(f"SELECT agent, score, place, value FROM picked JOIN {RUN_SCORES} ON run_id = id")
    for agent, name, place, value in rows.fetchall():
        found[agent].scores.setdefault(name, {})[place] = value
