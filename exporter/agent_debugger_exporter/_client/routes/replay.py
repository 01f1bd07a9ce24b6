"""Replays. The server calls one a session; here its id is `replay_id`, to keep it apart from a run's session."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from agent_debugger_exporter._client.binding import listing, route
from agent_debugger_exporter._client.listings import Events
from agent_debugger_exporter._client.requests import Json, Request, delete, path, post
from agent_debugger_exporter._client.routes.fields import timeline_path

Breakpoints = Sequence[Mapping[str, Any]]


class ReplayRoutes:
    @route
    def start_replay(
        self,
        run_id: str | None = None,
        *,
        session_id: str | None = None,
        speed: float | None = None,
        breakpoints: Breakpoints | None = None,
        index: int | None = None,
        plumbing: bool = False,
    ) -> Request[Json]:
        """Of a run or a session, paused. Gives `total_steps`, and a `session_id` that is the calls' `replay_id`."""
        body = {"speed": speed, "breakpoints": breakpoints, "index": index, "plumbing": plumbing}
        return post(timeline_path("replay", run_id, session_id), body, repeatable=False)

    @route
    def control_replay(
        self,
        replay_id: str,
        action: Literal["play", "pause", "next", "prev", "jump", "set"],
        *,
        index: int | None = None,
        speed: float | None = None,
        breakpoints: Breakpoints | None = None,
    ) -> Request[Json]:
        """Gives `state` and `index`."""
        body = {"action": action, "index": index, "speed": speed, "breakpoints": breakpoints}
        return post(path("/api/replay/{}/control", replay_id), body, repeatable=action in ("pause", "jump", "set"))

    @listing
    def replay_events(self, replay_id: str, *, after: int | None = None) -> Events:
        """The current step, or what happened since the step of index `after`; then each event as it happens."""
        return Events(path("/api/replay/{}/events", replay_id), after)

    @route
    def end_replay(self, replay_id: str) -> Request[None]:
        """Its event streams end too."""
        return delete(path("/api/replay/{}", replay_id))
