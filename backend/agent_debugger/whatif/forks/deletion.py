"""A fork's runs repeat its parent's content, so they go with it."""

from collections.abc import Callable
from contextlib import suppress

from agent_debugger.debug.recordings import Recordings
from agent_debugger.model.errors import NotFound
from agent_debugger.model.runs import Run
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
        self._delete_with_branches(run)

    def delete_fork(self, fork_id: str) -> None:
        fork = self._forks.cancel(fork_id)
        self._delete_runs(fork.run_ids + fork.control_run_ids)
        self._store.forks.remove(fork.id)

    def _delete_with_branches(self, run: Run) -> None:
        for kept in self._store.forks.of(run.id):
            self.delete_fork(kept.id)
        self._erase(run)

    def _delete_runs(self, run_ids: list[str]) -> None:
        for run_id in run_ids:
            with suppress(NotFound):
                self._delete_with_branches(self._recordings.run(run_id))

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
