"""Erases runs with all that hangs on them. No transaction spans two tables, so the job is noted until it is done."""

import secrets
import threading
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial

import msgspec

from agent_debugger.erasure import scope as scopes
from agent_debugger.erasure.debt import Debt
from agent_debugger.erasure.loose_logs import Names, erase_records
from agent_debugger.erasure.scope import Scope
from agent_debugger.index.follower import Follower
from agent_debugger.model.erasure import Erased
from agent_debugger.model.errors import Invalid
from agent_debugger.model.ids import NO_RUN
from agent_debugger.model.json_values import as_text, loads
from agent_debugger.store.protocols import Store
from agent_debugger.whatif.forks.deletion import Branches

# For so long, what is still sent for a run that was erased before it ended is refused.
TOMBSTONE_NS = 24 * 3600 * 10**9

_JOB = "erasure."
# Up to format 4, this and a run's id noted its deletion.
_OLD_JOB = "erasing."
# Of one transaction, which ingest waits for.
_BATCH_RUNS = 1000
_BATCH_BYTES = 16 << 20


@dataclass
class _Job:
    run_ids: list[str]
    session_ids: list[str]
    unfinished_run_ids: list[str]
    fork_ids: list[str] = field(default_factory=list)
    backend: str = ""


class Eraser:
    """Each erasure is out of every answer, durably, on return. `forget` drops runs from what is kept in memory."""

    def __init__(
        self,
        store: Store,
        follower: Follower,
        branches: Branches,
        review_lock: threading.Lock,
        forget: Callable[[Collection[str]], None],
    ) -> None:
        self.debt = Debt(store.settings)
        self._store, self._follower, self._branches = store, follower, branches
        self._review_lock, self._forget = review_lock, forget
        self._lock = threading.RLock()
        self._erased_lately: set[str] = set()

    def erase_runs(self, run_ids: Collection[str], dry_run: bool = False, bar_unfinished: bool = True) -> Erased:
        return self._erase(partial(scopes.of_runs, self._store, run_ids), dry_run, bar_unfinished)

    def erase_session(self, forms: set[str], dry_run: bool = False) -> Erased:
        """`forms` are all that its id may have been stored as."""
        return self._erase(partial(scopes.of_session, self._store, _named(forms, "session")), dry_run)

    def erase_user(self, forms: set[str], dry_run: bool = False) -> Erased:
        return self._erase(partial(scopes.of_user, self._store, _named(forms, "user")), dry_run)

    def expire(self, run_ids: Collection[str]) -> None:
        """For retention. A fork that drew on these runs lasts as long as its own parent, which may be bookmarked."""
        self._erase(partial(scopes.of_runs, self._store, run_ids), bar_unfinished=False, with_borrowers=False)

    def erase_fork(self, fork_id: str) -> None:
        with self._lock:
            self.erase_runs(self._branches.stopped_samples(fork_id), bar_unfinished=False)
            self.debt.incur()
            self._store.forks.remove(fork_id)

    def erase_loose_chunks(self, chunk_ids: Collection[str]) -> None:
        with self._lock:
            self.debt.incur()
            self._store.journal.erase_chunks(NO_RUN, chunk_ids)
            self._follower.catch_up(NO_RUN)

    def finish(self) -> None:
        """Does what a crash or a failure cut short, and erases a fork that began as its parent went."""
        with self._lock:
            for key, value in self._store.settings.read().items():
                if key.startswith(_JOB):
                    if self._is_ours(job := msgspec.json.decode(value, type=_Job)):
                        self._carry_out(key, job)
                elif key.startswith(_OLD_JOB) and not self._store.journal.background_count():
                    self._carry_out(key, self._from_old_job(key.removeprefix(_OLD_JOB), loads(value)[0]))
            gone = self._erased_lately - self._store.journal.span_counts(self._erased_lately).keys()
            for fork in self._store.forks.of_runs(gone) if gone else ():
                self.erase_fork(fork.id)
            self._erased_lately.clear()

    def _erase(
        self, find: Callable[[], Scope], dry_run: bool = False, bar_unfinished: bool = True, with_borrowers: bool = True
    ) -> Erased:
        self._follower.catch_up_with_unindexed()
        if dry_run:
            scope = find()
            if with_borrowers:
                self._add_borrowers(scope)
            return Erased(len(scope.runs), None)
        with self._lock:
            scope, before = find(), self.debt.latest
            borrowers = self._add_borrowers(scope, stop=True) if with_borrowers else []
            while self._branches.stop(scope.runs):
                self._follower.catch_up_with_unindexed()
                scopes.add_copies(self._store, scope)
            self._erase_loose_logs(scope)
            sessions = scopes.emptied_sessions(self._store, scope)
            if scope.runs or self._store.annotations.of(session_ids=sessions):
                unfinished = [run.id for run in scope.runs.values() if bar_unfinished and not run.has_ended]
                job = _Job(list(scope.runs), list(sessions), unfinished, borrowers, self._store.peers.id)
                key = _JOB + secrets.token_hex(8)
                self._branches.leave(scope.runs)
                self._store.settings.write({key: as_text(job)})
                self._carry_out(key, job)
            return Erased(len(scope.runs), self.debt.due_by if self.debt.latest != before else None)

    def _add_borrowers(self, scope: Scope, stop: bool = False) -> list[str]:
        """Adds the samples of other runs' forks that copied from these runs, and gives the ids of those forks."""
        forks = self._branches.borrowing_from(scope.runs)
        for fork in forks:
            samples = self._branches.stopped_samples(fork.id) if stop else fork.run_ids + fork.control_run_ids
            self._follower.catch_up_with_unindexed()
            scope.add(scopes.of_runs(self._store, samples).runs.values())
        return [fork.id for fork in forks]

    def _erase_loose_logs(self, scope: Scope) -> None:
        """Before the runs, which alone say what model calls an evaluation may be about."""
        journal, scored = self._store.journal, self._store.runs.scores_about(scope.runs)
        response_ids = {response_id for each in scored.values() for response_id in each}

        def must_go(names: Names) -> bool:
            may_be_theirs = not (scope.user_ids and names.user_id)
            in_session = names.session_id in scope.session_ids and may_be_theirs
            return in_session or names.user_id in scope.user_ids or names.response_id in response_ids

        chunk_ids = journal.chunk_ids(NO_RUN) if scope.user_ids or scope.session_ids else list(scored)
        erase_records(journal, chunk_ids, must_go, self.debt.incur)
        self._follower.catch_up(NO_RUN)

    def _carry_out(self, key: str, job: _Job) -> None:
        """Doing it twice changes nothing."""
        store = self._store
        self.debt.incur()
        if job.unfinished_run_ids:
            store.journal.bar(job.unfinished_run_ids, time.time_ns() + TOMBSTONE_NS)
        for run_ids in self._batches(job.run_ids):
            with self._review_lock:
                store.journal.erase(run_ids)
                store.annotations.erase(run_ids)
            store.narrations.erase(run_ids)
            store.forks.erase(run_ids)
            self._follower.catch_up_with(run_ids)
            self._forget(run_ids)
            store.peers.tell("erased", run_ids)
            self._erased_lately.update(run_ids)
        for fork_id in job.fork_ids:
            store.forks.remove(fork_id)
        with self._review_lock:
            store.annotations.erase(session_ids=job.session_ids)
        if store.peers.may_come:
            self.debt.incur()  # Another backend may have purged meanwhile.
        store.settings.write({key: None})

    def _is_ours(self, job: _Job) -> bool:
        """A second backend at the same job could erase what was sent anew once the first had finished."""
        peers = self._store.peers
        return job.backend == peers.id or (peers.leads and job.backend not in peers.others())

    def _batches(self, run_ids: list[str]) -> Iterator[list[str]]:
        holdings = self._store.journal.holdings(run_ids)
        batch, size = [], 0
        for run_id in run_ids:
            batch.append(run_id)
            size += holdings[run_id].size if run_id in holdings else 0
            if len(batch) == _BATCH_RUNS or size >= _BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _from_old_job(self, run_id: str, session_id: str | None) -> _Job:
        """It went ahead only if the run had left the journal."""
        if self._store.journal.span_counts([run_id]):
            return _Job([], [], [])
        self._follower.catch_up_with_unindexed()
        emptied = [session_id] if session_id and not self._store.runs.in_sessions([session_id]) else []
        return _Job([run_id], emptied, [])


def _named(forms: set[str], what: str) -> set[str]:
    if "" in forms:
        raise Invalid(f"Give the id of the {what} to erase.")
    return forms
