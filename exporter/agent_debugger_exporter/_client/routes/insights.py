"""Figures over many runs, and the suspects in one.

An answer that has a list beside its totals is one page: pass its `next_cursor` as `cursor` for the next.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from agent_debugger_exporter._client.binding import listing, route
from agent_debugger_exporter._client.listings import Pages
from agent_debugger_exporter._client.requests import Json, Request, get, path
from agent_debugger_exporter._client.routes.fields import CountedFilters, filter_query

if TYPE_CHECKING:
    from typing_extensions import Unpack

Change = Literal["regressed", "fixed", "flaky", "failing", "passing", "undecided", "only_a", "only_b"]
PatternKind = Literal["failure", "success", "efficiency", "satisfaction"]


class InsightRoutes:
    @route
    def stats(
        self,
        group_by: str | None = None,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        **filters: Unpack[CountedFilters],
    ) -> Request[Json]:
        """The `total`, and `groups` by a filter's name, `metadata.<key>`, `hour` or `day`."""
        return _counted("/api/stats", filters, group_by=group_by, limit=limit, cursor=cursor)

    @route
    def history(self, group_by: str | None = None, **filters: Unpack[CountedFilters]) -> Request[Json]:
        """The same figures over time, as `series`."""
        return _counted("/api/stats/history", filters, group_by=group_by)

    @route
    def dimensions(self, **filters: Unpack[CountedFilters]) -> Request[list[Json]]:
        """The metadata keys that these runs can be grouped by."""
        return _counted("/api/stats/dimensions", filters).giving("dimensions")

    @route
    def compare(
        self, group_by: str, a: str | None = None, b: str | None = None, **filters: Unpack[CountedFilters]
    ) -> Request[Json]:
        """Two groups side by side. Left out, `b` is the latest group and `a` the one before."""
        return _counted("/api/stats/compare", filters, group_by=group_by, a=a, b=b)

    @route
    def batches(
        self,
        group_by: str,
        a: str | None = None,
        b: str | None = None,
        *,
        task_key: str | None = None,
        change: Change | None = None,
        limit: int | None = None,
        cursor: str | None = None,
        **filters: Unpack[CountedFilters],
    ) -> Request[Json]:
        """Two groups' `tasks`, paired by the metadata key `task_key`: what regressed, was fixed or is flaky."""
        chosen = {"group_by": group_by, "a": a, "b": b, "task_key": task_key, "change": change}
        return _counted("/api/batches", filters, **chosen, limit=limit, cursor=cursor)

    @route
    def patterns(
        self,
        kind: PatternKind | None = None,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        **filters: Unpack[CountedFilters],
    ) -> Request[Json]:
        """The `patterns` that are beyond chance, with how many were `tried`."""
        return _counted("/api/patterns", filters, kind=kind, limit=limit, cursor=cursor)

    @listing
    def errors(self, *, limit: int | None = None, **filters: Unpack[CountedFilters]) -> Pages:
        """Errors grouped by their message, the commonest first."""
        return Pages(_counted("/api/errors", filters), "errors", page_size=200, limit=limit)

    @route
    def suspects(self, run_id: str, *, limit: int | None = None, cursor: str | None = None) -> Request[Json]:
        """A run's `suspects`, the strongest first, and its `score`. They are heuristics."""
        return get(path("/api/runs/{}/suspects", run_id), {"limit": limit, "cursor": cursor})


def _counted(route_path: str, filters: CountedFilters, **query: object) -> Request[Json]:
    return get(route_path, filter_query(filters, CountedFilters) | query)
