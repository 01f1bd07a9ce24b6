"""Errors over HTTP: a google.rpc.Status for OTLP, an RFC 9457 problem for everything else."""

import re
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from google.rpc import status_pb2
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from agent_debugger.api.answers import PROTOBUF_TYPES, media_type, otlp_answer
from agent_debugger.api.statuses import codes_of, http_headers
from agent_debugger.model.errors import NotFound, Refusal
from agent_debugger.model.health import IMPORT_USER_AGENT, Transport
from agent_debugger.model.json_values import dumps
from agent_debugger.whatif.stand_in.forms.wire import NO_RETRY, error_of

_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
_STAND_IN_PATH = re.compile("/api/runs/[^/]+/llm/")


def problem(
    request: Request, status: int, detail: str, headers: Mapping[str, str] | None = None, **more: object
) -> Response:
    detail = detail.encode(errors="replace").decode()
    if _is_otlp(request):
        return otlp_answer(request, status_pb2.Status(message=detail), status, headers)
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": int(status), "detail": detail}
    if _STAND_IN_PATH.match(request.scope["path"]):  # A provider's client is asking.
        more["error"] = error_of(status, detail)
        headers = headers if status == HTTPStatus.SERVICE_UNAVAILABLE else {**(headers or {}), **NO_RETRY}
    return Response(dumps(body | more), status, headers, "application/problem+json")


def refused(request: Request, refusal: Refusal) -> Response:
    if transport := transport_of(request):
        request.app.state.backend.tally.refused(transport, refusal)
    return problem(request, codes_of(refusal).http, str(refusal), http_headers(refusal))


def answer_errors_as_problems(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def _refusal(request: Request, refusal: Refusal) -> Response:
        # One that came from a thread is in a cycle with its frames, whose bodies would wait for a rare collection.
        refusal.__traceback__ = refusal.__context__ = None
        return refused(request, refusal)

    @app.exception_handler(RequestValidationError)
    async def _bad_parameter(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return problem(request, 400, f"The parameter `{first['loc'][-1]}` is not valid. {first['msg']}.")

    @app.exception_handler(HTTPException)
    async def _no_route(request: Request, error: HTTPException) -> Response:
        route = f"{request.method} {request.scope['path'][:200]!r}"
        detail = (
            f"There is no route {route}. OTLP goes to POST /v1/traces or /v1/logs; /openapi.json lists every route."
        )
        if error.status_code == HTTPStatus.NOT_FOUND:
            return refused(request, NotFound(detail))
        return problem(request, error.status_code, detail, {"Allow": ", ".join(_allowed_methods(request))})

    @app.exception_handler(ClientDisconnect)
    async def _gone(request: Request, _: ClientDisconnect) -> Response:
        return problem(request, 400, "The connection closed before the body was complete.")

    @app.exception_handler(Exception)
    async def _bug(request: Request, _: Exception) -> Response:
        return problem(request, 500, "This is a fault in agent-debugger. The server's log has the details.")


def transport_of(request: Request) -> Transport | None:
    """For a request that brings data."""
    path = request.scope["path"]
    if request.method != "POST":
        return None
    if path == "/api/import" or (_is_otlp(request) and request.headers.get("user-agent") == IMPORT_USER_AGENT):
        return "import"
    return "native" if path.startswith("/api/ingest/") else "http" if _is_otlp(request) else None


def _is_otlp(request: Request) -> bool:
    """An exporter with a wrong endpoint is known by its content type."""
    path = request.scope["path"]
    return path.startswith("/v1/") or (media_type(request) in PROTOBUF_TYPES and path != "/api/import")


def _allowed_methods(request: Request) -> list[str]:
    """Starlette names only those of the first route with this path."""
    return [
        method
        for method in _METHODS
        if any(route.matches({**request.scope, "method": method})[0] is Match.FULL for route in request.app.routes)
    ]
