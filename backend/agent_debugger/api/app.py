"""The HTTP application."""

from collections.abc import Iterable
from typing import Any

from fastapi import APIRouter, FastAPI, Response
from starlette.middleware.cors import CORSMiddleware

from agent_debugger import __version__
from agent_debugger.api import run_filters
from agent_debugger.api.answers import answer
from agent_debugger.api.backend import Backend
from agent_debugger.api.dashboard import dashboard
from agent_debugger.api.guard import DEV_ORIGINS, Guard
from agent_debugger.api.listeners import Ports
from agent_debugger.api.problems import answer_errors_as_problems
from agent_debugger.api.router import Router
from agent_debugger.api.routes import (
    annotations,
    debug,
    entrance,
    erasure,
    export,
    files,
    forks,
    ingest,
    insights,
    maintenance,
    narration,
    operations,
    otlp,
    replay,
    rules,
    runs,
    sessions,
    settings,
    stand_in,
    suspects,
    tables,
    team,
    understanding,
)
from agent_debugger.api.session_paths import KeepSessionIdsEscaped
from agent_debugger.api.streams import Streams
from agent_debugger.api.traffic import Traffic, Watched
from agent_debugger.api.uploads import Uploads
from agent_debugger.api.visits import needs

_own_router = Router()


@_own_router.get("/openapi.json", include_in_schema=False)
@needs("read")
def describe() -> Response:
    return answer(openapi_document())


_ROUTES = [otlp, ingest, files, entrance, runs, debug, replay, settings, maintenance, team, erasure]
_ROUTES += [understanding, narration, annotations, export, forks, stand_in, insights, suspects, rules, tables, sessions]
_ROUTES += [operations]
_ROUTERS = [*(group.router for group in _ROUTES), stand_in.model_router, _own_router]


def create_app(backend: Backend, ports: Ports) -> FastAPI:
    app = _app_with([])
    app.router.routes += [route for router in _ROUTERS for route in router.served()]
    app.state.backend, app.state.ports, app.state.uploads = backend, ports, Uploads()
    app.state.streams, app.state.traffic = Streams(), Traffic()
    app.router.default = dashboard
    answer_errors_as_problems(app)

    app.add_middleware(KeepSessionIdsEscaped)
    if backend.config.dev:
        app.add_middleware(
            CORSMiddleware, allow_origins=DEV_ORIGINS, allow_methods=["*"], allow_headers=["*"], allow_credentials=True
        )
    app.add_middleware(Guard, ports=ports, any_host=backend.gate.has_admin_token, dev=backend.config.dev)
    app.add_middleware(Watched, traffic=app.state.traffic, proxies=backend.config.trusted_proxies)
    return app


def openapi_document() -> dict[str, Any]:
    """FastAPI's document, corrected: an answer always has all its fields, and a bad parameter is a 400 problem."""
    document = _app_with(router.documented() for router in _ROUTERS).openapi()
    run_filters.describe([operation for methods in document["paths"].values() for operation in methods.values()])
    schemas = document["components"]["schemas"]
    for unused in ("HTTPValidationError", "ValidationError"):
        del schemas[unused]
    for schema in schemas.values():
        schema["required"] = list(schema["properties"])
    fields = {"type": "string", "title": "string", "status": "integer", "detail": "string"}
    properties = {name: {"type": kind} for name, kind in fields.items()}
    schemas["Problem"] = {"type": "object", "properties": properties, "required": list(fields)}
    problem = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for path, methods in document["paths"].items():
        for operation in methods.values():
            operation["responses"].pop("422", None)
            if not path.startswith("/v1/"):
                operation["responses"]["default"] = {"description": "An RFC 9457 problem", "content": problem}
    return document


def _app_with(routers: Iterable[APIRouter]) -> FastAPI:
    app = FastAPI(
        title="agent-debugger",
        version=__version__,
        openapi_url=None,
        redirect_slashes=False,  # Python's exporter takes a redirect for a delivery.
        generate_unique_id_function=lambda route: route.name,
        # FastAPI can trace itself to the endpoint in OTEL_* variables, which would be this very server.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    for router in routers:
        app.include_router(router)
    return app
