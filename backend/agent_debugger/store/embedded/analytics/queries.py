"""The engine's answers to store/analytics.py."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, Literal

from agent_debugger.model.batches import Trials
from agent_debugger.model.json_values import as_text
from agent_debugger.model.patterns import ErrorGroup
from agent_debugger.model.runs import METADATA, RunFilter
from agent_debugger.model.stats import CallFigures, Dimension, Group
from agent_debugger.model.steps import Step
from agent_debugger.model.times import from_ns
from agent_debugger.model.traits import parts_of
from agent_debugger.store.analytics import GroupBy, Habits, Population
from agent_debugger.store.embedded import tables
from agent_debugger.store.embedded.analytics import groups, populations, scores
from agent_debugger.store.embedded.database import Database
from agent_debugger.store.embedded.filters import AMONG, FAILED, LISTED, conditions_of, status_now

_EXAMPLES = 5
_HABITUAL = ("cost_usd", "step_count", "duration_ms")
_FINISHED = "has_agent AND forked_from IS NULL AND agent IS NOT NULL AND status IN ('completed', 'failed')"


class DuckdbAnalytics:
    def __init__(self, database: Database, written_scores: Callable[[], list[scores.WrittenScore]]) -> None:
        self._database = database
        self._written_scores = written_scores

    def count(self, where: RunFilter) -> int:
        conditions, values = conditions_of(where)
        return int(self._query(f"SELECT count(*) FROM runs WHERE {conditions}", values)[0][0])

    def groups(
        self, where: RunFilter, by: GroupBy | None, limit: int, offset: int = 0, latest_first: bool = False
    ) -> tuple[list[Group], int]:
        with self._database.cursor() as cursor:
            found, count = groups.groups(cursor, where, by, limit, offset, latest_first)
            if scores.offer(cursor, self._written_scores()):
                groups.add_scores(cursor, where, by, found)
        return list(found.values()), count

    def calls(self, where: RunFilter, by: Literal["model", "tool"], names: Collection[str]) -> dict[str, CallFigures]:
        with self._database.cursor() as cursor:
            return groups.calls(cursor, where, by, names)

    def dimensions(self, where: RunFilter, limit: int) -> list[Dimension]:
        conditions, values = conditions_of(where)
        rows = self._query(
            f"""SELECT pair ->> 0 AS key, sum(uses) AS runs, count(*) FROM (
                SELECT pair, count(*) AS uses FROM (SELECT unnest(metadata_pairs) AS pair FROM runs WHERE {conditions})
                GROUP BY pair
            ) GROUP BY key ORDER BY runs DESC, key LIMIT {limit:d}""",
            values,
        )
        return [Dimension(METADATA + key, runs, count) for key, runs, count in rows]

    def trials(self, where: RunFilter, by: str) -> dict[str | None, Trials]:
        with self._database.cursor() as cursor:
            return groups.trials(cursor, where, by)

    def populations(
        self, where: RunFilter, task_keys: Collection[str], most_runs: int, least_runs: int, most_traits: int
    ) -> list[Population]:
        with self._database.cursor() as cursor:
            if found := populations.pick(cursor, where, task_keys, most_runs):
                populations.add_traits(cursor, found, least_runs, most_traits)
                if scores.offer(cursor, self._written_scores()):
                    populations.add_scores(cursor, found)
        return list(found.values())

    def trait_counts(self, where: RunFilter, traits: Collection[str]) -> dict[str, int]:
        conditions, values = conditions_of(where)
        query = f"""SELECT trait, count(*) FROM (SELECT unnest(traits) AS trait FROM runs WHERE {conditions})
            WHERE trait {AMONG} GROUP BY trait"""
        return dict(self._query(query, [*values, as_text(list(traits))]))

    def errors(self, where: RunFilter, limit: int, offset: int = 0) -> list[ErrorGroup]:
        conditions, values = conditions_of(where)
        rows = self._query(
            f"""SELECT trait, count(*) AS uses, count(*) FILTER ({FAILED}), min(listed_at), max(listed_at),
                arg_max(id, listed_at, {_EXAMPLES})
            FROM (
                SELECT id, outcome, listed_at, unnest(traits) AS trait FROM runs WHERE {conditions}
            ) WHERE starts_with(trait, '["error",') GROUP BY trait
            ORDER BY uses DESC, trait LIMIT {limit:d} OFFSET {offset:d}""",
            values,
        )
        return [
            ErrorGroup(
                message=parts_of(trait)[1],
                filter={"trait": trait},
                runs=runs,
                failed_runs=failed,
                first_at=from_ns(first),
                last_at=from_ns(last),
                example_run_ids=examples,
            )
            for trait, runs, failed, first, last, examples in rows
        ]

    def failed_steps(self, run_ids: Collection[str]) -> list[Step]:
        query = f"""SELECT to_json({tables.step_json("0")}) FROM steps
            WHERE coalesce(error, apparent_error) IS NOT NULL AND run_id {LISTED} ORDER BY begins"""
        return [tables.to_step(row) for (row,) in self._query(query, [",".join(run_ids)])]

    def habits(self, most_agents: int, least_runs: int, rare_share: float) -> list[Habits]:
        quartiles = (
            f"if(count({name}) >= {least_runs:d}, quantile_cont({name}, [.25, .5, .75]), NULL)" for name in _HABITUAL
        )
        rows = self._query(
            f"""SELECT agent, count(*) AS runs, {", ".join(quartiles)} FROM runs WHERE {_FINISHED}
            GROUP BY agent HAVING runs >= {least_runs:d} ORDER BY runs DESC, agent LIMIT {most_agents:d}""",
            [],
        )
        found = {
            agent: Habits(
                agent, runs, {name: tuple(each) for name, each in zip(_HABITUAL, figures, strict=True) if each}
            )
            for agent, runs, *figures in rows
        }
        if any(each.runs * rare_share >= 1 for each in found.values()):
            query = f"""SELECT agent, tool, count(*)
                FROM (SELECT agent, unnest(tools) AS tool FROM runs WHERE {_FINISHED}) GROUP BY ALL"""
            for agent, tool, runs in self._query(query, []):
                if agent in found and runs <= found[agent].runs * rare_share:
                    found[agent].rare_tools[tool] = runs
        return list(found.values())

    def write_parquet(self, table: Literal["runs", "steps"], where: RunFilter, path: Path) -> None:
        (conditions, values), (status, status_values) = conditions_of(where), status_now()
        if table == "runs":
            columns = f"SELECT {tables.names(tables.RUN_FIELDS)} FROM runs WHERE {conditions} ORDER BY listed_at, id"
            query, values = f"SELECT * REPLACE ({status} AS status) FROM ({columns})", status_values + values
        else:
            query = f"""SELECT {tables.names(tables.STEP_FIELDS)}, {tables.STEP_INDEX} AS "index" FROM steps
                WHERE run_id IN (SELECT id FROM runs WHERE {conditions})"""
        target = str(path).replace("'", "''")
        self._query(f"COPY ({query}) TO '{target}' (FORMAT parquet, COMPRESSION zstd)", values)

    def _query(self, query: str, values: list[Any]) -> list[Any]:
        with self._database.cursor() as cursor:
            return cursor.execute(query, values).fetchall()
