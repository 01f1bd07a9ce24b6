"""The ways into the server, best first: OTLP, the same spans as a JSON file to import, and native steps."""

import gzip
import time
from base64 import b64decode
from contextlib import suppress
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from agent_debugger_exporter._delivery import timing
from agent_debugger_exporter._delivery.batches import Batch
from agent_debugger_exporter._delivery.connection import PROTOBUF, Blocked, Connection, Garbled, NotSent
from agent_debugger_exporter._delivery.native import NativeRoute
from agent_debugger_exporter._delivery.report import Report

_ID_KEYS = ("traceId", "spanId", "parentSpanId")


class Receipt(NamedTuple):
    """What the server would not keep of a batch that it took."""

    rejected: int = 0
    reason: str = ""


class Routes:
    def __init__(self, connection: Connection, report: Report) -> None:
        self._connection = connection
        self._report = report
        self._native = NativeRoute(connection)
        self._skips_otlp_until = 0.0

    def send(self, batch: Batch) -> Receipt:
        """Raises NotSent."""
        if time.monotonic() < self._skips_otlp_until:
            with suppress(Garbled):
                return self._fall_back(batch)
        try:
            receipt = self._by_otlp(batch)
        except Garbled as failure:
            if not self._connection.is_ours():
                raise
            try:
                receipt = self._fall_back(batch, may_translate=isinstance(failure, Blocked))
            except Garbled:
                raise failure from None
            if isinstance(failure, Blocked):
                self._skips_otlp_until = time.monotonic() + timing.RETRY_OTLP
                self._report.once("fallback", f"OTLP does not get through, so the native API is used. {failure}")
            return receipt
        self._skips_otlp_until = 0.0
        self._native.end_started_runs(batch)
        return receipt

    def _fall_back(self, batch: Batch, may_translate: bool = True) -> Receipt:
        try:
            receipt = self._by_import(batch)
        except Blocked:
            if not may_translate:
                raise
            self._native.send(batch)
            self._report.once("steps", "/api/import is blocked too, so spans go as native steps, which keep less.")
            return Receipt()
        self._native.end_started_runs(batch)
        return receipt

    def _by_otlp(self, batch: Batch) -> Receipt:
        headers = {"content-type": PROTOBUF, "content-encoding": "gzip"}
        reply = self._connection.post(f"/v1/{batch.signal}", gzip.compress(batch.body, 1), headers)
        try:
            # The answer for logs has the same fields.
            partial = ExportTraceServiceResponse.FromString(reply.content).partial_success
        except DecodeError:
            return Receipt()
        return Receipt(partial.rejected_spans, partial.error_message[:500])

    def _by_import(self, batch: Batch) -> Receipt:
        """The server reads these exactly as it reads OTLP, under the same ids."""
        if batch.signal == "logs" and not batch.trace_ids():
            return Receipt(batch.size, "Log records outside any span can be sent only by OTLP.")
        request = _with_hex_ids(MessageToDict(batch.parsed(), use_integers_for_enums=True))
        reply = self._connection.post_json("/api/import", request)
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
