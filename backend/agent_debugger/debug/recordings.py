"""Reads of one run or step. Each first waits for the indexer, so it sees every acknowledged write."""

from msgspec import Raw

from agent_debugger.debug.payloads import Payloads
from agent_debugger.index.follower import Follower
from agent_debugger.index.run_record import RunRecord
from agent_debugger.model import ids
from agent_debugger.model.errors import NotFound
from agent_debugger.model.json_values import dumps
from agent_debugger.model.runs import Run, RunFilter
from agent_debugger.model.steps import FullStep, StepRow
from agent_debugger.store.protocols import Store

_FULL_PAGE_BYTES = 16 << 20


class Recordings:
    def __init__(self, store: Store, follower: Follower) -> None:
        self.store = store
        self._follower = follower

    def run(self, given_id: str) -> Run:
        run_id = ids.run_id_for(given_id)
        self._follower.catch_up(run_id)
        if run := self.store.runs.get([run_id]).get(run_id):
            return run
        raise NotFound(f"There is no run {given_id[:80]!r}. It may have been deleted; GET /api/runs lists them.")

    def existing(self, run_ids: list[str]) -> list[str]:
        """Those that are runs, once they are indexed. Logs alone may not make one."""
        self._follower.catch_up(*run_ids)
        found = set(self.store.runs.ids(RunFilter(ids=run_ids, all=True)))
        return [run_id for run_id in run_ids if run_id in found]

    def catch_up_if_close(self) -> None:
        self._follower.catch_up_if_close()

    def current(self, listed: list[Run]) -> list[Run]:
        """Runs from a list, which may be a moment behind, as they now are."""
        self._follower.catch_up(*(run.id for run in listed))
        found = self.store.runs.get([run.id for run in listed])
        return [found[run.id] for run in listed if run.id in found]

    def full_steps_as_json(self, run_id: str, offset: int, limit: int | None) -> list[Raw]:
        """May stop early, to keep a page small."""
        payloads, steps, size = self.payloads(run_id), [], 0
        for row in self.store.runs.step_rows(run_id, offset, limit):
            steps.append(Raw(dumps(payloads.full_step(row))))
            size += len(steps[-1])
            if size > _FULL_PAGE_BYTES:
                break
        return steps

    def step_row(self, step_id: str) -> StepRow:
        if parts := ids.split_step_id(step_id):
            self._follower.catch_up(parts[0])
            if row := self.store.runs.find_steps([step_id]).get(step_id):
                return row
        raise NotFound(f"There is no step {step_id[:80]!r}. GET /api/runs/{{id}}/steps lists those of a run.")

    def full_step(self, step_id: str) -> FullStep:
        row = self.step_row(step_id)
        return self.payloads(row.step.run_id).full_step(row)

    def payloads(self, run_id: str) -> Payloads:
        return Payloads(RunRecord(self.store.journal, run_id))
