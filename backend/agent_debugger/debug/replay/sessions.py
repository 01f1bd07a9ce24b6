"""The open replay sessions. They are kept in memory, and a client whose session is gone starts another."""

import asyncio
import secrets

from agent_debugger.debug.replay.session import Session
from agent_debugger.debug.replay.track import Track
from agent_debugger.debug.timelines import Timeline, Timelines
from agent_debugger.model.errors import Conflict, NotFound
from agent_debugger.model.replay import Breakpoint, ReplayStarted

MAX_SESSIONS = 500
# All sessions together, so that many sessions on huge runs cannot fill the memory.
MAX_SESSION_STEPS = 500_000


class Sessions:
    def __init__(self, timelines: Timelines) -> None:
        self._timelines = timelines
        self._open: dict[str, Session] = {}

    async def start(
        self, timeline: Timeline, index: int, speed: float, breakpoints: list[Breakpoint], plumbing: bool
    ) -> ReplayStarted:
        track = Track(self._timelines, timeline, plumbing)
        await asyncio.to_thread(track.refresh)
        if not track.steps:
            raise Conflict("This run has no steps yet. Replay it once one has arrived.")
        self._make_room(len(track.steps))
        session_id = secrets.token_urlsafe(16)
        self._open[session_id] = Session(track, index, speed, breakpoints)
        return ReplayStarted(session_id, len(track.steps))

    def get(self, session_id: str) -> Session:
        if session := self._open.get(session_id):
            return session
        raise NotFound("This replay session has ended. Start another with POST /api/runs/{id}/replay.")

    def end(self, session_id: str) -> None:
        if session := self._open.pop(session_id, None):
            session.close()

    def end_all(self) -> None:
        for session_id in list(self._open):
            self.end(session_id)

    def _make_room(self, steps: int) -> None:
        """Ends the sessions that were used longest ago."""
        steps += sum(session.length for session in self._open.values())
        for session_id, session in sorted(self._open.items(), key=lambda item: item[1].used_at):
            if len(self._open) < MAX_SESSIONS and steps <= MAX_SESSION_STEPS:
                return
            steps -= session.length
            self.end(session_id)
