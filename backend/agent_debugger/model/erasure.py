"""Erasure, the purge that follows it, and retention."""

from dataclasses import dataclass
from datetime import datetime

MOST_DAYS = 36_500
MOST_GIGABYTES = 10**6


@dataclass(slots=True)
class Erased:
    """`purge_by` is when the bytes will have left the disk; null if nothing was erased."""

    runs: int
    purge_by: datetime | None


@dataclass(slots=True)
class PurgeState:
    """`pending`: something that was erased may still be on disk. `problem` is why the last try failed."""

    pending: bool
    purge_by: datetime | None
    running: bool
    purged_at: datetime | None
    problem: str | None


@dataclass(slots=True, frozen=True)
class RetentionLimits:
    """Null is no limit. A gigabyte is 10^9 bytes."""

    retention_days: float | None = None
    retention_no_agent_days: float | None = None
    retention_gb: float | None = None
    audit_days: float | None = None


@dataclass(slots=True)
class RetentionPreview:
    """`bytes` is an estimate of their share of `stored_bytes`. `spared` would go too, but for a bookmark."""

    runs: int
    bytes: int
    spared: int
    stored_bytes: int
