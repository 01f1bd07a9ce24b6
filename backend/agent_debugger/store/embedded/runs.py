"""Runs and steps, in DuckDB."""

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from arro3.core import Table
from duckdb import DuckDBPyConnection

from agent_debugger.model.json_values import as_text
from agent_debugger.model.runs import NEWEST_FIRST, Order, RunFilter
from agent_debugger.model.stats import Score
from agent_debugger.model.steps import Step, StepHead, StepRow
from agent_debugger.store.embedded import tables
from agent_debugger.store.embedded.database import Database
from agent_debugger.store.embedded.newest import KEPT_RUNS, QUERY, Listed, NewestRuns
from agent_debugger.store.embedded.tables import (
    RUN_COLUMNS,
    SCORE_COLUMNS,
    STEP_COLUMNS,
    Columns,
)
from agent_debugger.store.protocols import RunPage, RunVersion
from agent_debugger.store.sql import fields, listing
from agent_debugger.store.sql.fields import STEP_INDEX
from agent_debugger.store.sql.filters import AMONG, LISTED
from agent_debugger.store.sql.runs import THESE_STEPS, SqlRuns, numbered, these_steps

_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS runs ({tables.definition(RUN_COLUMNS)});
    CREATE TABLE IF NOT EXISTS steps ({tables.definition(STEP_COLUMNS)});
    CREATE TABLE IF NOT EXISTS scores ({tables.definition(SCORE_COLUMNS)});
