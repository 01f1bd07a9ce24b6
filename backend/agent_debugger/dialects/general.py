"""The conventions that hold for every span: errors, users, sessions and the resource."""

import re
from typing import Any

from agent_debugger.dialects.reading import Reading, RunClaims
from agent_debugger.dialects.values import first, text
from agent_debugger.model.spans import Span
from agent_debugger.model.steps import UNEXPLAINED_FAILURE

_ENVIRONMENT_KEYS = ("deployment.environment.name", "deployment.environment")
_CLAIM_KEYS = frozenset({"session.id", "user.id", "enduser.id", "service.version", *_ENVIRONMENT_KEYS})
_EXCEPTION_EVENTS = ("exception", "gen_ai.client.operation.exception")
# Frameworks raise these to wait for a person, and to hand over to another agent.
_INTERRUPTS = frozenset({"GraphInterrupt", "NodeInterrupt", "Interrupt", "ApprovalRequired", "CallDeferred"})
_HANDOFFS = frozenset({"ParentCommand"})


def read(span: Span, reading: Reading) -> None:
    attributes = span.attributes
    reading.run.service = text(span.resource.get("service.name"))
    if not (_CLAIM_KEYS.isdisjoint(attributes) and _CLAIM_KEYS.isdisjoint(span.resource)):
        _read_claims(attributes, span.resource, reading.run)
    raised = [event.attributes for event in span.events if event.name in _EXCEPTION_EVENTS] if span.events else []
    if raised or span.failed or attributes.get("error.type"):
        _read_exception(span, raised[-1] if raised else attributes, reading)
    if span.dropped:
        reading.warn(
            "attributes_dropped",
            f"The agent's SDK dropped {span.dropped} of this span's attributes or events, so content may be missing. "
            "Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT and OTEL_SPAN_EVENT_COUNT_LIMIT in the agent.",
        )


def _read_claims(attributes: dict[str, Any], resource: dict[str, Any], run: RunClaims) -> None:
    run.session_id = run.session_id or text(attributes.get("session.id") or resource.get("session.id"))
    run.user_id = text(first(attributes, "user.id", "enduser.id")) or run.user_id or text(resource.get("user.id"))
    run.version = run.version or text(resource.get("service.version"))
    run.environment = run.environment or text(first(resource, *_ENVIRONMENT_KEYS))


def _read_exception(span: Span, exception: dict[str, Any], reading: Reading) -> None:
    kind = text(exception.get("exception.type") or span.attributes.get("error.type"))
    message = text(exception.get("exception.message"))
    if message is None and reading.kind == "tool" and isinstance(reading.output, str):
        message = reading.output

    # Some frameworks wrap it in a plain Exception, whose message then starts with its name.
    openings = (re.split("[(:]", each or "", maxsplit=1)[0] for each in (kind, span.status_message, message))
    names = {opening.rpartition(".")[2] for opening in openings}
    if names & (_INTERRUPTS | _HANDOFFS):
        reading.interrupted, reading.error = bool(names & _INTERRUPTS), None
        return
    if not (span.failed or span.attributes.get("error.type")):
        return  # It was caught.
    described = f"{kind}: {message}" if kind and message and kind != "Exception" else message or kind
    whole = span.status_message or reading.error or described or UNEXPLAINED_FAILURE
    reading.error = _without_traceback(whole)
    if reading.error != whole.strip():
        reading.metadata["error"] = whole


def _without_traceback(error: str) -> str:
    message, found, traceback = error.partition("Traceback (most recent call last):")
    if found and not message.strip():
        message = traceback.strip().rpartition("\n")[2]
    return message.strip() or error
