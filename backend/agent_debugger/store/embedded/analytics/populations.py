"""Each agent's runs as columns, and the runs that have each trait as bits."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from agent_debugger.model.runs import RunFilter
from agent_debugger.store.analytics import Population
from agent_debugger.store.embedded.analytics.scores import RUN_SCORES
from agent_debugger.store.embedded.filters import FAILED, PASSED, conditions_of, metadata_pair_of

_FIGURES = ("cost_usd", "total_tokens", "duration_ms")
_HELD = "(SELECT picked.agent, place, unnest(traits) AS trait FROM runs JOIN picked USING (id))"


def pick(
    cursor: DuckDBPyConnection, where: RunFilter, task_keys: Collection[str], most_runs: int
) -> dict[str | None, Population]:
    """Leaves the runs in the temporary table `picked`, where `place` counts within an agent's."""
    conditions, values = conditions_of(where)
    tasks = [metadata_pair_of(key) for key in task_keys]
    cursor.execute(
        f"""CREATE TEMPORARY TABLE picked AS
        SELECT *, row_number() OVER (PARTITION BY agent ORDER BY listed_at DESC, id) - 1 AS place FROM (
            SELECT id, agent, listed_at, outcome, {PASSED} AS passed, {", ".join(_FIGURES)},
                coalesce({", ".join(sql for sql, _ in tasks)}) AS task
            FROM runs WHERE {conditions} AND ({PASSED} OR {FAILED}) ORDER BY listed_at DESC, id LIMIT {most_runs:d}
        )""",
        [value for _, each in tasks for value in each] + values,
    )
    found: dict[str | None, Population] = {}
    columns = f"agent, id, passed, outcome IS NULL, task, {', '.join(_FIGURES)}"
    for agent, run_id, passed, is_assumed, task, *figures in cursor.execute(
        f"SELECT {columns} FROM picked ORDER BY place"
    ).fetchall():
        if (population := found.get(agent)) is None:
            population = found[agent] = Population(agent, [], [], 0, [], {name: [] for name in _FIGURES})
        population.run_ids.append(run_id)
        population.passed.append(passed)
        population.tasks.append(task)
        population.assumed_successes += is_assumed
        for column, figure in zip(population.figures.values(), figures, strict=True):
            column.append(figure)
    return found


def add_traits(cursor: DuckDBPyConnection, found: dict[str | None, Population], least_runs: int, most: int) -> None:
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


def add_scores(cursor: DuckDBPyConnection, found: dict[str | None, Population]) -> None:
    rows = cursor.execute(f"SELECT agent, score, place, value FROM picked JOIN {RUN_SCORES} ON run_id = id")
    for agent, name, place, value in rows.fetchall():
        found[agent].scores.setdefault(name, {})[place] = value
