"""Annotations in the ordinary search. One on a session counts for each of its runs."""

import re
from collections.abc import Sequence
from dataclasses import replace

from agent_debugger.debug.snippets import pattern_for, snippet
from agent_debugger.model.annotations import Annotation, AnnotationFilter, searchable_texts
from agent_debugger.model.runs import Run, RunFilter
from agent_debugger.model.search import AnnotationHit, Hit, Phrase
from agent_debugger.model.steps import StepRow
from agent_debugger.store.protocols import Store


def annotated_run_ids(store: Store, phrase: Phrase) -> set[str]:
    run_ids, session_ids = store.annotations.targets(phrase)
    return run_ids.union(*store.runs.in_sessions(session_ids).values()) if session_ids else run_ids


def search_annotations(
    store: Store, phrases: list[Phrase], where: RunFilter, limit: int, cursor: str | None
) -> tuple[list[Hit], str | None]:
    """Newest first, and the cursor of the next page."""
    wanted = AnnotationFilter(phrases=phrases)
    allowed = None
    if replace(where, all=False) != RunFilter():
        allowed = _allow(store, wanted, where)
    page = store.annotations.page(wanted, limit, cursor, newest_first=True)
    if not page.annotations:
        return [], None

    run_ids = _run_of_each(store, page.annotations, allowed)
    runs = store.runs.get(set(run_ids.values()))
    rows = store.runs.find_steps({each.step_id for each in page.annotations if each.step_id})
    patterns = [pattern_for(phrase) for phrase in phrases]
    hits = [
        _hit(each, run, rows.get(each.step_id or ""), patterns)
        for each in page.annotations
        if (run := runs.get(run_ids.get(each.id, ""))) and (run.has_agent or where.all)
    ]
    return hits, page.next_cursor


def _allow(store: Store, wanted: AnnotationFilter, where: RunFilter) -> set[str]:
    """Narrows `wanted` to the runs that meet the filters, and to their sessions. Gives those runs."""
    run_ids, session_ids = store.annotations.targets(wanted.phrases[0])
    sessions = store.runs.in_sessions(session_ids) if session_ids else {}
    candidates = run_ids.union(*sessions.values())
    allowed = set(store.runs.ids(replace(where, ids=list(candidates)))) if candidates else set()
    wanted.run_ids = list(allowed)
    wanted.session_ids = [session_id for session_id, runs in sessions.items() if not allowed.isdisjoint(runs)]
    return allowed


def _run_of_each(store: Store, annotations: list[Annotation], allowed: set[str] | None) -> dict[str, str]:
    """A session's latest run stands for it."""
    sessions = store.runs.in_sessions({each.session_id for each in annotations if each.session_id})
    return {
        each.id: run_id
        for each in annotations
        for run_id in ([each.run_id] if each.run_id else sessions.get(each.session_id or "", []))
        if allowed is None or run_id in allowed
    }


def _hit(annotation: Annotation, run: Run, row: StepRow | None, patterns: Sequence[re.Pattern[str]]) -> Hit:
    parts = snippet(searchable_texts(annotation), patterns)
    return Hit(
        run_id=run.id,
        step_id=annotation.step_id,
        snippet="".join(part.text for part in parts),
        snippet_parts=parts,
        agent=run.agent,
        run_name=run.name,
        run_status=run.status,
        run_outcome=run.outcome,
        step_type=row.step.type if row else None,
        step_name=row.step.name if row else None,
        started_at=(row and row.step.started_at) or run.started_at,
        annotation=AnnotationHit(
            annotation.id, annotation.kind, annotation.author, annotation.session_id, annotation.created_at
        ),
    )
