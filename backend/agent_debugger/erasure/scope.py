"""Works out what belongs to a run, a session or a user. The index must have caught up."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from agent_debugger.erasure.loose_logs import unlisted_runs
from agent_debugger.index.echoes import originals
from agent_debugger.store.protocols import Store, Ties


@dataclass
class Scope:
    """`user_ids` and `session_ids` go as a whole, with their annotations and their logs outside any run."""

    runs: dict[str, Ties] = field(default_factory=dict)
    user_ids: set[str] = field(default_factory=set)
    session_ids: set[str] = field(default_factory=set)

    def add(self, runs: Iterable[Ties]) -> list[str]:
        """Gives the ids of those that are new."""
        new = {run.id: run for run in runs if run.id not in self.runs}
        self.runs |= new
        return list(new)


def of_runs(store: Store, run_ids: Collection[str]) -> Scope:
    scope = Scope()
    scope.add(map(Ties, store.journal.span_counts(run_ids)))
    scope.runs |= {run.id: run for run in store.runs.ties("id", run_ids)}
    add_copies(store, scope)
    return scope


def of_session(store: Store, session_ids: set[str]) -> Scope:
    """`session_ids` are the forms of one id."""
    scope = Scope(session_ids=session_ids)
    scope.add(store.runs.ties("session_id", session_ids))
    scope.add(run for run in unlisted_runs(store) if run.session_id in session_ids)
    users = {None, *(run.user_id for run in scope.runs.values())}
    _add_sub_agents(store, scope, lambda run: run.session_id is None and run.user_id in users)
    add_copies(store, scope)
    return scope


def of_user(store: Store, user_ids: set[str]) -> Scope:
    """`user_ids` are the forms of one id. In a session shared with others, a run that names nobody may be theirs."""
    scope, unlisted = Scope(user_ids=user_ids), unlisted_runs(store)
    scope.add(store.runs.ties("user_id", user_ids))
    scope.add(run for run in unlisted if run.user_id in user_ids)

    sessions = _sessions_of(scope.runs.values())
    neighbours = store.runs.ties("session_id", sessions) + [run for run in unlisted if run.session_id in sessions]
    shared = _sessions_of(run for run in neighbours if run.user_id and run.user_id not in user_ids)
    scope.session_ids = sessions - shared
    scope.add(run for run in neighbours if run.session_id in scope.session_ids)

    _add_sub_agents(store, scope, lambda run: run.user_id is None)
    add_copies(store, scope)
    return scope


def add_copies(store: Store, scope: Scope) -> None:
    """The samples of a run's forks repeat its content, and so does the echo of one of its model calls."""
    new, echoes = set(scope.runs), originals(store.runs)
    while new:
        copies = store.runs.ties("forked_from", new)
        copies += store.runs.ties("id", [echo for echo, original in echoes.items() if original in new])
        new = set(scope.add(copies))


def emptied_sessions(store: Store, scope: Scope) -> set[str]:
    sessions = store.runs.in_sessions(_sessions_of(scope.runs.values()))
    return scope.session_ids | {session for session, run_ids in sessions.items() if scope.runs.keys() >= set(run_ids)}


def _add_sub_agents(store: Store, scope: Scope, may_belong: Callable[[Ties], bool]) -> None:
    """Not one that also works for a run which stays. A sample only repeats its parent's link."""
    new = list(scope.runs)
    while new:
        called = {callee for caller, callee in store.runs.links(new) if caller in scope.runs} - scope.runs.keys()
        candidates = {run.id: run for run in store.runs.ties("id", called) if may_belong(run)}
        links = store.runs.links(candidates)
        callers = store.runs.ties("id", {caller for caller, _ in links} - scope.runs.keys() - candidates.keys())
        staying = {run.id for run in callers if not run.forked_from}
        wanted = {callee for caller, callee in links if caller in staying}
        new = scope.add(run for run in candidates.values() if run.id not in wanted)


def _sessions_of(runs: Iterable[Ties]) -> set[str]:
    return {run.session_id for run in runs if run.session_id}
