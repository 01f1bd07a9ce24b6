"""The top of the unfiltered list, in memory. Every open dashboard asks for it, and again every few seconds."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from agent_debugger.model.json_values import as_text
from agent_debugger.model.runs import Run
from agent_debugger.store.sql import fields

KEPT_RUNS = 250
_LONGEST_KEPT = 32_000

QUERY = f"""SELECT listed_at, id, CASE WHEN length(whole) <= {_LONGEST_KEPT} THEN whole ELSE '' END FROM runs
    WHERE rowid IN (SELECT rowid FROM runs WHERE has_agent ORDER BY listed_at DESC, id DESC LIMIT {KEPT_RUNS})"""


class Listed(NamedTuple):
    """Compares as the list is ordered. `whole` is empty for a run that is too large to keep."""

    listed_at: int
    id: str
    whole: str


class NewestRuns:
    """Never changed, so readers need no lock. No run that is left out is newer than one of the `rows`."""

    def __init__(self, rows: Iterable[Listed] = (), has_all: bool = False) -> None:
        ordered = sorted(rows, reverse=True)
        self.rows = ordered[:KEPT_RUNS]
        self._has_all = has_all and len(ordered) < KEPT_RUNS

    def covers(self, count: int) -> bool:
        return self._has_all or count <= len(self.rows)

    def after(self, removed_ids: Collection[str], written: Iterable[Run]) -> "NewestRuns":
        added = [_listed(run) for run in written if run.has_agent and self._has_place_for(run)]
        kept = [row for row in self.rows if row.id not in removed_ids]
        return NewestRuns(kept + added, self._has_all)

    def _has_place_for(self, run: Run) -> bool:
        return self._has_all or (bool(self.rows) and (fields.listed_at(run), run.id) >= self.rows[-1][:2])


def _listed(run: Run) -> Listed:
    whole = as_text(run)
    return Listed(fields.listed_at(run), run.id, whole if len(whole) <= _LONGEST_KEPT else "")
