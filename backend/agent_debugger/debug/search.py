"""Full-text search, over steps, runs and annotations."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from agent_debugger.debug.payloads import Payloads
from agent_debugger.debug.review.hits import annotated_run_ids, search_annotations
from agent_debugger.debug.snippets import pattern_for, snippet
from agent_debugger.index.run_record import RunRecord
from agent_debugger.index.search_text import all_text, run_text
from agent_debugger.model.errors import BadCursor
from agent_debugger.model.runs import NEWEST_FIRST, Order, Run, RunFilter
from agent_debugger.model.search import Hit, parse_query
from agent_debugger.model.steps import StepHead, StepType
from agent_debugger.store.protocols import Chunk, Match, RunPage, Store

# A page ends early, with a cursor, after this many matches were looked at and filtered out.
_MOST_EXAMINED = 20_000
_FETCHED_TOGETHER = 64

# A cursor is either this prefix and one among annotations, or an offset among steps.
_AMONG_ANNOTATIONS = "annotations-"
_OFFSET = re.compile("[0-9]{1,7}")

# The index knows what a dialect took a span for, which narrows down its type but does not settle it.
_KINDS: dict[StepType | None, list[str]] = {
    "llm_call": ["model"],
    "tool_call": ["tool"],
    "tool_result": ["tool_result"],
    "sub_agent": ["agent"],
}


class _Found(NamedTuple):
    position: int
    run: Run
    step: StepHead | None


def list_runs(
    store: Store, query: str | None, where: RunFilter, limit: int, cursor: str | None, order: Order = NEWEST_FIRST
) -> RunPage:
    return store.runs.page(narrowed(store, query, where), limit, cursor, order)


def narrowed(store: Store, query: str | None, where: RunFilter) -> RunFilter:
    """With a query, to the runs that hold each of its words in any of their steps or annotations."""
    if not (query and query.strip()):
        return where
    sought = {phrase: annotated_run_ids(store, phrase) for phrase in parse_query(query)}
    return store.search.narrowed(where, sought) if sought else replace(where, ids=[])


def search_all(
    store: Store, query: str, where: RunFilter, step_type: StepType | None, limit: int, cursor: str | None
) -> tuple[list[Hit], str | None]:
    """Annotations before steps, since they are few and someone thought them worth writing."""
    hits: list[Hit] = []
    if not cursor or cursor.startswith(_AMONG_ANNOTATIONS):
        if (phrases := parse_query(query)) and step_type is None:
            after = cursor and cursor.removeprefix(_AMONG_ANNOTATIONS)
            hits, more = search_annotations(store, phrases, where, limit, after)
            if more:
                return hits, _AMONG_ANNOTATIONS + more
        cursor = "0"
    if not _OFFSET.fullmatch(cursor):
        raise BadCursor
    steps, offset = search_steps(store, query, where, step_type, limit - len(hits), int(cursor))
    return hits + steps, None if offset is None else str(offset)


def search_steps(
    store: Store, query: str, where: RunFilter, step_type: StepType | None, limit: int, offset: int
) -> tuple[list[Hit], int | None]:
    """The steps that hold every word, newest first, and the offset of the next page."""
    if not (phrases := parse_query(query)):
        return [], None
    runs = None if replace(where, all=False) == RunFilter() else where
    patterns = [pattern_for(phrase) for phrase in phrases]
    page = _Page()
    at, size = offset, limit + 1
    while at - offset < _MOST_EXAMINED:
        matches = store.search.find(phrases, size, at, runs, _KINDS.get(step_type))
        found = [
            each
            for each in _still_there(store, matches)
            if (each.run.has_agent or where.all) and (not step_type or (each.step and each.step.type == step_type))
        ]
        for (position, run, step), payloads in _with_payloads(store, found):
            if len(page.hits) == limit:
                return page.hits, at + position
            page.add(_hit(run, step, payloads, patterns), is_plumbing=bool(step and step.plumbing))
        if len(matches) < size:
            return page.hits, None
        at, size = at + size, min(size * 4, 2000)
    return page.hits, at


class _Page:
    """Twins and wrappers repeat a step's words. Their hits give way to the step's own."""

    def __init__(self) -> None:
        self.hits: list[Hit] = []
        self._seen: set[tuple[str, str]] = set()
        self._in_plumbing: dict[tuple[str, str], int] = {}

    def add(self, hit: Hit, is_plumbing: bool) -> None:
        key = hit.run_id, hit.snippet
        if is_plumbing and key in self._seen:
            return
        self._seen.add(key)
        if key in self._in_plumbing:
            self.hits[self._in_plumbing.pop(key)] = hit
            return
        if is_plumbing:
            self._in_plumbing[key] = len(self.hits)
        self.hits.append(hit)


def _still_there(store: Store, matches: list[Match]) -> Iterator[_Found]:
    """The index may be a moment behind a deletion."""
    if not matches:
        return
    runs = store.runs.get({match.run_id for match in matches})
    steps = store.runs.step_heads([match.step_id for match in matches if match.step_id])
    for position, match in enumerate(matches):
        step = steps.get(match.step_id or "")
        if match.run_id in runs and (step or match.step_id is None):
            yield _Found(position, runs[match.run_id], step)


def _with_payloads(store: Store, found: list[_Found]) -> Iterator[tuple[_Found, Payloads]]:
    """The chunks of several are fetched in one query."""
    for start in range(0, len(found), _FETCHED_TOGETHER):
        some = found[start : start + _FETCHED_TOGETHER]
        wanted: dict[str, set[str]] = defaultdict(set)
        fetched: dict[str, list[Chunk]] = defaultdict(list)
        for _, run, step in some:
            wanted[run.id].update(step.sources.own.chunk_ids[:1] if step and step.sources.own else ())
        for chunk in store.journal.chunks_of(wanted):
            fetched[chunk.run_id].append(chunk)
        for run_id, of_one_run in groupby(some, lambda each: each.run.id):
            payloads = Payloads(RunRecord(store.journal, run_id, fetched[run_id]))
            yield from ((each, payloads) for each in of_one_run)


def _hit(run: Run, step: StepHead | None, payloads: Payloads, patterns: Sequence[re.Pattern[str]]) -> Hit:
    parts = snippet(all_text(*payloads.recorded(step.sources.own)) if step else run_text(run), patterns)
    return Hit(
        run_id=run.id,
        step_id=step.id if step else None,
        snippet="".join(part.text for part in parts),
        snippet_parts=parts,
        agent=run.agent,
        run_name=run.name,
        run_status=run.status,
        run_outcome=run.outcome,
        step_type=step.type if step else None,
        step_name=step.name if step else None,
        started_at=(step and step.started_at) or run.started_at,
    )
