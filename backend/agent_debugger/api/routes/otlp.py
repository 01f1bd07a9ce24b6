"""OTLP over HTTP."""

from fastapi import Request, Response

from agent_debugger.api.answers import JSON_TYPE, PROTOBUF_TYPES, media_type, otlp_answer
from agent_debugger.api.backend import Backend
from agent_debugger.api.dependencies import TheBackend, TheUploads
from agent_debugger.api.otlp_answers import export_response
from agent_debugger.api.problems import transport_of
from agent_debugger.api.router import Router
from agent_debugger.api.uploads import Uploads
from agent_debugger.api.visits import needs
from agent_debugger.ingest.otlp import Encoding
from agent_debugger.ingest.signals import Rejections
from agent_debugger.model.errors import UnsupportedMedia
from agent_debugger.store.protocols import Signal

# Langfuse's SDKs add this to whatever base URL they are given.
LANGFUSE_PATH = "/api/public/otel/v1/traces"

router = Router(tags=["OTLP"])


@router.post(LANGFUSE_PATH, include_in_schema=False)
@router.post("/v1/traces")
@needs("ingest")
async def export_traces(request: Request, backend: TheBackend, uploads: TheUploads) -> Response:
    return await _export("traces", request, backend, uploads)


@router.post("/v1/logs")
@needs("ingest")
async def export_logs(request: Request, backend: TheBackend, uploads: TheUploads) -> Response:
    return await _export("logs", request, backend, uploads)


@router.post("/v1/metrics")
@needs("ingest")
async def export_metrics(request: Request, backend: TheBackend, uploads: TheUploads) -> Response:
    """Accepted and dropped, so that an agent that sends every signal to one endpoint sees no errors."""
    _encoding(request)
    await uploads.process(request, len)
    backend.tally.dropped_metrics("http")
    return otlp_answer(request, export_response("traces", Rejections()))


async def _export(signal: Signal, request: Request, backend: Backend, uploads: Uploads) -> Response:
    encoding = _encoding(request)
    rejections = await uploads.process(
        request, lambda body: backend.otlp.receive(signal, encoding, body), before=backend.otlp.wait_for_room
    )
    backend.tally.exported(transport_of(request) or "http", signal, rejections)
    return otlp_answer(request, export_response(signal, rejections))


def _encoding(request: Request) -> Encoding:
    given = media_type(request)
    if given in PROTOBUF_TYPES:
        return "protobuf"
    if given == JSON_TYPE:
        return "json"
    raise UnsupportedMedia(f"Content-Type {given[:80]!r} is not OTLP. Send application/x-protobuf or application/json.")
