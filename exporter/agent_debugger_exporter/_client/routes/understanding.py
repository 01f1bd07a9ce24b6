"""Why things happened. A method with `run_id` and `session_id` takes one of the two."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent_debugger_exporter._client.binding import listing, route
from agent_debugger_exporter._client.listings import Pages
from agent_debugger_exporter._client.requests import Json, Request, get, path
from agent_debugger_exporter._client.routes.fields import RunFilters, Time, filter_query, timeline_path, zoned

if TYPE_CHECKING:
    from typing_extensions import Unpack


class UnderstandingRoutes:
    @listing
    def sessions(self, *, q: str | None = None, limit: int | None = None, **filters: Unpack[RunFilters]) -> Pages:
        """Those with a run that matches, such as by `user_id` or `prompt_version`, the latest active first."""
        return Pages(get("/api/sessions", filter_query(filters) | {"q": q}), "sessions", page_size=200, limit=limit)

    @route
    def session(self, session_id: str) -> Request[Json]:
        """Its `run_ids` in order, totals and outcome."""
        return get(path("/api/sessions/{}", session_id))

    @listing
    def session_steps(self, session_id: str) -> Pages:
        """The steps of all its runs. Their `index` counts through the session, as in its replay."""
        return Pages(get(path("/api/sessions/{}/steps", session_id)), "steps", page_size=10_000)

    @route
    def overview(self, run_id: str | None = None, *, session_id: str | None = None) -> Request[Json]:
        """What it was for, its prompts, models and tools, and their fingerprint."""
        return get(timeline_path("overview", run_id, session_id))

    @route
    def decisions(self, run_id: str | None = None, *, session_id: str | None = None) -> Request[list[Json]]:
        """The agent's perspective: reasoning, confidence and alternatives."""
        return get(timeline_path("decisions", run_id, session_id)).giving("decisions")

    @route
    def dialogue(self, run_id: str | None = None, *, session_id: str | None = None) -> Request[list[Json]]:
        """The user's perspective: what they said and were told, and how long they waited."""
        return get(timeline_path("dialogue", run_id, session_id)).giving("turns")

    @route
    def entities(self, run_id: str | None = None, *, session_id: str | None = None) -> Request[Json]:
        """The entities, and the events that built their graph."""
        return get(timeline_path("entities", run_id, session_id))

    @route
    def entity(self, entity_id: str, run_id: str | None = None, *, session_id: str | None = None) -> Request[Json]:
        """One entity's source and history."""
        return get(timeline_path("entity", run_id, session_id), {"id": entity_id})

    @route
    def state(self, step_id: str, *, session: bool = False) -> Request[Json]:
        """As of the step's end. With `session`, what earlier runs of its session left carries over."""
        return get(path("/api/steps/{}/state", step_id), {"session": session})

    @route
    def state_at(self, at: Time, run_id: str | None = None, *, session_id: str | None = None) -> Request[Json]:
        """As of the last step that had ended by then."""
        return get(timeline_path("state", run_id, session_id), {"at": zoned(at)})

    @route
    def causes(self, step_id: str) -> Request[Json]:
        """What led to the step, what it led to, and what it read and wrote."""
        return get(path("/api/steps/{}/causes", step_id))

    @route
    def lineage(self, step_id: str, text: str | None = None) -> Request[Json]:
        """Where each of the step's values, or any `text`, first appeared."""
        return get(path("/api/steps/{}/lineage", step_id), {"text": text})
