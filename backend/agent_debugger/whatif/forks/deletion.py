"""What erasing a run means for forks: those made from it or with its help, and the one that it is a sample of."""

from collections.abc import Collection, Mapping

from agent_debugger.model.forks import Fork
from agent_debugger.model.ids import run_id_for
from agent_debugger.store.protocols import Forks, StoredFork, Ties
from agent_debugger.whatif.forks import standing
from agent_debugger.whatif.forks.service import ForkService

_LENDERS = ("passing_run_id", "results_from")


class Branches:
    def __init__(self, store: Forks, service: ForkService) -> None:
        self._store, self._service = store, service

    def stop(self, runs: Mapping[str, Ties]) -> bool:
        """A fork that is not over would write its runs again. Says whether there was one."""
        forks = self._store.of_runs(runs) + self._sampled_in(runs)
        going_on = {fork.id for fork in forks if fork.is_running or self._store.resumption(fork.id)}
        going_on = {each for each in going_on if self._service.get(each).status in ("running", "needs_tool_result")}
        for fork_id in going_on:
            self._service.cancel(fork_id)
        return bool(going_on)

    def borrowing_from(self, run_ids: Collection[str]) -> list[Fork]:
        """Forks of other runs that hold copies of these: from a blame's passing run, or from `results_from`."""
        found = {kept.id: kept for name in _LENDERS for kept in self._store.mentioning(f'"{name}"')}
        forks = [standing.restored(kept) for kept in found.values() if kept.run_id not in run_ids]
        return [fork for fork in forks if any(lender in run_ids for lender in _lenders_of(fork))]

    def stopped_samples(self, fork_id: str) -> list[str]:
        fork = self._service.cancel(fork_id)
        return fork.run_ids + fork.control_run_ids

    def leave(self, runs: Mapping[str, Ties]) -> None:
        """A fork whose parent stays keeps the verdicts of its erased samples."""
        for kept in self._sampled_in(runs):
            if kept.run_id not in runs:
                fork = self._service.get(kept.id)
                for sample in fork.samples:
                    if sample.run_id in runs:
                        sample.run_id = None
                standing.sum_up(fork, [])
                self._store.put(standing.stored(fork))

    def _sampled_in(self, runs: Mapping[str, Ties]) -> list[StoredFork]:
        fork_ids = {run.fork_id for run in runs.values() if run.fork_id}
        return [fork for fork in map(self._store.get, fork_ids) if fork]


def _lenders_of(fork: Fork) -> list[str]:
    lenders = [run_id_for(given) for given in fork.options.get("results_from", [])]
    return [*lenders, fork.blame.passing_run_id] if fork.blame else lenders
