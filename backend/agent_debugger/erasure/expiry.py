"""Works out what retention's limits remove. It changes nothing."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal

from agent_debugger.erasure.at_stake import runs_at_stake
from agent_debugger.erasure.clock import DAY_NS
from agent_debugger.index.echoes import originals
from agent_debugger.model.annotations import AnnotationFilter
from agent_debugger.model.erasure import RetentionLimits
from agent_debugger.model.ids import NO_RUN
from agent_debugger.model.runs import SILENCE
from agent_debugger.store.protocols import Holding, Store, Ties

Reason = Literal["retention_days", "retention_no_agent_days", "retention_gb"]

GIGABYTE = 10**9
# Of the size limit: what is freed beyond it, so that it is not reached again at once, and what the newest always keep.
_HEADROOM = 0.1
# Beyond this, the disk is filled by something other than runs, such as the audit trail, and removing them cannot help.
_LARGEST_SCALE = 50
_SILENCE_NS = SILENCE // timedelta(microseconds=1) * 1000
_PAGE = 10_000


@dataclass
class Lot:
    """What goes or stays together: a run with its forks and echoes, or else one chunk of logs that have no run."""

    runs: dict[str, Holding] = field(default_factory=dict)
    loose_chunk_id: str | None = None
    size: int = 0
    stored_at: int = 0
    has_agent: bool = False
    has_ended: bool = True
    is_bookmarked: bool = False
    reason: Reason | None = None


@dataclass
class Expiry:
    """Oldest first."""

    going: list[Lot]
    spared: list[Lot]


@dataclass(frozen=True)
class Bookmarks:
    run_ids: frozenset[str]
    session_ids: frozenset[str]


def bookmarks_in(store: Store) -> Bookmarks:
    pages = [store.annotations.page(AnnotationFilter(kind="bookmark"), _PAGE)]
    while cursor := pages[-1].next_cursor:
        pages.append(store.annotations.page(AnnotationFilter(kind="bookmark"), _PAGE, cursor))
    found = [each for page in pages for each in page.annotations]
    return Bookmarks(
        frozenset(each.run_id for each in found if each.run_id),
        frozenset(each.session_id for each in found if each.session_id and not each.run_id),
    )


def lots_in(store: Store, bookmarks: Bookmarks, limits: RetentionLimits, now: int) -> list[Lot]:
    """Those that the limits may concern, oldest first."""
    echoes = originals(store.runs)
    holdings, listed = runs_at_stake(store, echoes, limits, now)
    holdings.pop(NO_RUN, None)
    parents = echoes | {run.id: run.forked_from for run in listed.values() if run.forked_from}
    parents = {child: parent for child, parent in parents.items() if parent in holdings}
    marked = {run.id for run in store.runs.ties("session_id", bookmarks.session_ids)} | bookmarks.run_ids
    marked = _with_sub_agents(store, marked)

    families: dict[str, Lot] = defaultdict(Lot)
    for run_id, holding in holdings.items():
        run, lot = listed.get(run_id) or Ties(run_id), families[_root_of(run_id, parents)]
        lot.runs[run_id] = holding
        lot.size += holding.size
        lot.stored_at = max(lot.stored_at, holding.stored_at)
        lot.has_agent |= run.has_agent
        lot.has_ended &= run.has_ended
        lot.is_bookmarked |= run_id in marked

    # Evaluations are about agents' runs, and last as long as those.
    scored = store.runs.score_sources()
    loose = [
        Lot(loose_chunk_id=chunk_id, size=held.size, stored_at=held.stored_at, has_agent=chunk_id in scored)
        for chunk_id, held in store.journal.chunk_holdings(NO_RUN).items()
    ]
    return sorted([*families.values(), *loose], key=lambda lot: lot.stored_at)


def expiry_of(lots: list[Lot], limits: RetentionLimits, now: int, stored_bytes: int) -> Expiry:
    """`stored_bytes` is what the store takes on disk. It counts only with a limit on that, when the lots are all."""
    scale = stored_bytes / max(1, sum(lot.size for lot in lots))
    for lot in lots:
        lot.reason = _too_old_for(lot, limits, now)
    if limits.retention_gb:
        staying = [lot for lot in lots if lot.is_bookmarked or not lot.reason]
        _fit(staying, limits.retention_gb * GIGABYTE / min(scale, _LARGEST_SCALE), now)
    expired = [lot for lot in lots if lot.reason]
    return Expiry([lot for lot in expired if not lot.is_bookmarked], [lot for lot in expired if lot.is_bookmarked])


def _too_old_for(lot: Lot, limits: RetentionLimits, now: int) -> Reason | None:
    age = now - lot.stored_at
    if _is_active(lot, now):
        return None
    if limits.retention_days and age > limits.retention_days * DAY_NS:
        return "retention_days"
    if limits.retention_no_agent_days and not lot.has_agent:
        # An agent's span is sent when it ends, which may be long after the first spans of its trace.
        patience = _SILENCE_NS if lot.has_ended else DAY_NS
        if age > max(limits.retention_no_agent_days * DAY_NS, patience):
            return "retention_no_agent_days"
    return None


def _fit(lots: list[Lot], room: float, now: int) -> None:
    """Bookmarks may fill the room by themselves. Removing all else would then gain nothing."""
    size = sum(lot.size for lot in lots if not lot.is_bookmarked)
    bookmarked = sum(lot.size for lot in lots) - size
    goal = max(room * (1 - _HEADROOM) - bookmarked, room * _HEADROOM)
    if size <= goal + room * _HEADROOM:
        return
    for lot in lots[:-1]:
        if size <= goal:
            return
        if not _is_active(lot, now):
            lot.reason = lot.reason or "retention_gb"
            size -= 0 if lot.is_bookmarked else lot.size


def _is_active(lot: Lot, now: int) -> bool:
    return not lot.has_ended and abs(now - lot.stored_at) < _SILENCE_NS


def _root_of(run_id: str, parents: dict[str, str]) -> str:
    """Imported runs can name each other as parents."""
    line = {run_id}
    while parent := parents.get(run_id):
        if parent in line:
            return min(line)
        line.add(run_id := parent)
    return run_id


def _with_sub_agents(store: Store, run_ids: set[str]) -> set[str]:
    new = run_ids
    while new := {callee for caller, callee in store.runs.links(new) if caller in run_ids} - run_ids:
        run_ids = run_ids | new
    return run_ids
