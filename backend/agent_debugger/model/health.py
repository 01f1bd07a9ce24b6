"""What came in since the server started, and what the disk holds."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Transport = Literal["grpc", "http", "native", "import"]
# The `import` command sends its files as OTLP, under this name.
IMPORT_USER_AGENT = "agent-debugger-import"


@dataclass(slots=True)
class Received:
    """What was acknowledged. A native step counts as a span."""

    transport: Transport
    requests: int = 0
    spans: int = 0
    logs: int = 0
    last_at: datetime | None = None


@dataclass(slots=True)
class Loss:
    """A `refused` request got an error; a `dropped` part of one was acknowledged but not kept."""

    transport: Transport
    kind: Literal["refused", "dropped"]
    reason: str
    requests: int
    items: int | None
    last_at: datetime


@dataclass(slots=True)
class DiskUse:
    """`record_bytes` is all compressed chunks; `no_agent_bytes` is those of traces and logs with no agent in them."""

    total_bytes: int
    free_bytes: int
    record_bytes: int
    no_agent_bytes: int
    runs: int
    no_agent_runs: int


@dataclass(slots=True)
class IngestHealth:
    since: datetime
    received: list[Received]
    losses: list[Loss]
    spans_waiting: int
    runs_to_reindex: int
    problem: str | None
    disk: DiskUse


@dataclass(slots=True)
class IndexCheck:
    """Counts of runs. Those `missing` are only in the record, and those `left_over` only in the index."""

    recorded: int
    waiting: int
    missing: int
    left_over: int
    is_search_empty: bool
