"""Lets one function serve a route both below a run and below a session."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Request

from agent_debugger.api.dependencies import TheBackend
from agent_debugger.api.session_paths import SESSION_PATH
from agent_debugger.debug.timelines import Timeline

Route = TypeVar("Route", bound=Callable[..., Any])


def on_timelines(router: APIRouter, method: str, suffix: str, **options: Any) -> Callable[[Route], Route]:
    """The route takes `TheTimeline`."""

    def register(route: Route) -> Route:
        for kind, path, find in (("", "/runs/{run_id}", _find_run), ("_of_session", SESSION_PATH, _find_session)):
            name = route.__name__ + kind
            router.add_api_route(
                path + suffix, route, methods=[method], name=name, dependencies=[Depends(find)], **options
            )
        return route

    return register


def _find_run(run_id: str, request: Request, backend: TheBackend) -> None:
    request.state.timeline = backend.timelines.of_run(run_id)


def _find_session(
    session_id: str, request: Request, backend: TheBackend, since: datetime | None = None, until: datetime | None = None
) -> None:
    request.state.timeline = backend.timelines.of_session(session_id, since, until)


async def _found(request: Request) -> Timeline | None:
    """None after a bad parameter, and then FastAPI does not call the route."""
    return getattr(request.state, "timeline", None)


TheTimeline = Annotated[Timeline, Depends(_found)]
