"""The runs that retention must look at. A large store has too many to hold them all in memory."""

from itertools import islice

from agent_debugger.erasure.clock import DAY_NS
from agent_debugger.model.erasure import RetentionLimits
from agent_debugger.store.protocols import Holding, Store, Ties

_ASKED_AT_ONCE = 100_000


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
    seen: set[str] = set()
    holdings: dict[str, Holding] = {}
    listed: dict[str, Ties] = {}
    while some := set(islice(new, _ASKED_AT_ONCE)):
        seen |= some
        new -= some
        holdings |= store.journal.holdings(some)
        listed |= {run.id: run for run in store.runs.ties("id", some)}
        relatives = {run.id for run in store.runs.ties("forked_from", some)}
        relatives.update(parent for each in some & listed.keys() if (parent := listed[each].forked_from))
        relatives.update(each for pair in echoes.items() if not some.isdisjoint(pair) for each in pair)
        new |= relatives - seen
    return holdings, listed
