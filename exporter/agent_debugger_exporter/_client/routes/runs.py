"""Runs, their steps, and what a model call saw."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Literal, TypedDict

from agent_debugger_exporter._client.binding import listing, route
from agent_debugger_exporter._client.listings import Pages
from agent_debugger_exporter._client.requests import Json, Request, delete, get, known, patch, path
from agent_debugger_exporter._client.routes.fields import Outcome, RunFilters, filter_query

if TYPE_CHECKING:
    from typing_extensions import Unpack


class RunEdit(TypedDict, total=False):
    outcome: Outcome | None
    name: str | None
    tags: Collection[str] | None


class RunRoutes:
    @listing
    def runs(
        self,
        *,
        q: str | None = None,
        sort: str | None = None,
        order: Literal["asc", "desc"] | None = None,
        limit: int | None = None,
        **filters: Unpack[RunFilters],
    ) -> Pages:
        """The runs that match, newest first, or the first `limit` of them."""
        query = filter_query(filters) | {"q": q, "sort": sort, "order": order}
        return Pages(get("/api/runs", query), "runs", page_size=200, limit=limit)

    @route
    def run(self, run_id: str) -> Request[Json]:
        """One run."""
        return get(path("/api/runs/{}", run_id))

    @route
    def update_run(self, run_id: str, **edit: Unpack[RunEdit]) -> Request[Json]:
        """Sets `outcome`, `name` or `tags`; None undoes an earlier edit. Gives the run."""
        return patch(path("/api/runs/{}", run_id), known(edit, RunEdit))

    @route
    def delete_run(self, run_id: str) -> Request[None]:
        """Erases it from the record."""
        return delete(path("/api/runs/{}", run_id))

    @listing
    def steps(self, run_id: str, *, full: bool = False) -> Pages:
        """A run's steps in order. `full` adds their input, output, metadata and decision fields."""
        return Pages(get(path("/api/runs/{}/steps", run_id), {"full": full}), "steps", page_size=10_000)

    @route
    def step(self, step_id: str) -> Request[Json]:
        """One step in full."""
        return get(path("/api/steps/{}", step_id))

    @route
    def context(self, step_id: str) -> Request[Json]:
        """What a model call saw."""
        return get(path("/api/steps/{}/context", step_id))
