"""How each refusal is told in HTTP and in gRPC. Only Unavailable and TooMany say when to retry."""

from http import HTTPStatus
from typing import NamedTuple

from google.rpc import code_pb2, error_details_pb2, status_pb2

from agent_debugger.model import errors
from agent_debugger.model.errors import Refusal

RETRY_AFTER_SECONDS = 1


class Codes(NamedTuple):
    http: HTTPStatus
    grpc: int


_CODES: dict[type[Refusal], Codes] = {
    errors.Invalid: Codes(HTTPStatus.BAD_REQUEST, code_pb2.INVALID_ARGUMENT),
    errors.Unauthenticated: Codes(HTTPStatus.UNAUTHORIZED, code_pb2.UNAUTHENTICATED),
    errors.Forbidden: Codes(HTTPStatus.FORBIDDEN, code_pb2.PERMISSION_DENIED),
    errors.NotFound: Codes(HTTPStatus.NOT_FOUND, code_pb2.NOT_FOUND),
    errors.Conflict: Codes(HTTPStatus.CONFLICT, code_pb2.FAILED_PRECONDITION),
    errors.TooLarge: Codes(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, code_pb2.RESOURCE_EXHAUSTED),
    errors.TooSlow: Codes(HTTPStatus.REQUEST_TIMEOUT, code_pb2.DEADLINE_EXCEEDED),
    errors.UnsupportedMedia: Codes(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, code_pb2.INVALID_ARGUMENT),
    errors.TooMany: Codes(HTTPStatus.TOO_MANY_REQUESTS, code_pb2.RESOURCE_EXHAUSTED),
    errors.Unavailable: Codes(HTTPStatus.SERVICE_UNAVAILABLE, code_pb2.UNAVAILABLE),
}


def codes_of(refusal: Refusal) -> Codes:
    return next(_CODES[kind] for kind in type(refusal).__mro__ if kind in _CODES)


def http_headers(refusal: Refusal) -> dict[str, str]:
    if seconds := _retry_after(refusal):
        return {"Retry-After": str(seconds)}
    return {"WWW-Authenticate": "Bearer"} if isinstance(refusal, errors.Unauthenticated) else {}


def grpc_trailers(refusal: Refusal) -> tuple[tuple[str, bytes], ...]:
    """The specification puts the delay in the status details; Python's exporter looks in a trailer of its own."""
    if not (seconds := _retry_after(refusal)):
        return ()
    retry = error_details_pb2.RetryInfo(retry_delay={"seconds": seconds})
    status = status_pb2.Status(code=codes_of(refusal).grpc, message=str(refusal))
    status.details.add().Pack(retry)
    return ("google.rpc.retryinfo-bin", retry.SerializeToString()), (
        "grpc-status-details-bin",
        status.SerializeToString(),
    )


def _retry_after(refusal: Refusal) -> int | None:
    if isinstance(refusal, errors.TooMany):
        return refusal.retry_after_seconds
    return RETRY_AFTER_SECONDS if isinstance(refusal, errors.Unavailable) else None
