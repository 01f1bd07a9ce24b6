"""Runs and steps, in ClickHouse."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from typing import Any

from agent_debugger.model.json_values import as_text
from agent_debugger.model.runs import NEWEST_FIRST, Order, RunFilter
from agent_debugger.model.stats import Score
from agent_debugger.model.steps import Step, StepHead, StepRow
from agent_debugger.model.times import to_ns
from agent_debugger.store.clickhouse.database import Database, Row
from agent_debugger.store.clickhouse.peers import ClickhousePeers
from agent_debugger.store.clickhouse.schema import RUNS, SCORES, STEPS
from agent_debugger.store.protocols import RunPage, RunVersion
from agent_debugger.store.sql import fields, listing
from agent_debugger.store.sql.filters import AMONG, LISTED
from agent_debugger.store.sql.runs import THESE_STEPS, SqlRuns, numbered, these_steps

_STORED: dict[fields.Kind, Callable[[Any], Any]] = {
    "time": lambda moment: moment and to_ns(moment) // 1000,
    "object": as_text,
    "structure": as_text,
}
_OF_STEP = ("run_id", "id", "type", "name", "status", "linked_run_id", "cost_usd", "duration_ms", "total_tokens")


class ClickhouseRuns(SqlRuns):
    def __init__(self, database: Database, peers: ClickhousePeers) -> None:
        self._database = database
        self._peers = peers

    def replace(self, versions: Sequence[RunVersion], removed_run_ids: Collection[str] = ()) -> None:
        """A run's row is written last, so whoever sees it finds its steps."""
        with self._peers.writing([*(each.run.id for each in versions), *removed_run_ids]) as revision:
            self._replace(versions, removed_run_ids, revision)

    def replace_scores(self, scores: dict[str, list[Score]]) -> None:
        rows = {
            (source, place): asdict(score) | {"source": source, "place": place}
            for source, each in scores.items()
            for place, score in enumerate(each)
        }
        stale = self._database.keys(SCORES, scores) - rows.keys()
        self._database.write(SCORES, rows.values(), stale, self._peers.stamp())

    def page(self, where: RunFilter, limit: int, cursor: str | None = None, order: Order = NEWEST_FIRST) -> RunPage:
        return listing.page(self._query, where, limit, cursor, order, row_id="id")

    def steps(self, run_id: str, offset: int = 0, limit: int | None = None) -> list[Step]:
        return [row.step for row in self.step_rows(run_id, offset, limit)]

    def step_rows(self, run_id: str, offset: int = 0, limit: int | None = None) -> list[StepRow]:
        page = f"OFFSET {offset:d}" if limit is None else f"LIMIT {limit:d} OFFSET {offset:d}"
        rows = self._rows(f"run_id = ? ORDER BY begins {page}", [run_id])
        numbered([row.step for row in rows], offset)
        return rows

    def find_steps(self, step_ids: Collection[str]) -> dict[str, StepRow]:
        values = these_steps(step_ids)
        found = {row.step.id: row for row in self._rows(THESE_STEPS, values)}
        query = f"SELECT * FROM (SELECT id, {fields.STEP_INDEX} FROM steps WHERE run_id {LISTED}) WHERE id {LISTED}"
        for step_id, index in self._query(query, values):
            if step_id in found:
                found[step_id].step.index = index
        return found

    def step_heads(self, step_ids: Collection[str]) -> dict[str, StepHead]:
        return {row.step.id: _head(row) for row in self._rows(THESE_STEPS, these_steps(step_ids))}

    def calls_answered_by(self, response_ids: Collection[str], since: int, until: int) -> list[StepRow]:
        condition = f"begins BETWEEN ? AND ? AND response_id {AMONG}"
        values = [since, until, as_text(list(response_ids))]
        # Telling which revision is the latest would read around each hit in every part, so the runs are found first.
        found = self._query(f"SELECT DISTINCT run_id FROM steps WHERE {condition} SETTINGS final = 0", values)
        return self._rows(f"run_id {LISTED} AND {condition}", [",".join(run_id for (run_id,) in found), *values])

    def _replace(self, versions: Sequence[RunVersion], removed_run_ids: Collection[str], revision: int) -> None:
        database = self._database
        rows = [row for each in versions for row in each.steps]
        stale = database.keys(STEPS, [*(each.run.id for each in versions if each.whole), *removed_run_ids])
        stale += [(each.run.id, step_id) for each in versions for step_id in each.removed_step_ids]
        written = {(row.step.run_id, row.step.id) for row in rows}
        database.write(STEPS, map(_step_row, rows), set(stale) - written, revision)
        database.write(SCORES, gone=database.keys(SCORES, removed_run_ids), revision=revision)
        database.write(RUNS, _run_rows(versions), database.keys(RUNS, removed_run_ids), revision)

    def _rows(self, condition: str, values: list[Any]) -> list[StepRow]:
        rows = self._query(f"SELECT whole FROM steps WHERE {condition}", values)
        return [fields.to_step_row(whole) for (whole,) in rows]

    def _query(self, query: str, values: list[Any]) -> list[Any]:
        return self._database.query(query, values)


def _run_rows(versions: Sequence[RunVersion]) -> list[Row]:
    columns = fields.run_columns([each.run for each in versions], [each.traits for each in versions])
    for name, kind in (fields.RUN_FIELDS | fields.BESIDE_RUN).items():
        if kind in _STORED:
            columns[name] = list(map(_STORED[kind], columns[name]))
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _step_row(row: StepRow) -> Row:
    step = row.step
    return {name: getattr(step, name) for name in _OF_STEP} | {
        "begins": row.begins,
        "response_id": row.response_id,
        "named_causes": row.named_causes,
        "has_error": step.error is not None or step.apparent_error is not None,
        "whole": as_text(row),
    }


def _head(row: StepRow) -> StepHead:
    step = row.step
    return StepHead(step.id, step.type, step.name, step.plumbing, step.started_at, row.sources)
