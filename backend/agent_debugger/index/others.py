"""Waits for runs that another backend indexes."""

import time
from collections.abc import Collection

from agent_debugger.store.protocols import Pending, Store

_LOOK_SECONDS = 0.05


def wait_for_others(store: Store, run_ids: Collection[str], patience_seconds: float) -> None:
    """Until what is pending for them now is done, however much comes later. Raises TimeoutError."""
    deadline = time.monotonic() + patience_seconds
    _wait_for(store, store.journal.pending_of(run_ids), deadline)
    # The assembly of a huge run may have been put off meanwhile, under a new ticket.
    _wait_for(store, [each for each in store.journal.pending_of(run_ids) if not each.chunk_id], deadline)


def _wait_for(store: Store, work: list[Pending], deadline: float) -> None:
    if whole := {each.run_id for each in work if not each.chunk_id}:
        store.peers.tell("wanted", whole)  # It may be at the end of a rebuild.
    while work:
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(_LOOK_SECONDS)
        left = {each.ticket for each in store.journal.pending_of({each.run_id for each in work})}
        work = [each for each in work if each.ticket in left]
