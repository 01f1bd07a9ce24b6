"""Sends a span as an agent would, finds it as a person would, and deletes it."""

import random
import secrets
import string
import time
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

import grpc
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from agent_debugger.access.config import Config, address
from agent_debugger.access.tls import first_name_in
from agent_debugger.cli.addresses import token_of
from agent_debugger.cli.api import Api, TurnedAway
from agent_debugger.cli.doctor.findings import Finding, Findings
from agent_debugger.cli.figures import duration
from agent_debugger.cli.trust import own_certificates, private_authorities
from agent_debugger.model.errors import CannotStart, NotFound

Send = Callable[[bytes], None]

_NAME = "agent-debugger-doctor"
_EXPORT = "/opentelemetry.proto.collector.trace.v1.TraceService/Export"
_PATIENCE_SECONDS = 10


def round_trip(check: str, api: Api, send: Send, where: str) -> Findings:
    try:
        api.get("/api/tokens", limit=1)
    except TurnedAway:
        yield Finding(check, "skipped", "Only an admin can delete the test span. Set AGENT_TOKEN to an admin's token.")
        return
    run_id, word = secrets.token_hex(16), "".join(random.choices(string.ascii_lowercase, k=12))
    began = time.monotonic()
    try:
        send(_request(run_id, word))
        _wait_until_found(api, run_id, word)
        took = duration(1000 * (time.monotonic() - began))
    finally:
        with suppress(NotFound):
            api.send("DELETE", f"/api/runs/{run_id}", tries=3)
    yield Finding(check, "ok", f"A test span sent to {where} was stored and searchable in {took}. It is deleted.")


def over_http(api: Api) -> Send:
    def send(request: bytes) -> None:
        api.send("POST", "/v1/traces", tries=3, content=request, headers={"Content-Type": "application/x-protobuf"})

    return send


def over_grpc(url: str, port: int, config: Config) -> Send:
    """To the host of `url`, and with TLS if that has."""
    target, token = address(urlsplit(url).hostname or "", port), token_of(config)[1]
    metadata = (("authorization", f"Bearer {token}"),) if token else ()

    def send(request: bytes) -> None:
        try:
            with _channel(target, url, config) as channel:
                export: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(_EXPORT)
                export(request, timeout=_PATIENCE_SECONDS, metadata=metadata)
        except grpc.RpcError as error:
            raise CannotStart(
                f"gRPC at {target} failed: {str(error.details()).rstrip('.'):.200}. "
                "Check AGENT_OTLP_GRPC_PORT and any firewall or proxy, or send OTLP over HTTP."
            ) from None

    return send


def _channel(target: str, url: str, config: Config) -> grpc.Channel:
    options: list[tuple[str, str | int]] = [("grpc.enable_http_proxy", 0)]
    if not url.startswith("https:"):
        return grpc.insecure_channel(target, options)
    if (own := own_certificates(url, config)) and (name := first_name_in(own)):
        options.append(("grpc.ssl_target_name_override", name.replace("*", "any")))
    roots = (own or private_authorities(config)).encode() or None
    return grpc.secure_channel(target, grpc.ssl_channel_credentials(roots), options)


def _request(run_id: str, word: str) -> bytes:
    request, now = ExportTraceServiceRequest(), time.time_ns()
    group = request.resource_spans.add()
    group.resource.attributes.add(key="service.name").value.string_value = _NAME
    span = group.scope_spans.add().spans.add(name=word, start_time_unix_nano=now, end_time_unix_nano=now)
    span.trace_id, span.span_id = bytes.fromhex(run_id), secrets.token_bytes(8)
    for key, value in {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": word}.items():
        span.attributes.add(key=key).value.string_value = value
    return request.SerializeToString()


def _wait_until_found(api: Api, run_id: str, word: str) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    try:
        api.get(f"/api/runs/{run_id}")
    except NotFound:
        raise CannotStart(
            "The span was taken, but did not arrive. Check that no other program has that port."
        ) from None
    while not any(hit["run_id"] == run_id for hit in api.get("/api/search", q=word, all=True)["hits"]):
        if time.monotonic() > deadline:
            raise CannotStart(
                f"The span was stored, but not searchable in {_PATIENCE_SECONDS} s. See the server's log."
            )
        time.sleep(0.05)
