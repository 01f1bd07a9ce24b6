"""Each agent's finished runs, as columns."""

from collections.abc import Collection
from typing import Any

from agent_debugger.model.runs import RunFilter
from agent_debugger.store.analytics import Population
from agent_debugger.store.sql.filters import FAILED, PASSED, Term, conditions_of, metadata_pair_of

_FIGURES = ("cost_usd", "total_tokens", "duration_ms")

COLUMNS = f"agent, id, passed, outcome IS NULL, task, {', '.join(_FIGURES)}"


def picked(where: RunFilter, task_keys: Collection[str], most_runs: int) -> Term:
    """A query of the latest runs, newest first."""
    conditions, values = conditions_of(where)
    tasks = [metadata_pair_of(key) for key in task_keys]
    query = f"""SELECT id, agent, listed_at, outcome, {PASSED} AS passed, {", ".join(_FIGURES)},
            coalesce({", ".join(sql for sql, _ in tasks)}) AS task
        FROM runs WHERE {conditions} AND ({PASSED} OR {FAILED}) ORDER BY listed_at DESC, id LIMIT {most_runs:d}"""
    return query, [value for _, each in tasks for value in each] + values


def by_agent(rows: list[Any]) -> dict[str | None, Population]:
    """From the COLUMNS of what was picked."""
    found: dict[str | None, Population] = {}
    for agent, run_id, passed, is_assumed, task, *figures in rows:
        if (population := found.get(agent)) is None:
            population = found[agent] = Population(agent, [], [], 0, [], {name: [] for name in _FIGURES})
        population.run_ids.append(run_id)
        population.passed.append(bool(passed))
        population.tasks.append(task)
        population.assumed_successes += is_assumed
        for column, figure in zip(population.figures.values(), figures, strict=True):
            column.append(figure)
    return found
