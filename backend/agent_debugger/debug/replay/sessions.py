"""The open replay sessions. They are kept in memory, and a client whose session is gone starts another."""

import asyncio
import math
import secrets
import time
from collections.abc import Collection
from contextlib import suppress

from agent_debugger.debug.replay.session import Session, size_of
from agent_debugger.debug.replay.track import Track
from agent_debugger.debug.timelines import Timeline, Timelines
from agent_debugger.model.access import Caller
from agent_debugger.model.errors import Conflict, NotFound, TooMany
from agent_debugger.model.replay import Breakpoint, ReplayStarted

MAX_SESSIONS, MAX_SESSIONS_PER_TOKEN = 1000, 500
MAX_BYTES, MAX_BYTES_PER_TOKEN = 512 << 20, 256 << 20
IDLE_SECONDS = 120


class Sessions:
    def __init__(self, timelines: Timelines) -> None:
        self._timelines = timelines
        self._open: dict[str, Session] = {}
        self._loop: asyncio.AbstractEventLoop | None = None

    async def start(
        self, owner: Caller, timeline: Timeline, index: int, speed: float, breakpoints: list[Breakpoint], plumbing: bool
    ) -> ReplayStarted:
        """Room is asked for before the steps are read, and made after, since others may have come meanwhile."""
        self._in_the_way(owner, size_of(sum(run.step_count for run in timeline.runs), breakpoints))
        self._loop = asyncio.get_running_loop()
        track = Track(self._timelines, timeline, plumbing)
        await asyncio.to_thread(track.refresh)
        if not track.steps:
            raise Conflict("This run has no steps yet. Replay it once one has arrived.")
        self._make_room(owner, size_of(len(track.steps), breakpoints))
        session_id = secrets.token_urlsafe(16)
        self._open[session_id] = Session(owner, track, index, speed, breakpoints)
        return ReplayStarted(session_id, len(track.steps))

    def get(self, session_id: str) -> Session:
        """Counts as a use."""
        if session := self._open.get(session_id):
            session.used_at = time.monotonic()
            return session
        raise NotFound("This replay session has ended. Start another with POST /api/runs/{id}/replay.")

    def make_room_for(self, session: Session, breakpoints: list[Breakpoint]) -> None:
        """Raises TooMany."""
        if (size := size_of(session.length, breakpoints)) > session.size:
            self._make_room(session.owner, size, session)

    def end(self, session_id: str) -> None:
        if session := self._open.pop(session_id, None):
            session.close()

    def end_all(self) -> None:
        for session_id in list(self._open):
            self.end(session_id)

    def forget(self, run_ids: Collection[str]) -> None:
        """Ends the sessions that hold steps of these runs. It may be called from any thread."""
        if self._loop:
            with suppress(RuntimeError):  # The loop has ended.
                self._loop.call_soon_threadsafe(self._end_those_of, set(run_ids))

    def _end_those_of(self, run_ids: set[str]) -> None:
        for session_id, session in list(self._open.items()):
            if not run_ids.isdisjoint(session.run_ids):
                self.end(session_id)

    def _make_room(self, owner: Caller, size: int, growing: Session | None = None) -> None:
        for session_id in self._in_the_way(owner, size, growing):
            self.end(session_id)

    def _in_the_way(self, owner: Caller, size: int, growing: Session | None = None) -> list[str]:
        """The sessions that must end before one of this size fits. Raises TooMany."""
        others = {key: session for key, session in self._open.items() if session is not growing}
        own = {key: session for key, session in others.items() if session.owner == owner}
        ending = _to_end(own, size, MAX_SESSIONS_PER_TOKEN, MAX_BYTES_PER_TOKEN, "One token")
        for key in ending:
            del others[key]
        return ending + _to_end(others, size, MAX_SESSIONS, MAX_BYTES, "The server")


def _to_end(sessions: dict[str, Session], size: int, most: int, most_bytes: int, who: str) -> list[str]:
    """Those idle for longest. One session alone always fits."""
    ending: list[str] = []
    size += sum(session.size for session in sessions.values())
    for key, session in sorted(sessions.items(), key=lambda item: item[1].idle_seconds, reverse=True):
        if len(sessions) - len(ending) < most and size <= most_bytes:
            break
        if (wait := IDLE_SECONDS - session.idle_seconds) > 0:
            raise TooMany(
                f"{who} may have {most:,} replay sessions, with {most_bytes >> 20} MiB of steps and breakpoints. "
                "End one with DELETE /api/replay/{session}, or wait until one is idle.",
                math.ceil(wait),
            )
        ending.append(key)
        size -= session.size
    return ending
