"""A fork's runs repeat its parent's content, so they go with it."""

from collections.abc import Callable
from contextlib import suppress

from agent_debugger.debug.recordings import Recordings
from agent_debugger.model.errors import NotFound
from agent_debugger.model.runs import Run, RunFilter
from agent_debugger.whatif.forks import standing
from agent_debugger.whatif.forks.service import ForkService


class Deletions:
    """`erase` removes one run alone. What depends on something goes before it, so a crash leaves no orphan."""

    def __init__(self, recordings: Recordings, forks: ForkService, erase: Callable[[Run], None]) -> None:
        self._recordings, self._forks, self._erase = recordings, forks, erase
        self._store = recordings.store

    def delete_run(self, given_id: str) -> None:
        run = self._recordings.run(given_id)
        self._leave_fork(run)
        self._delete_with_branches([run.id])

    def delete_fork(self, fork_id: str) -> None:
        self._delete_with_branches(self._stopped_runs(fork_id))
        self._store.forks.remove(fork_id)

    def _delete_with_branches(self, run_ids: list[str]) -> None:
        """Imported samples have no fork here, and are found by what they name as their parent."""
        found, seen = list(run_ids), set(run_ids)
        for run_id in found:
            branches = [each for kept in self._store.forks.of(run_id) for each in self._stopped_runs(kept.id)]
            branches += self._store.runs.ids(RunFilter(forked_from=run_id, all=True))
            found += [each for each in dict.fromkeys(branches) if each not in seen]
            seen.update(branches)
        for run_id in reversed(found):
            for kept in self._store.forks.of(run_id):
                self._store.forks.remove(kept.id)
            with suppress(NotFound):
                self._erase(self._recordings.run(run_id))

    def _stopped_runs(self, fork_id: str) -> list[str]:
        fork = self._forks.cancel(fork_id)
        return fork.run_ids + fork.control_run_ids

    def _leave_fork(self, run: Run) -> None:
        """A fork that is not over would write the run again. The sample's verdict stays in it."""
        if not (run.fork_id and self._store.forks.get(run.fork_id)):
            return
        fork = self._forks.cancel(run.fork_id)
        for sample in fork.samples:
            if sample.run_id == run.id:
                sample.run_id = None
        standing.sum_up(fork, [])
        self._store.forks.put(standing.stored(fork))
