"""One replay: where it stands, and the events that its watchers get. It lives on the event loop."""

import asyncio
import sys
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from itertools import islice

from agent_debugger.debug.replay.track import Track
from agent_debugger.model.access import Caller
from agent_debugger.model.errors import Invalid, Refusal
from agent_debugger.model.replay import Breakpoint, PlayState, StateEvent, StepEvent
from agent_debugger.model.steps import Step

Event = StepEvent | StateEvent

HEARTBEAT_SECONDS = 10.0
_REMEMBERED_EVENTS = 2000
# At speed 1 a step is shown for as long as it took, within these bounds.
_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.4, 2.0
# Roughly what each takes in memory, without a breakpoint's own text.
_STEP_BYTES, _BREAKPOINT_BYTES = 1024, 128


def size_of(steps: int, breakpoints: list[Breakpoint]) -> int:
    texts = sum(sys.getsizeof(text) for each in breakpoints for text in (each.name, each.text) if text)
    return steps * _STEP_BYTES + len(breakpoints) * _BREAKPOINT_BYTES + texts


class Session:
    def __init__(self, owner: Caller, track: Track, index: int, speed: float, breakpoints: list[Breakpoint]) -> None:
        self.owner = owner
        self._speed = speed
        self.set_breakpoints(breakpoints)
        self.state: PlayState = "paused"
        self.used_at = time.monotonic()
        self._watchers = 0
        self._track = track
        self._step: Step = track.steps[track.position_of(index)]
        self._history: deque[Event] = deque([StepEvent(self._step.index, self._step)], _REMEMBERED_EVENTS)
        self._events_so_far = 1
        self._news = asyncio.Event()
        self._player: asyncio.Task[None] | None = None
        self._closed = False

    @property
    def standing(self) -> StateEvent:
        return StateEvent(self.state, self._step.index)

    @property
    def run_ids(self) -> set[str]:
        return self._track.run_ids

    @property
    def length(self) -> int:
        return len(self._track.steps)

    @property
    def size(self) -> int:
        return self.length * _STEP_BYTES + self._breakpoint_bytes

    @property
    def idle_seconds(self) -> float:
        return 0 if self._watchers else time.monotonic() - self.used_at

    @contextmanager
    def watched(self) -> Iterator[None]:
        self._watchers += 1
        try:
            yield
        finally:
            self._watchers, self.used_at = self._watchers - 1, time.monotonic()

    def set_breakpoints(self, breakpoints: list[Breakpoint]) -> None:
        self._breakpoints, self._breakpoint_bytes = breakpoints, size_of(0, breakpoints)

    async def refresh(self) -> None:
        await asyncio.to_thread(self._track.refresh)
        self._step = next((step for step in self._track.steps if step.id == self._step.id), self._step)

    def play(self) -> None:
        if self.state == "ended" and not self._neighbour(1):
            self._move(self._track.steps[0])
        if self.state != "playing":
            self._set_state("playing")
            self._player = asyncio.create_task(self._play())

    def set_speed(self, speed: float) -> None:
        """The step that is showing starts its time again, since at the old speed it may have minutes left."""
        if speed != self._speed and self._player:
            self._player.cancel()
            self._player = asyncio.create_task(self._play())
        self._speed = speed

    def pause(self) -> None:
        if self.state == "playing":
            self._set_state("paused")

    def step_by(self, distance: int) -> None:
        if step := self._neighbour(distance):
            self._move(step)
        self._set_state("ended" if distance > 0 and not step else "paused")

    def jump(self, index: int) -> None:
        """Playing goes on from there."""
        if not 0 <= index < self._track.step_count:
            raise Invalid(f"`index` must be from 0 to {self._track.step_count - 1}, not {index}.")
        self._move(self._track.steps[self._track.position_of(index)])
        if self.state == "ended":
            self._set_state("paused")

    def close(self) -> None:
        self.pause()
        self._closed = True
        self._news.set()

    async def events(self, last_index: int | None) -> AsyncIterator[Event | None]:
        """Starts with the current step or, after `last_index`, with what was missed. None is a heartbeat."""
        backlog, seen = self._opening(last_index), self._events_so_far
        while not self._closed:
            for event in backlog:
                yield event
            if seen == self._events_so_far and not await self._wait_for_news():
                yield None
            missed, seen = self._events_so_far - seen, self._events_so_far
            backlog = list(islice(reversed(self._history), missed))[::-1]

    def _opening(self, last_index: int | None) -> list[Event]:
        missed: list[Event] = []
        for event in reversed(self._history):
            if isinstance(event, StepEvent) and event.index == last_index:
                return missed[::-1]
            missed.append(event)
        current = StepEvent(self._step.index, self._step)
        return [current] if self.state == "paused" else [current, self.standing]

    async def _wait_for_news(self) -> bool:
        try:
            async with asyncio.timeout(HEARTBEAT_SECONDS):
                return await self._news.wait()
        except TimeoutError:
            return False

    async def _play(self) -> None:
        try:
            while await self._play_one_step():
                pass
        except Refusal:
            self._set_state("paused")  # The run was deleted, or cannot be read now.

    async def _play_one_step(self) -> bool:
        seconds = min(max((self._step.duration_ms or 0) / 1000, _SHORTEST_SECONDS), _LONGEST_SECONDS)
        await asyncio.sleep(seconds / self._speed)
        if not self._neighbour(1):
            await self.refresh()
        origin, step = self._step, self._neighbour(1)
        if step is None:
            self._set_state("ended")
            return False
        stops = bool(self._breakpoints) and await asyncio.to_thread(self._track.stops_at, step, self._breakpoints)
        if self._step.id != origin.id:
            return True  # Someone jumped meanwhile.
        self._move(step)
        if stops:
            self._set_state("paused")
        return not stops

    def _neighbour(self, distance: int) -> Step | None:
        position = self._track.position_of(self._step.index) + distance
        return self._track.steps[position] if 0 <= position < len(self._track.steps) else None

    def _move(self, step: Step) -> None:
        self._step = step
        self._publish(StepEvent(step.index, step))

    def _set_state(self, state: PlayState) -> None:
        if state == self.state:
            return
        if self._player and self._player is not asyncio.current_task():
            self._player.cancel()
        self.state, self._player = state, None
        self._publish(self.standing)

    def _publish(self, event: Event) -> None:
        self._history.append(event)
        self._events_so_far += 1
        news, self._news = self._news, asyncio.Event()
        news.set()
