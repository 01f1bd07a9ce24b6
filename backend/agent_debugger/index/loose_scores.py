"""Evaluations that were logged outside any trace, and name their model call by its response id."""

from agent_debugger.dialects.scores import score_of
from agent_debugger.index import otlp_values
from agent_debugger.index.run_record import RunRecord
from agent_debugger.model.ids import NO_RUN
from agent_debugger.model.stats import Score
from agent_debugger.store.protocols import Journal


def loose_scores(journal: Journal, chunk_ids: list[str | None]) -> dict[str, list[Score]]:
    """By chunk. None among the ids stands for all of them. One that was erased has none."""
    wanted = journal.chunk_ids(NO_RUN) if None in chunk_ids else [each for each in chunk_ids if each]
    found: dict[str, list[Score]] = {}
    erased = {each for each in chunk_ids if each}
    for chunk in RunRecord(journal, NO_RUN).chunks(wanted):
        erased.discard(chunk.id)
        events = (otlp_values.to_event(each.item) for logs in chunk.logs.values() for each in logs)
        if scores := [score for score in map(score_of, events) if score and score.response_id]:
            found[chunk.id] = scores
    return found | {chunk_id: [] for chunk_id in erased}
