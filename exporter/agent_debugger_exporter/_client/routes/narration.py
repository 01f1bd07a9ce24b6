"""Narration. A method with `run_id` and `session_id` takes one of the two."""

from dataclasses import replace

from agent_debugger_exporter._client.binding import route
from agent_debugger_exporter._client.requests import Json, Request, get, post
from agent_debugger_exporter._client.routes.fields import Time, timeline_path, zoned


class NarrationRoutes:
    @route
    def narration(
        self, run_id: str | None = None, *, session_id: str | None = None, saved: bool = False
    ) -> Request[Json]:
        """A sentence a step, under `beats`. With `saved`, also those that the model has written. Asks no model."""
        return get(timeline_path("narration", run_id, session_id), {"saved": saved})

    @route
    def narrate(
        self, run_id: str | None = None, *, session_id: str | None = None, start: str | None = None
    ) -> Request[Json]:
        """Sends the steps to the server's model. While the answer has `resume_at`, pass that as `start` to go on."""
        return _asking(timeline_path("narration", run_id, session_id), {"start": start})

    @route
    def recent_narration(
        self, agent: str | None = None, *, minutes: float = 5, until: Time | None = None, saved: bool = False
    ) -> Request[Json]:
        """The last minutes of one agent, or of all. Asks no model."""
        return get("/api/narration", _window(agent, minutes, until) | {"saved": saved})

    @route
    def narrate_recent(
        self, agent: str | None = None, *, minutes: float = 5, until: Time | None = None, start: str | None = None
    ) -> Request[Json]:
        """As `narrate`, for the last minutes. To go on, also pass the answer's `until`."""
        return _asking("/api/narration", _window(agent, minutes, until) | {"start": start})


def _window(agent: str | None, minutes: float, until: Time | None) -> Json:
    return {"agent": agent, "minutes": minutes, "until": None if until is None else zoned(until)}


def _asking(path: str, query: Json) -> Request[Json]:
    return replace(post(path, {}, repeatable=False), query=query)
