"""HTTP to one destination, and what its answers mean."""

import json
import ssl
import time
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTracePartialSuccess

from agent_debugger_exporter._delivery import timing
from agent_debugger_exporter._delivery.worker import Worker
from agent_debugger_exporter._settings import Destination, is_loopback, variable

PROTOBUF = "application/x-protobuf"

_BLOCKING = (403, 404, 405, 406, 410, 415, 451, 501)
_BUSY = (408, 429, 503, 504)
# What our server answers to GET /api/session: on its API ports, on its OTLP port, and to a host that it refuses.
_SIGNS_OF_OURS = ("token_required", "This port takes only OTLP", "AGENT_ADMIN_TOKEN")
# What the Collector's receiver answers to GET /v1/traces.
_SIGN_OF_A_COLLECTOR = "method not allowed, supported: [POST]"


class NotSent(Exception):
    """Worth trying again later. `topic` is the same for failures of one kind."""

    def __init__(self, topic: str, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.topic = topic
        self.retry_after = retry_after


class Garbled(NotSent):
    """Something answered, or hung up, in a way that a request of another form might not meet."""


class Blocked(Garbled):
    """This route or content type does not reach the server."""


class Refused(NotSent):
    """The server will not take this body, which is too large as a rule. A part of it may do."""


class Unsendable(Refused):
    """No part of it would fare better."""


class Connection:
    """Uses httpx's transport alone, which neither follows redirects nor logs each request into the agent's log."""

    def __init__(self, destination: Destination) -> None:
        self.destination = destination
        self._is_ours = True if destination.is_named else None
        self._is_collector: bool | None = None
        self._transport: httpx.HTTPTransport | None = None

    def is_ours(self) -> bool:
        """Asks once, without our token. Raises NotSent while there is no telling."""
        if self._is_ours is None:
            reply = self._request("GET", "/api/session", b"", {})
            if reply.status_code in (408, 429) or (reply.is_server_error and reply.status_code != 501):
                raise _failure(reply, "/api/session")
            self._is_ours = any(sign in reply.text for sign in _SIGNS_OF_OURS)
        return self._is_ours

    def is_collector(self) -> bool:
        """An endpoint that was named is believed to be our server, unless it says otherwise. Raises NotSent."""
        if self._is_collector is None:
            with suppress(Garbled):
                reply = self._request("GET", "/v1/traces", b"", self._authorization())
                if reply.status_code in _BUSY:
                    raise _failure(reply, "/v1/traces")
                if not reply.is_server_error or reply.status_code == 501:
                    self._is_collector = _SIGN_OF_A_COLLECTOR in reply.text
        return bool(self._is_collector)

    def post(self, path: str, body: bytes, headers: dict[str, str]) -> httpx.Response:
        reply = self._request("POST", path, body, headers | self._authorization())
        # A sign-in page or a catch-all route says 200 too.
        if not reply.is_success or "html" in reply.headers.get("content-type", ""):
            raise _failure(reply, path)
        return reply

    def post_json(self, path: str, value: Any) -> httpx.Response:
        return self.post(path, json.dumps(value).encode(), {"content-type": "application/json"})

    def close(self) -> None:
        if self._transport:
            self._transport.close()

    def _authorization(self) -> dict[str, str]:
        token = self.destination.token
        return {"authorization": f"Bearer {token}"} if token and self.is_ours() else {}

    def _request(self, method: str, path: str, body: bytes, headers: dict[str, str]) -> httpx.Response:
        headers = {"user-agent": "agent-debugger-exporter", **dict(self.destination.headers), **headers}
        limits = {"timeout": httpx.Timeout(timing.REQUEST, connect=timing.CONNECT).as_dict()}
        request = httpx.Request(method, self.destination.url + path, content=body, headers=headers, extensions=limits)
        try:
            self._transport = self._transport or _transport(self.destination.url)
            reply = self._transport.handle_request(request)
            try:
                reply.read()
            finally:
                reply.close()
        except (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError) as error:
            hint = " If that is a gRPC port, name an HTTP one." if "illegal" in str(error) else ""
            raise Garbled("unreachable", f"The connection broke ({error}).{hint}") from None
        except (httpx.HTTPError, OSError) as error:
            raise NotSent("unreachable", f"It cannot be reached ({error or type(error).__name__}).") from None
        return reply


def load_lazy_imports() -> None:
    """On the caller's thread. A fork while our thread was importing would leave the child half a module."""
    httpx.HTTPTransport(verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)).close()
    "localhost".encode("idna")


def is_foreign(destination: Destination) -> bool:
    """True if it shows within a moment that it is not our server. The asking has a thread, since DNS can hang."""
    answers: list[bool] = []

    def ask(_: bool) -> float:
        asker.stop()
        with closing(Connection(destination)) as connection:
            try:
                answers.append(not connection.is_ours())
            except NotSent as failure:
                # So a gRPC port answers.
                answers.append(isinstance(failure, Garbled) and failure.topic == "unreachable")
        return 0

    asker = Worker("asker", ask)
    asker.start()
    asker.join(timing.IDENTIFY_AT_SETUP)
    return any(answers)


def _transport(url: str) -> httpx.HTTPTransport:
    parts, proxies = urlsplit(url), getproxies()
    is_direct = is_loopback(url) or proxy_bypass(parts.netloc)
    proxy = None if is_direct else proxies.get(parts.scheme) or proxies.get("all")
    if proxy and "://" not in proxy:
        proxy = f"http://{proxy}"
    # Loading certificates takes longer than a short agent's whole run, so plain HTTP gets a context without any.
    tls = _tls() if parts.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return httpx.HTTPTransport(verify=tls, proxy=proxy)


def _tls() -> ssl.SSLContext:
    context = httpx.create_ssl_context()
    if authority := variable("OTEL_EXPORTER_OTLP_CERTIFICATE"):
        context.load_verify_locations(authority)
    if certificate := variable("OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE"):
        context.load_cert_chain(certificate, variable("OTEL_EXPORTER_OTLP_CLIENT_KEY"))
    return context


def _failure(reply: httpx.Response, path: str) -> NotSent:
    status, detail = reply.status_code, _detail(reply)
    topic, message = str(status), f"{path} answered {status}. {detail}".strip()
    if status == 401:
        return NotSent(topic, f"{message} Pass the server's token to setup(), or set AGENT_INGEST_TOKEN.")
    if status == 413 or (status in (400, 409) and detail):
        return Refused(topic, message)
    if status < 400:
        return Blocked(topic, f"{path} answered {status}, with a page or a redirect. Use the server's own URL.")
    if status in _BLOCKING:
        return Blocked(topic, message)
    if status in _BUSY:
        return NotSent(topic, message, _retry_after(reply.headers.get("retry-after", "")))
    return Garbled(topic, message)


def _detail(reply: httpx.Response) -> str:
    """The server's own words. A proxy's page gives none."""
    content_type = reply.headers.get("content-type", "")
    with suppress(ValueError, KeyError, TypeError):
        if content_type.startswith("application/problem+json"):
            return str(reply.json()["detail"])[:500]
    if content_type.startswith(PROTOBUF):
        # A google.rpc.Status. Its message is field 2, as in this type, which spares a dependency.
        with suppress(DecodeError):
            return ExportTracePartialSuccess.FromString(reply.content).error_message[:500]
    return ""


def _retry_after(header: str) -> float:
    try:
        seconds = int(header) if header.isdecimal() else parsedate_to_datetime(header).timestamp() - time.time()
    except ValueError:
        return 0
    return min(seconds, timing.LONGEST_RETRY_AFTER)
