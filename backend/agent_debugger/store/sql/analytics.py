"""The answers to store/analytics.py that every engine gives alike."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import AbstractContextManager
from typing import Any, Literal

from agent_debugger.model.batches import Trials
from agent_debugger.model.json_values import as_text
from agent_debugger.model.patterns import ErrorGroup
from agent_debugger.model.runs import METADATA, RunFilter
from agent_debugger.model.stats import CallFigures, Dimension, Group
from agent_debugger.model.times import from_ns
from agent_debugger.model.traits import parts_of
from agent_debugger.store.analytics import GroupBy, Habits
from agent_debugger.store.sql import groups
from agent_debugger.store.sql.filters import AMONG, FAILED, Query, conditions_of

_EXAMPLES = 5
_HABITUAL = ("cost_usd", "step_count", "duration_ms")
_FINISHED = "has_agent AND forked_from IS NULL AND agent IS NOT NULL AND status IN ('completed', 'failed')"


class SqlAnalytics(ABC):
    def count(self, where: RunFilter) -> int:
        conditions, values = conditions_of(where)
        return int(self._query(f"SELECT count(*) FROM runs WHERE {conditions}", values)[0][0])

    def groups(
        self, where: RunFilter, by: GroupBy | None, limit: int, offset: int = 0, latest_first: bool = False
    ) -> tuple[list[Group], int]:
        found, count = groups.groups(self._query, where, by, limit, offset, latest_first)
        with self._scoring() as query:
            if query:
                groups.add_scores(query, where, by, found)
        return list(found.values()), count

    def calls(self, where: RunFilter, by: Literal["model", "tool"], names: Collection[str]) -> dict[str, CallFigures]:
        return groups.calls(self._query, where, by, names)

    def dimensions(self, where: RunFilter, limit: int) -> list[Dimension]:
        conditions, values = conditions_of(where)
        rows = self._query(
            f"""SELECT pair ->> 0 AS key, sum(uses) AS holders, count(*) FROM (
                SELECT pair, count(*) AS uses FROM (SELECT unnest(metadata_pairs) AS pair FROM runs WHERE {conditions})
                GROUP BY pair
            ) GROUP BY key ORDER BY holders DESC, key LIMIT {limit:d}""",
            values,
        )
        return [Dimension(METADATA + key, runs, count) for key, runs, count in rows]

    def trials(self, where: RunFilter, by: str) -> dict[str | None, Trials]:
        return groups.trials(self._query, where, by)

    def trait_counts(self, where: RunFilter, traits: Collection[str]) -> dict[str, int]:
        conditions, values = conditions_of(where)
        query = f"""SELECT trait, count(*) FROM (SELECT unnest(traits) AS trait FROM runs WHERE {conditions})
            WHERE trait {AMONG} GROUP BY trait"""
        return dict(self._query(query, [*values, as_text(list(traits))]))

    def errors(self, where: RunFilter, limit: int, offset: int = 0) -> list[ErrorGroup]:
        conditions, values = conditions_of(where)
        rows = self._query(
            f"""SELECT trait, count(*) AS uses, count(*) FILTER (WHERE {FAILED}), min(listed_at), max(listed_at),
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

    def habits(self, most_agents: int, least_runs: int, rare_share: float) -> list[Habits]:
        quartiles = (f"(count({name}), quantile_cont({name}, [0.25, 0.5, 0.75]))" for name in _HABITUAL)
        rows = self._query(
            f"""SELECT agent, count(*) AS uses, {", ".join(quartiles)} FROM runs WHERE {_FINISHED}
            GROUP BY agent HAVING uses >= {least_runs:d} ORDER BY uses DESC, agent LIMIT {most_agents:d}""",
            [],
        )
        found = {}
        for agent, runs, *figures in rows:
            named = zip(_HABITUAL, figures, strict=True)
            known = {name: tuple(each) for name, (count, each) in named if count >= least_runs}
            found[agent] = Habits(agent, runs, known)
        if any(each.runs * rare_share >= 1 for each in found.values()):
            query = f"""SELECT agent, tool, count(*)
                FROM (SELECT agent, unnest(tools) AS tool FROM runs WHERE {_FINISHED}) GROUP BY ALL"""
            for agent, tool, runs in self._query(query, []):
                if agent in found and runs <= found[agent].runs * rare_share:
                    found[agent].rare_tools[tool] = runs
        return list(found.values())

    @abstractmethod
    def _query(self, query: str, values: list[Any]) -> list[Any]: ...

    @abstractmethod
    def _scoring(self) -> AbstractContextManager[Query | None]:
        """What runs a query of RUN_SCORES, or None if that has no row."""
