"""Lists annotations, and the threads that a team reviews."""

from collections import defaultdict
from dataclasses import dataclass, replace

from agent_debugger.debug.recordings import Recordings
from agent_debugger.debug.review.targets import step_id_for
from agent_debugger.model.annotations import Annotation, AnnotationFilter, AnnotationKind, Thread, ThreadPage
from agent_debugger.model.ids import run_id_for
from agent_debugger.model.runs import Run
from agent_debugger.model.search import parse_query
from agent_debugger.model.steps import StepRow
from agent_debugger.store.protocols import Store

_ALL = 10**9


@dataclass(kw_only=True)
class Wanted:
    """The filters as a client gives them. An empty one is unset."""

    run_id: str | None = None
    session_id: str | None = None
    step_id: str | None = None
    kind: AnnotationKind | None = None
    open: bool | None = None
    author: str | None = None
    q: str | None = None


def filter_for(recordings: Recordings, wanted: Wanted) -> AnnotationFilter:
    where = AnnotationFilter(kind=wanted.kind, open=wanted.open, author=wanted.author or None)
    if wanted.session_id:
        where.session_ids = [wanted.session_id]
        where.run_ids = recordings.store.runs.in_sessions(where.session_ids).get(wanted.session_id, [])
    if wanted.run_id:
        run_id = run_id_for(wanted.run_id)
        where.run_ids = [run_id] if where.run_ids is None or run_id in where.run_ids else []
        where.session_ids = None
    if wanted.step_id:
        named = wanted.run_id and step_id_for(recordings, run_id_for(wanted.run_id), wanted.step_id)
        where.step_id = named or wanted.step_id
    if wanted.q and wanted.q.strip():
        where.phrases = parse_query(wanted.q)
        if not where.phrases:
            return AnnotationFilter(run_ids=[])
    return where


def list_threads(store: Store, where: AnnotationFilter, limit: int, cursor: str | None) -> ThreadPage:
    """Newest first."""
    page = store.annotations.page(replace(where, threads=True), limit, cursor, newest_first=True)
    firsts = page.annotations
    replies: dict[str | None, list[Annotation]] = defaultdict(list)
    for reply in store.annotations.page(AnnotationFilter(replies_to=[each.id for each in firsts]), _ALL).annotations:
        replies[reply.reply_to].append(reply)
    runs = store.runs.get({each.run_id for each in firsts if each.run_id})
    rows = store.runs.find_steps({each.step_id for each in firsts if each.step_id})
    threads = [
        _thread(each, replies[each.id], runs.get(each.run_id or ""), rows.get(each.step_id or "")) for each in firsts
    ]
    return ThreadPage(threads, page.next_cursor)


def _thread(first: Annotation, replies: list[Annotation], run: Run | None, row: StepRow | None) -> Thread:
    return Thread(
        annotation=first,
        reply_count=len(replies),
        last_reply=replies[-1] if replies else None,
        agent=run.agent if run else None,
        run_name=run.name if run else None,
        step=row.step if row else None,
    )
