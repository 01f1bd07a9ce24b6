"""Pages of runs, in any order."""

import re
import struct
from typing import Any

from agent_debugger.model.errors import BadCursor
from agent_debugger.model.runs import Order, Run, RunFilter, status_now
from agent_debugger.model.times import LATEST_NS
from agent_debugger.store.protocols import RunPage
from agent_debugger.store.sql import fields
from agent_debugger.store.sql.filters import Query, conditions_of

_CURSOR = re.compile("([0-9a-f]{16})-([0-9]{1,19})-([0-9a-f]{32})")


def page(query: Query, where: RunFilter, limit: int, cursor: str | None, order: Order, row_id: str | None) -> RunPage:
    """With a `row_id`, the rows are chosen first and only those are read whole. That pays when there are many."""
    column = "listed_at // 1000" if order.key == "started_at" else f'"{order.key}"'
    rank = f"coalesce({'' if order.descending else '-'}({column})::DOUBLE, '-inf'::DOUBLE)"
    conditions, values = conditions_of(where)
    if cursor:
        conditions += f" AND ({rank}, listed_at, id) < (?::DOUBLE, ?::BIGINT, ?)"
        values += _after(cursor)
    # By plain columns, an engine passes over rows that cannot be among the first.
    by_time = f"listed_at {'DESC' if order.descending else 'ASC'}"
    ordering = f"ORDER BY {by_time if order.key == 'started_at' else f'{rank} DESC, listed_at DESC'}, id DESC"
    chosen = f"FROM runs WHERE {conditions} {ordering} LIMIT {limit + 1:d}"
    if row_id:
        chosen = f"FROM runs WHERE {row_id} IN (SELECT {row_id} {chosen}) {ordering}"
    return page_of(query(f"SELECT whole, {rank}, listed_at {chosen}", values), limit)


def page_of(rows: list[tuple[str, float, int]], limit: int) -> RunPage:
    """Each row is a run, its rank and its `listed_at`. One more than `limit` says that there is a next page."""
    runs = [current_run(whole) for whole, _, _ in rows[:limit]]
    if len(rows) <= limit:
        return RunPage(runs, None)
    _, last_rank, listed_at = rows[limit - 1]
    return RunPage(runs, f"{struct.pack('>d', last_rank).hex()}-{listed_at}-{runs[-1].id}")


def current_run(whole: str) -> Run:
    run = fields.to_run(whole)
    run.status = status_now(run.status, run.received_at)
    return run


def _after(cursor: str) -> list[Any]:
    parts = _CURSOR.fullmatch(cursor)
    if not parts or int(parts[2]) > LATEST_NS:
        raise BadCursor
    return [*struct.unpack(">d", bytes.fromhex(parts[1])), int(parts[2]), parts[3]]
