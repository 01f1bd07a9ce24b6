"""Replay sessions, their controls and their event streams."""

from collections.abc import AsyncIterator
from typing import Annotated, Literal

from fastapi import Header, Request, Response
from fastapi.sse import EventSourceResponse, format_sse_event
from msgspec import Meta, Struct

from agent_debugger.api.answers import answer, takes
from agent_debugger.api.dependencies import TheBackend, TheVisit
from agent_debugger.api.router import Router
from agent_debugger.api.timelines import TheTimeline, on_timelines
from agent_debugger.api.uploads import small_body
from agent_debugger.api.visits import needs
from agent_debugger.debug.replay.session import Event
from agent_debugger.model.errors import Invalid
from agent_debugger.model.json_values import as_text
from agent_debugger.model.replay import Breakpoint, ReplayStarted, StateEvent, StepEvent

router = Router(prefix="/api", tags=["Replay"])

Speed = Annotated[float, Meta(ge=0.01, le=10_000)]
Breakpoints = Annotated[list[Breakpoint], Meta(max_length=1000)]


class ReplayStart(Struct):
    speed: Speed | None = None
    breakpoints: Breakpoints | None = None
    plumbing: bool | None = None
    index: Annotated[int, Meta(ge=0)] | None = None


class ReplayControl(Struct):
    """`speed` and `breakpoints` may come with any action; `set` changes only them."""

    action: Literal["play", "pause", "next", "prev", "jump", "set"]
    index: int | None = None
    speed: Speed | None = None
    breakpoints: Breakpoints | None = None


@on_timelines(router, "POST", "/replay", response_model=ReplayStarted, openapi_extra=takes(ReplayStart))
@needs("read", "view")
async def start_replay(timeline: TheTimeline, request: Request, backend: TheBackend, visit: TheVisit) -> Response:
    start = await small_body(request, ReplayStart)
    breakpoints = _checked(start.breakpoints or [])
    index, speed, plumbing = start.index or 0, start.speed or 1, bool(start.plumbing)
    return answer(await backend.replays.start(visit.caller, timeline, index, speed, breakpoints, plumbing))


@router.post("/replay/{session_id}/control", response_model=StateEvent, openapi_extra=takes(ReplayControl))
@needs("read")
async def control_replay(session_id: str, request: Request, backend: TheBackend) -> Response:
    session, control = backend.replays.get(session_id), await small_body(request, ReplayControl)
    _checked(control.breakpoints or [])
    if control.action not in ("pause", "set"):
        await session.refresh()
    backend.replays.make_room_for(session, control.breakpoints or [])
    match control.action:
        case "play":
            session.play()
        case "pause":
            session.pause()
        case "next":
            session.step_by(1)
        case "prev":
            session.step_by(-1)
        case "jump" if control.index is None:
            raise Invalid("A jump needs `index`: the step to go to.")
        case "jump" if control.index is not None:
            session.jump(control.index)
    # Last, so that an action that is refused changes nothing.
    if control.breakpoints is not None:
        session.set_breakpoints(control.breakpoints)
    if control.speed:
        session.set_speed(control.speed)
    return answer(session.standing)


@router.get("/replay/{session_id}/events", responses={200: {"model": StepEvent | StateEvent}})
@needs("read", "view")
async def replay_events(
    session_id: str,
    request: Request,
    backend: TheBackend,
    visit: TheVisit,
    last_event_id: Annotated[str, Header()] = "",
) -> Response:
    """Server-sent events named `step` and `state`."""
    session = backend.replays.get(session_id)
    visit.concerns(session.run_ids)
    request.state.held.enter_context(request.app.state.streams.events.taken_by(visit.caller))
    request.state.held.enter_context(session.watched())
    is_index = last_event_id.isascii() and last_event_id.isdigit() and len(last_event_id) < 10
    events = session.events(int(last_event_id) if is_index else None)
    return EventSourceResponse(_encoded(events), headers={"X-Accel-Buffering": "no"})


@router.delete("/replay/{session_id}", status_code=204, response_class=Response)
@needs("read")
async def end_replay(session_id: str, backend: TheBackend) -> None:
    backend.replays.end(session_id)


async def _encoded(events: AsyncIterator[Event | None]) -> AsyncIterator[bytes]:
    async for event in events:
        match event:
            case StepEvent():
                yield format_sse_event(event="step", id=str(event.index), data_str=as_text(event))
            case StateEvent():
                yield format_sse_event(event="state", data_str=as_text(event))
            case None:
                yield format_sse_event(comment="heartbeat")


def _checked(breakpoints: list[Breakpoint]) -> list[Breakpoint]:
    for each in breakpoints:
        if each.index is None and not (each.type or each.name or each.error or each.text):
            raise Invalid("Each of `breakpoints` needs at least one of index, type, name, text and error: true.")
    return breakpoints
