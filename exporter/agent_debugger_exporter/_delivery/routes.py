"""The ways into the server, best first: OTLP, the same spans as a JSON file to import, and native steps."""

import time
from base64 import b64decode
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from agent_debugger_exporter._delivery import timing
from agent_debugger_exporter._delivery.batches import Batch, packed
from agent_debugger_exporter._delivery.connection import PROTOBUF, Blocked, Connection, Garbled, NotSent, Refused
from agent_debugger_exporter._delivery.native import NativeRoute
from agent_debugger_exporter._delivery.report import Report

_ID_KEYS = ("traceId", "spanId", "parentSpanId")
# Native steps keep less, so a proxy that is only unsteady must not lead to them.
_TRIES_BEFORE_NATIVE = 3


class Receipt(NamedTuple):
    """What the server would not keep of a batch that it took."""

    rejected: int = 0
    reason: str = ""


class Routes:
    def __init__(self, connection: Connection, report: Report, spool: Path) -> None:
        self._connection = connection
        self._report = report
        self._native = NativeRoute(connection, spool)
        self._skips_otlp_until = 0.0

    def send(self, batch: Batch) -> Receipt:
        """Raises NotSent."""
        for _ in range(_TRIES_BEFORE_NATIVE):
            try:
                receipt = self._send_whole(batch)
            except Garbled as failure:
                if not (self._connection.is_ours() and self._native.is_open()):
                    raise
                if isinstance(failure, Blocked):
                    break
            else:
                self._native.end_started_runs(batch)
                return receipt
        self._report.once("steps", "OTLP and /api/import are blocked. Spans go as native steps, which keep less.")
        self._native.send(batch)
        return Receipt()

    def _send_whole(self, batch: Batch) -> Receipt:
        """Raises Blocked only if both routes are."""
        if time.monotonic() < self._skips_otlp_until:
            with suppress(Garbled):
                return self._by_import(batch)
        self._skips_otlp_until = 0.0
        try:
            return self._by_otlp(batch)
        except Garbled as failure:
            if not self._connection.is_ours():
                raise
            try:
                receipt = self._by_import(batch)
            except Garbled as second:
                is_unsteady = isinstance(failure, Blocked) and not isinstance(second, Blocked)
                raise (second if is_unsteady else failure) from None
            if isinstance(failure, Blocked):
                self._skips_otlp_until = time.monotonic() + timing.RETRY_OTLP
                self._report.once("fallback", f"OTLP does not get through, so the native API is used. {failure}")
            return receipt

    def _by_otlp(self, batch: Batch) -> Receipt:
        headers = {"content-type": PROTOBUF, "content-encoding": "gzip"}
        reply = self._connection.post(f"/v1/{batch.signal}", packed(batch.body), headers)
        try:
            # The answer for logs has the same fields.
            partial = ExportTraceServiceResponse.FromString(reply.content).partial_success
        except DecodeError:
            return Receipt()
        return Receipt(partial.rejected_spans, partial.error_message[:500])

    def _by_import(self, batch: Batch) -> Receipt:
        """The server reads these exactly as it reads OTLP, under the same ids."""
        request = _with_hex_ids(MessageToDict(batch.parsed(), use_integers_for_enums=True))
        try:
            reply = self._connection.post_json("/api/import", request)
        except Refused:
            if batch.signal == "logs" and not batch.trace_ids():
                return Receipt(batch.size, "Log records outside any span can be sent only by OTLP.")
            raise
        try:
            problems = [str(problem["message"])[:500] for problem in reply.json()["problems"]]
        except (ValueError, KeyError, TypeError):
            raise NotSent("import", "/api/import was answered by something other than the server.") from None
        return Receipt(len(problems), problems[0] if problems else "")


def _with_hex_ids(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_hex_ids(each) for each in value]
    if isinstance(value, dict):
        return {key: b64decode(each).hex() if key in _ID_KEYS else _with_hex_ids(each) for key, each in value.items()}
    return value
