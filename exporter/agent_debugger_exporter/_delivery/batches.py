"""A batch is one OTLP request, as protobuf. Joined bytes are a joined request."""

import gzip
import json
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

# `pending` holds copies of open spans and `gaps` warnings for runs. Both are for our own server only.
Kind = Literal["pending", "logs", "traces", "gaps"]
# In the order of sending: a span finds its open parent and its messages already there.
KINDS: tuple[Kind, ...] = ("pending", "logs", "traces", "gaps")
RECORDED: tuple[Kind, ...] = ("logs", "traces")

BATCH_BYTES = 4 << 20


def packed(body: bytes, is_hurried: bool = False) -> bytes:
    """As gzip. Compressing a very large body would take longer than an exit may."""
    return gzip.compress(body, 0 if is_hurried or len(body) > 4 * BATCH_BYTES else 1)


class Batch(NamedTuple):
    kind: Kind
    size: int  # In items.
    body: bytes

    @property
    def signal(self) -> str:
        return "logs" if self.kind in ("logs", "gaps") else "traces"

    @property
    def recorded(self) -> int:
        """The items whose loss would be a loss."""
        return self.size if self.kind in RECORDED else 0

    def parsed(self) -> Any:
        return (LogsData if self.signal == "logs" else TracesData).FromString(self.body)

    def items(self) -> Iterator[tuple[Any, Any]]:
        """Each span or log record, with its resource."""
        for resource, items in _lists(self.parsed()):
            yield from ((item, resource) for item in items)

    def trace_ids(self) -> set[bytes]:
        return {item.trace_id for item, _ in self.items() if any(item.trace_id)}

    def part(self, wanted: Iterable[int]) -> "Batch":
        """The items at these positions."""
        data, positions, start = self.parsed(), set(wanted), 0
        for _, items in _lists(data):
            length = len(items)
            for index in reversed(range(length)):
                if start + index not in positions:
                    del items[index]
            start += length
        return Batch(self.kind, len(positions), data.SerializeToString())

    def halves(self) -> list["Batch"]:
        return [self.part(range(self.size // 2)), self.part(range(self.size // 2, self.size))]


def gap_warnings(trace_ids: Iterable[bytes], reason: str) -> Batch:
    """Log records that the server shows as a warning on each run. Equal ones are stored once."""
    data = LogsData()
    records = data.resource_logs.add().scope_logs.add().log_records
    warning = {"code": "spans_dropped", "message": f"The agent's exporter could not send all of this run. {reason}"}
    for trace_id in sorted(trace_ids):
        record = records.add(trace_id=trace_id, event_name="agent_debugger.run.refusal")
        record.body.bytes_value = json.dumps(warning).encode()
    return Batch("gaps", len(records), data.SerializeToString())


def _lists(data: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(data, LogsData):
        return ((group.resource, scope.log_records) for group in data.resource_logs for scope in group.scope_logs)
    return ((group.resource, scope.spans) for group in data.resource_spans for scope in group.scope_spans)