"""
# By which column each table's rows are replaced.
_KEYS = {"runs": "id", "steps": "run_id", "scores": "source"}
_FEW_RUNS = 1500
_UNFILTERED = RunFilter()


class DuckdbRuns(SqlRuns):
    """No keys and no updates: deleting and inserting is twice as fast, and never blocks a checkpoint."""

    def __init__(self, path: Path, on_loss: Callable[[], None]) -> None:
        self._on_loss = on_loss
        self._newest = NewestRuns()
        self.database = Database(path, _SCHEMA, self._note_loss)
        self._writing_lock = threading.Lock()
        self._written_since_copy: set[str] | None = None
        self._rough_count = self.database.rows_at_start("runs")

    def close(self) -> None:
        self.database.close()

    def rewrite(self) -> None:
        """Deleted rows stay in the file, so the rest is copied to a new one. Writers wait only for the last changes."""
        database = self.database
        with self._writing_lock:
            written = self._written_since_copy = set()
        try:
            with database.beside_successor() as cursor:
                for table in _KEYS:
                    cursor.execute(f"CREATE TABLE successor.{table} AS FROM {table}")
            with self._writing_lock:
                if written:
                    with database.beside_successor() as cursor:
                        _copy_again(cursor, written)
                database.swap_in_successor()
        finally:
            self._written_since_copy = None
            database.drop_successor()

    def replace(self, versions: Sequence[RunVersion], removed_run_ids: Collection[str] = ()) -> None:
        run_ids = [version.run.id for version in versions] + list(removed_run_ids)
        patched = [version for version in versions if not version.whole]
        stale_steps = [row.step.id for version in patched for row in version.steps]
        stale_steps += [step_id for version in patched for step_id in version.removed_step_ids]
        runs = [version.run for version in versions]
        with self._writing(run_ids, lambda newest: newest.after(set(run_ids), runs)) as cursor:
            # Most runs are new, and then the far larger table of steps need not be searched.
            # DELETE with RETURNING would read every column of every run.
            stored = cursor.execute(f"SELECT id FROM runs WHERE id {LISTED}", [",".join(run_ids)])
            if known := {run_id for (run_id,) in stored.fetchall()}:
                cursor.execute(f"DELETE FROM runs WHERE id {LISTED}", [",".join(known)])
            emptied = known - {version.run.id for version in patched}
            self._rough_count += len(versions) - len(known)
            if emptied:
                cursor.execute(f"DELETE FROM steps WHERE run_id {LISTED}", [",".join(emptied)])
            if stale_steps:
                cursor.execute(f"DELETE FROM steps WHERE {THESE_STEPS}", these_steps(stale_steps))
            if removed_run_ids:
                cursor.execute(f"DELETE FROM scores WHERE source {LISTED}", [",".join(removed_run_ids)])
            if versions:
                batch = tables.run_batch(runs, [each.traits for each in versions])
                _insert(cursor, "runs", RUN_COLUMNS, batch)
            if rows := [row for version in versions for row in version.steps]:
                _insert(cursor, "steps", STEP_COLUMNS, tables.step_batch(rows))

    def replace_scores(self, scores: dict[str, list[Score]]) -> None:
        with self._writing(scores) as cursor:
            cursor.execute(f"DELETE FROM scores WHERE source {LISTED}", [",".join(scores)])
            if any(scores.values()):
                _insert(cursor, "scores", SCORE_COLUMNS, tables.score_batch(scores))

    def page(self, where: RunFilter, limit: int, cursor: str | None = None, order: Order = NEWEST_FIRST) -> RunPage:
        if not cursor and order == NEWEST_FIRST and where == _UNFILTERED and (newest := self._newest_runs(limit + 1)):
            return listing.page_of([(row.whole, row.listed_at // 1000, row.listed_at) for row in newest], limit)
        return listing.page(
            self._query, where, limit, cursor, order, "rowid" if self._rough_count > _FEW_RUNS else None
        )

    def steps(self, run_id: str, offset: int = 0, limit: int | None = None) -> list[Step]:
        steps = list(map(fields.to_step, self._steps_in_order(tables.step_json("0"), run_id, offset, limit)))
        return numbered(steps, offset)

    def step_rows(self, run_id: str, offset: int = 0, limit: int | None = None) -> list[StepRow]:
        rows = list(map(fields.to_step_row, self._steps_in_order(tables.step_row_json("0"), run_id, offset, limit)))
        numbered([row.step for row in rows], offset)
        return rows

    def find_steps(self, step_ids: Collection[str]) -> dict[str, StepRow]:
        rows = self._query(
            f"""SELECT id, to_json({tables.step_row_json("position")})
            FROM (SELECT *, {STEP_INDEX} AS position FROM steps WHERE run_id {LISTED} QUALIFY id {LISTED})""",
            these_steps(step_ids),
        )
        return {step_id: fields.to_step_row(row) for step_id, row in rows}

    def step_heads(self, step_ids: Collection[str]) -> dict[str, StepHead]:
        condition = "run_id = ? AND id = ?" if len(step_ids) == 1 else THESE_STEPS
        query = f"SELECT id, to_json({tables.step_head_json()}) FROM steps WHERE {condition}"
        return {step_id: fields.to_step_head(head) for step_id, head in self._query(query, these_steps(step_ids))}

    def calls_answered_by(self, response_ids: Collection[str], since: int, until: int) -> list[StepRow]:
        rows = self._query(
            f"""SELECT to_json({tables.step_row_json("0")}) FROM steps
            WHERE begins BETWEEN ? AND ? AND response_id {AMONG}""",
            [since, until, as_text(list(response_ids))],
        )
        return [fields.to_step_row(row) for (row,) in rows]

    def _newest_runs(self, count: int) -> list[Listed]:
        """Empty if the table must be asked. No reader waits for a writer."""
        if not self._newest.covers(count) and count <= KEPT_RUNS and self._writing_lock.acquire(blocking=False):
            try:
                self._newest = NewestRuns([Listed(*row) for row in self._query(QUERY, [])], has_all=True)
            finally:
                self._writing_lock.release()
        newest = self._newest
        rows = newest.rows[:count]
        return rows if newest.covers(count) and all(row.whole for row in rows) else []

    def _note_loss(self) -> None:
        self._newest = NewestRuns()
        self._on_loss()

    @contextmanager
    def _writing(
        self, keys: Collection[str], change: Callable[[NewestRuns], NewestRuns] = lambda same: same
    ) -> Iterator[DuckDBPyConnection]:
        with self._writing_lock, self.database.cursor() as cursor:
            if (written := self._written_since_copy) is not None:
                written.update(keys)
            cursor.begin()
            yield cursor
            # A commit that fails may have taken effect all the same.
            before, self._newest = self._newest, NewestRuns()
            cursor.commit()
            self._newest = change(before)

    def _steps_in_order(self, shape: str, run_id: str, offset: int, limit: int | None) -> list[str]:
        steps, values = "steps WHERE run_id = ?", list[Any]([run_id])
        if offset or limit is not None:  # The page is chosen first, so that only its rows are turned into JSON.
            steps, values = f"(FROM {steps} ORDER BY begins LIMIT ? OFFSET ?)", [run_id, limit, offset]
        return [row for (row,) in self._query(f"SELECT to_json({shape}) FROM {steps} ORDER BY begins", values)]

    def _query(self, query: str, values: list[Any]) -> list[Any]:
        with self.database.cursor() as cursor:
            return cursor.execute(query, values).fetchall()


def _insert(cursor: DuckDBPyConnection, table: str, columns: Columns, batch: Table) -> None:
    cursor.register("batch", batch)
    cursor.execute(f"INSERT INTO {table} SELECT {tables.casts(columns)} FROM batch")
    cursor.unregister("batch")


def _copy_again(cursor: DuckDBPyConnection, keys: Collection[str]) -> None:
    for table, key in _KEYS.items():
        cursor.execute(f"DELETE FROM successor.{table} WHERE {key} {LISTED}", [",".join(keys)])
        cursor.execute(f"INSERT INTO successor.{table} FROM {table} WHERE {key} {LISTED}", [",".join(keys)])
