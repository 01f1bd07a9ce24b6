"""Sends spans with the stock OTLP/HTTP exporter, and says in one line why that failed."""

import logging
from collections.abc import Sequence
from http import HTTPStatus

import requests
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.trace.export import SpanExportResult

from agent_debugger.cli.demo.tracing import without_otel_variables
from agent_debugger.model.errors import CannotStart

# The exporter logs each failure, which would print beside our one line.
logging.getLogger(OTLPSpanExporter.__module__).addHandler(logging.NullHandler())


def send_spans(spans: Sequence[ReadableSpan], endpoint: str, token: str | None) -> None:
    if token and not (token.isascii() and token.isprintable()):
        raise CannotStart("The token holds characters that an HTTP header cannot carry. Check how it was copied.")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    url = endpoint.rstrip("/") + "/v1/traces"
    with direct_session() as session:
        _knock(session, url, headers)
        with without_otel_variables():
            exporter = OTLPSpanExporter(endpoint=url, headers=headers, session=session)
        if exporter.export(spans) is not SpanExportResult.SUCCESS:
            raise CannotStart(f"{url} did not take the demo's runs. See the server's log, then try again.")


def direct_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # No proxy, and no credentials from .netrc.
    return session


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
            raise CannotStart(f"{refused} Set AGENT_INGEST_TOKEN or AGENT_ADMIN_TOKEN to that server's token.")
        case _:
            raise CannotStart(f"{refused} {_cause(reply)}")


def _cause(reply: requests.Response) -> str:
    try:
        body = reply.json()
        cause = str(body.get("message") or body["detail"])
    except (ValueError, KeyError, AttributeError):
        return "Check that this is agent-debugger's address."
    return "".join(character if character.isprintable() else " " for character in cause[:300])
