"""Diff and search."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent_debugger_exporter._client.binding import listing, route
from agent_debugger_exporter._client.listings import Pages
from agent_debugger_exporter._client.requests import Json, Request, get, path
from agent_debugger_exporter._client.routes.fields import RunFilters, StepType, filter_query

if TYPE_CHECKING:
    from typing_extensions import Unpack


class DebugRoutes:
    @route
    def diff(self, a: str, b: str) -> Request[Json]:
        """Where run `b` left the path of run `a`."""
        return get("/api/diff", {"a": a, "b": b})

    @route
    def nearest_passing(self, run_id: str) -> Request[Json]:
        """The passing run that is most like this one, under `run`, which is None if there is none."""
        return get(path("/api/runs/{}/nearest-passing", run_id))

    @listing
    def search(
        self, q: str, *, type: StepType | None = None, limit: int | None = None, **filters: Unpack[RunFilters]
    ) -> Pages:
        """A hit for each step that holds every word of `q`, newest first, or the first `limit` of them."""
        query = filter_query(filters) | {"q": q, "type": type}
        return Pages(get("/api/search", query), "hits", page_size=100, limit=limit)
