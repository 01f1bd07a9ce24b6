"""OTLP over gRPC. Requests arrive as bytes, so that one bad span does not fail the rest."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from urllib.parse import unquote

import grpc

from agent_debugger.access.audit import Deed
from agent_debugger.access.gate import Credentials
from agent_debugger.api.backend import Backend
from agent_debugger.api.otlp_answers import export_response
from agent_debugger.api.statuses import codes_of, grpc_trailers
from agent_debugger.ingest.limits import MAX_REQUEST_BYTES
from agent_debugger.model.errors import Refusal, TooLarge
from agent_debugger.store.protocols import Signal

# A request is only read once a worker is free, so this also bounds the memory that requests take.
_WORKERS = 8
_ARRIVAL_SECONDS = 60
_SERVICES: dict[str, Signal | None] = {
    "opentelemetry.proto.collector.trace.v1.TraceService": "traces",
    "opentelemetry.proto.collector.logs.v1.LogsService": "logs",
    "opentelemetry.proto.collector.metrics.v1.MetricsService": None,
}
_STATUS_CODES = {code.value[0]: code for code in grpc.StatusCode}


def create_grpc_server(backend: Backend) -> grpc.Server:
    # Taken as a stream, which is the same on the wire, a request is not read until its sender is admitted.
    handlers = [
        grpc.method_handlers_generic_handler(
            service, {"Export": grpc.stream_unary_rpc_method_handler(partial(_export, backend, signal))}
        )
        for service, signal in _SERVICES.items()
    ]
    # Without so_reuseport=0, gRPC would share a taken port and get half of its traffic.
    options = [("grpc.max_receive_message_length", MAX_REQUEST_BYTES), ("grpc.so_reuseport", 0)]
    return grpc.server(ThreadPoolExecutor(_WORKERS, thread_name_prefix="grpc"), handlers, options=options)


def _export(backend: Backend, signal: Signal | None, requests: Iterator[bytes], context: grpc.ServicerContext) -> bytes:
    try:
        _admit(backend, context)
        if signal is None:
            _arrived(requests, context)
            backend.tally.dropped_metrics("grpc")
            return b""
        backend.otlp.wait_for_room()
        rejections = backend.otlp.receive(signal, "protobuf", _arrived(requests, context))
    except Refusal as refusal:
        backend.tally.refused("grpc", refusal)
        context.set_trailing_metadata(grpc_trailers(refusal))
        context.abort(_STATUS_CODES[codes_of(refusal).grpc], str(refusal))
    backend.tally.exported("grpc", signal, rejections)
    return export_response(signal, rejections).SerializeToString()


def _arrived(requests: Iterator[bytes], context: grpc.ServicerContext) -> bytes:
    """A few senders that stall would otherwise hold every worker."""
    timer = threading.Timer(_ARRIVAL_SECONDS, context.cancel)
    timer.start()
    try:
        with suppress(StopIteration, grpc.RpcError):
            return next(requests)
    finally:
        timer.cancel()
    # gRPC tells the sender which it was, but not us.
    raise TooLarge(
        f"A request was over {MAX_REQUEST_BYTES >> 20} MiB, took over {_ARRIVAL_SECONDS} seconds to arrive, "
        "or was given up by its sender. Send smaller batches."
    )


def _admit(backend: Backend, context: grpc.ServicerContext) -> None:
    authorization = next((str(value) for key, value in context.invocation_metadata() if key == "authorization"), None)
    # As ipv4:192.0.2.1:5000, or ipv6:%5B::1%5D:5000.
    address = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
    caller = None
    try:
        caller = backend.gate.identify("ingest", Credentials(authorization, address=address))
        caller.require("ingest")
    except Refusal as refusal:
        if authorization:
            done = Deed(caller, address, "gRPC Export", codes_of(refusal).http)
            backend.trail.add(done.entry("change", "runs") if caller else done.entry("sign_in", "server"))
        raise
