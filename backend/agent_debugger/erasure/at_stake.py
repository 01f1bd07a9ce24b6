"""The runs that retention must look at. A large store has too many to hold them all in memory."""

from agent_debugger.erasure.clock import DAY_NS
from agent_debugger.model.erasure import RetentionLimits
from agent_debugger.store.protocols import Holding, Store, Ties


def runs_at_stake(
    store: Store, echoes: dict[str, str], limits: RetentionLimits, now: int
) -> tuple[dict[str, Holding], dict[str, Ties]]:
    """With their whole families. A limit on the size concerns every run."""
    if limits.retention_gb:
        return store.journal.holdings(), {run.id: run for run in store.runs.all_ties()}
    new: set[str] = set()
    if limits.retention_days:
        new.update(store.journal.stored_before(now - round(limits.retention_days * DAY_NS)))
    if limits.retention_no_agent_days:
        new.update(store.runs.without_agent(), store.journal.without_spans())
    run_ids: set[str] = set()
    listed: dict[str, Ties] = {}
    while new:
        run_ids |= new
        listed |= {run.id: run for run in store.runs.ties("id", new)}
        relatives = {run.id for run in store.runs.ties("forked_from", new)}
        relatives.update(parent for each in new & listed.keys() if (parent := listed[each].forked_from))
        relatives.update(each for pair in echoes.items() if not new.isdisjoint(pair) for each in pair)
        new = relatives - run_ids
    return store.journal.holdings(run_ids), listed
