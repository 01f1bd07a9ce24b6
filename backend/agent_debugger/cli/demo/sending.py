"""Sends spans with the stock OTLP/HTTP exporter, and says in one line why that failed."""

import logging
import ssl
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

import requests
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.trace.export import SpanExportResult
from requests.adapters import HTTPAdapter

from agent_debugger.cli.demo.tracing import without_otel_variables
from agent_debugger.model.errors import CannotStart

# The exporter logs each failure, which would print beside our one line.
logging.getLogger(OTLPSpanExporter.__module__).addHandler(logging.NullHandler())


def send_spans(
    spans: Sequence[ReadableSpan], endpoint: str, token: str | None, trust: ssl.SSLContext | None = None
) -> None:
    if token and not (token.isascii() and token.isprintable()):
        raise CannotStart("The token holds characters that an HTTP header cannot carry. Check how it was copied.")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    url = endpoint.rstrip("/") + "/v1/traces"
    with direct_session(trust) as session:
        _knock(session, url, headers)
        with without_otel_variables():
            exporter = OTLPSpanExporter(endpoint=url, headers=headers, session=session)
        if exporter.export(spans) is not SpanExportResult.SUCCESS:
            raise CannotStart(f"{url} did not take the demo's runs. See the server's log, then try again.")


def direct_session(trust: ssl.SSLContext | None = None) -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # No proxy, and no credentials from .netrc.
    if trust:
        session.mount("https://", _Trusting(trust))
    return session


class _Trusting(HTTPAdapter):
    def __init__(self, trust: ssl.SSLContext) -> None:
        self._trust = trust
        super().__init__()

    def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
        host, _ = super().build_connection_pool_key_attributes(*arguments, **options)
        return host, {"ssl_context": self._trust, "assert_hostname": None if self._trust.check_hostname else False}

    def cert_verify(self, *arguments: Any, **options: Any) -> None:
        """The context verifies. This would add the public authorities to it."""


def _knock(session: requests.Session, url: str, headers: dict[str, str]) -> None:
    """Sends an empty request first, since the exporter retries for seconds and then gives no cause."""
    try:
        reply = session.post(url, json={}, headers=headers, timeout=10, allow_redirects=False)
    except ValueError as error:
        raise CannotStart(f"{url!r} is not a valid address. Give one like http://localhost:4200.") from error
    except requests.RequestException as error:
        raise CannotStart(f"Nothing answers at {url}. Start `agent-debugger serve`, or check the address.") from error
    refused = f"{url} refused the demo with status {reply.status_code}."
    match reply.status_code:
        case HTTPStatus.OK | HTTPStatus.SERVICE_UNAVAILABLE:  # The exporter waits for a busy server.
            return
        case HTTPStatus.UNAUTHORIZED:
            raise CannotStart(f"{refused} Set AGENT_TOKEN, AGENT_INGEST_TOKEN or AGENT_ADMIN_TOKEN to its token.")
        case _:
            raise CannotStart(f"{refused} {_cause(reply)}")


def _cause(reply: requests.Response) -> str:
    try:
        body = reply.json()
        cause = str(body.get("message") or body["detail"])
    except (ValueError, KeyError, AttributeError):
        return "Check that this is agent-debugger's address."
    return "".join(character if character.isprintable() else " " for character in cause[:300])
