"""What ClickHouse answers in its own way about many runs."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from agent_debugger.model.runs import RunFilter
from agent_debugger.model.steps import Step
from agent_debugger.store.analytics import Population
from agent_debugger.store.clickhouse.database import Database
from agent_debugger.store.clickhouse.schema import TYPES
from agent_debugger.store.sql import fields, populations
from agent_debugger.store.sql.analytics import SqlAnalytics
from agent_debugger.store.sql.filters import LISTED, Query, conditions_of, status_now
from agent_debugger.store.sql.scores import RUN_SCORES


class ClickhouseAnalytics(SqlAnalytics):
    def __init__(self, database: Database) -> None:
        self._database = database

    def populations(
        self, where: RunFilter, task_keys: Collection[str], most_runs: int, least_runs: int, most_traits: int
    ) -> list[Population]:
        picked, values = populations.picked(where, task_keys, most_runs)
        rows = self._query(f"SELECT {populations.COLUMNS} FROM ({picked}) ORDER BY listed_at DESC, id", values)
        if found := populations.by_agent(rows):
            places = {run_id: place for each in found.values() for place, run_id in enumerate(each.run_ids)}
            self._add_traits(found, places, least_runs, most_traits)
            self._add_scores(found, places)
        return list(found.values())

    def failed_steps(self, run_ids: Collection[str]) -> list[Step]:
        query = f"SELECT whole FROM steps WHERE has_error AND run_id {LISTED} ORDER BY begins"
        return [fields.to_step_row(whole).step for (whole,) in self._query(query, [",".join(run_ids)])]

    def write_parquet(self, table: Literal["runs", "steps"], where: RunFilter, path: Path) -> None:
        (conditions, values), (status, status_values) = conditions_of(where), status_now()
        if table == "runs":
            columns = _from_json(fields.RUN_FIELDS, "whole") | {"status": status}
            source, values = f"runs WHERE {conditions} ORDER BY listed_at, id", status_values + values
        else:
            columns = _from_json(fields.STEP_FIELDS, "whole, 'step'") | {"index": f"toInt64({fields.STEP_INDEX})"}
            source = f"steps WHERE run_id IN (SELECT id FROM runs WHERE {conditions})"
        selected = ", ".join(f'{value} AS "{name}"' for name, value in columns.items())
        self._database.download(f"SELECT {selected} FROM {source}", values, "Parquet", path)

    def _add_traits(self, found: dict[str | None, Population], places: dict[str, int], least: int, most: int) -> None:
        rows = self._database.query(
            f"""SELECT agent, arrayJoin(traits) AS trait, groupArray(place)
            FROM (SELECT agent, traits, transform(id, ?, ?, -1) AS place FROM runs WHERE id IN ?)
            GROUP BY agent, trait HAVING count() >= {least:d} ORDER BY count() DESC, agent, trait LIMIT {most:d}""",
            [list(places), list(places.values()), list(places)],
        )
        for agent, trait, holders in rows:
            if population := found.get(agent):
                population.traits[trait] = _as_bits(holders, len(population.run_ids))

    def _add_scores(self, found: dict[str | None, Population], places: dict[str, int]) -> None:
        owners = {run_id: each for each in found.values() for run_id in each.run_ids}
        query = f"SELECT run_id, score, value FROM {RUN_SCORES} WHERE run_id {LISTED}"
        for run_id, name, value in self._query(query, [",".join(places)]):
            owners[run_id].scores.setdefault(name, {})[places[run_id]] = value

    def _query(self, query: str, values: list[Any]) -> list[Any]:
        return self._database.figures(query, values)

    @contextmanager
    def _scoring(self) -> Iterator[Query | None]:
        has_any = self._query("SELECT 1 FROM scores LIMIT 1 UNION ALL SELECT 1 FROM written LIMIT 1", [])
        yield self._query if has_any else None


def _from_json(wanted: fields.Fields, source: str) -> dict[str, str]:
    return {name: _extracted(f"{source}, '{name}'", kind) for name, kind in wanted.items()}


def _extracted(path: str, kind: fields.Kind) -> str:
    if kind == "time":
        return f"parseDateTime64BestEffortOrNull(JSONExtractString({path}), 6, 'UTC')"
    return f"JSONExtractRaw({path})" if kind in ("object", "structure") else f"JSONExtract({path}, '{TYPES[kind]}')"


def _as_bits(places: list[int], count: int) -> int:
    digits = bytearray(b"0" * count)
    for place in (each for each in places if each < count):  # A run may have changed its agent meanwhile.
        digits[place] = ord("1")
    return int(digits[::-1], 2)
