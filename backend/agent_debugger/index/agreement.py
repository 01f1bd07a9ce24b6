"""Holds the index against the record."""

from agent_debugger.model.health import IndexCheck
from agent_debugger.model.ids import NO_RUN
from agent_debugger.model.runs import RunFilter
from agent_debugger.store.protocols import Store

_SEARCHED_RUNS = 20


def check_index(store: Store) -> IndexCheck:
    """It may run beside the indexer: a run with work pending is no disagreement."""
    journal = store.journal
    recorded, indexed = journal.sizes().keys() - {NO_RUN}, set(store.runs.ids(RunFilter(all=True)))
    waiting = {each.run_id for each in journal.pending(10**9)} - {NO_RUN}
    doubtful = (recorded ^ indexed) - waiting
    # They are asked for again, since one may have been finished between the first readings.
    spans, found = journal.span_counts(doubtful), store.runs.get(doubtful).keys() if doubtful else set()
    missing = [run_id for run_id, count in spans.items() if count and run_id not in found]
    left_over = [run_id for run_id in found if run_id not in spans and not journal.pending(1, run_id)]
    return IndexCheck(len(recorded), len(waiting), len(missing), len(left_over), _is_search_empty(store, waiting))


def _is_search_empty(store: Store, waiting: set[str]) -> bool:
    """A step with no text has no entry, so only the lack of all is a sure sign."""
    latest = store.runs.page(RunFilter(), _SEARCHED_RUNS).runs
    settled = [run.id for run in latest if run.step_count and run.id not in waiting]
    if not settled or store.search.find([], 1, runs=settled):
        return False
    return not any(store.journal.pending(1, run_id) or not store.journal.chunk_ids(run_id) for run_id in settled)
