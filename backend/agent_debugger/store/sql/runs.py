"""The reads of runs that every engine makes alike."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any

from agent_debugger.model.ids import split_step_id
from agent_debugger.model.json_values import as_text, loads
from agent_debugger.model.runs import Facets, FacetValue, Run, RunFilter
from agent_debugger.model.steps import Step
from agent_debugger.store.protocols import SessionPage, TiedBy, Ties
from agent_debugger.store.sql import listing, sessions
from agent_debugger.store.sql.filters import AMONG, LIST_FILTERS, LISTED, conditions_of

# A run's id repeats, so that column is many times quicker to scan than the steps' own ids.
THESE_STEPS = f"run_id {LISTED} AND id {LISTED}"

_TIES = "SELECT id, user_id, session_id, forked_from, fork_id, has_agent, status IN ('completed', 'failed') FROM runs"
_COUNTED = "has_agent AND forked_from IS NULL"


class SqlRuns(ABC):
    def get(self, run_ids: Collection[str]) -> dict[str, Run]:
        condition = "= ?" if len(run_ids) == 1 else LISTED
        rows = self._query(f"SELECT id, whole FROM runs WHERE id {condition}", [",".join(run_ids)])
        return {run_id: listing.current_run(whole) for run_id, whole in rows}

    def sessions(self, where: RunFilter, limit: int, cursor: str | None = None) -> SessionPage:
        return sessions.page(self._query, where, limit, cursor)

    def facets(self, limit: int) -> Facets:
        found = {}
        for name in Facets.__dataclass_fields__:
            value = f"unnest({LIST_FILTERS[name]})" if name in LIST_FILTERS else f'"{name}"'
            rows = self._query(
                f"""SELECT value, count(*) AS uses FROM (SELECT {value} AS value FROM runs WHERE {_COUNTED})
                WHERE value IS NOT NULL GROUP BY value ORDER BY uses DESC, value LIMIT ?""",
                [limit],
            )
            found[name] = [FacetValue(*row) for row in rows]
        return Facets(**found)

    def ids(self, where: RunFilter) -> list[str]:
        conditions, values = conditions_of(where)
        return [run_id for (run_id,) in self._query(f"SELECT id FROM runs WHERE {conditions}", values)]

    def in_sessions(self, session_ids: Collection[str]) -> dict[str, list[str]]:
        rows = self._query(
            f"SELECT session_id, id FROM runs WHERE session_id {AMONG} ORDER BY listed_at, id",
            [as_text(list(session_ids))],
        )
        found: dict[str, list[str]] = {}
        for session_id, run_id in rows:
            found.setdefault(session_id, []).append(run_id)
        return found

    def ties(self, by: TiedBy, values: Collection[str]) -> list[Ties]:
        rows = self._query(f"{_TIES} WHERE {by} {AMONG}", [as_text(list(values))]) if values else []
        return [Ties(*row) for row in rows]

    def all_ties(self) -> list[Ties]:
        return [Ties(*row) for row in self._query(_TIES, [])]

    def without_agent(self) -> list[str]:
        return [run_id for (run_id,) in self._query("SELECT id FROM runs WHERE NOT has_agent", [])]

    def links(self, run_ids: Collection[str]) -> set[tuple[str, str]]:
        query = f"""SELECT run_id, linked_run_id FROM steps
            WHERE linked_run_id IS NOT NULL AND (run_id {LISTED} OR linked_run_id {LISTED})"""
        return set(self._query(query, [",".join(run_ids)] * 2) if run_ids else ())

    def warned(self, code: str) -> dict[str, str]:
        rows = self._query("SELECT id, warnings FROM runs WHERE contains(warnings, ?)", [as_text(code)])
        return {run_id: each["message"] for run_id, found in rows for each in loads(found) if each["code"] == code}

    def score_sources(self) -> set[str]:
        return {source for (source,) in self._query("SELECT DISTINCT source FROM scores", [])}

    def scores_about(self, run_ids: Collection[str]) -> dict[str, set[str]]:
        rows = self._query(
            f"""SELECT source, list(response_id) FROM scores WHERE response_id IN (
                SELECT response_id FROM steps WHERE response_id IN (SELECT response_id FROM scores)
                GROUP BY response_id HAVING bool_and(run_id {LISTED})
            ) GROUP BY source""",
            [",".join(run_ids)],
        )
        return {source: set(response_ids) for source, response_ids in rows}

    def steps_naming(self, step_id: str, limit: int) -> list[str]:
        return self._step_ids("list_contains(named_causes, ?)", step_id, limit)

    def steps_linking(self, run_id: str, limit: int) -> list[str]:
        return self._step_ids("linked_run_id = ?", run_id, limit)

    def _step_ids(self, condition: str, value: str, limit: int) -> list[str]:
        rows = self._query(f"SELECT id FROM steps WHERE {condition} ORDER BY begins LIMIT ?", [value, limit])
        return [step_id for (step_id,) in rows]

    @abstractmethod
    def _query(self, query: str, values: list[Any]) -> list[Any]: ...


def numbered(steps: list[Step], first: int) -> list[Step]:
    for index, step in enumerate(steps, first):
        step.index = index
    return steps


def these_steps(step_ids: Collection[str]) -> list[str]:
    """The parameters of THESE_STEPS."""
    valid = {step_id: parts[0] for step_id in step_ids if (parts := split_step_id(step_id))}
    return [",".join(set(valid.values())), ",".join(valid)]
