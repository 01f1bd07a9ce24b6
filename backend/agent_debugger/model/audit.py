"""The audit trail: who did what, to what."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from agent_debugger.model.access import Role

Action = Literal["view", "search", "export", "import", "fork", "change", "delete", "sign_in"]


@dataclass(slots=True, kw_only=True)
class AuditEntry:
    """`actor` is null for a wrong token. What the server does by itself has no `route` or `status`."""

    id: str
    at: datetime
    actor: str | None
    action: Action
    target: str
    detail: str | None = None
    token_id: str | None = None
    role: Role | None = None
    address: str | None = None
    route: str | None = None
    status: int | None = None


@dataclass(slots=True, kw_only=True)
class AuditFilter:
    """Every condition that is set must hold. `q` is a part of the target or the detail."""

    actor: str | None = None
    action: Action | None = None
    q: str | None = None
    refused: bool | None = None
    since: datetime | None = None
    until: datetime | None = None


@dataclass(slots=True)
class AuditPage:
    entries: list[AuditEntry]
    next_cursor: str | None
