"""Who is asking, what they may do, and the tokens that say so."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from agent_debugger.model.errors import Forbidden

Role = Literal["ingest", "viewer", "editor", "admin"]
Permission = Literal["open", "ingest", "read", "edit", "admin"]

ROLES_WITH: dict[Permission, tuple[Role, ...]] = {
    "open": ("ingest", "viewer", "editor", "admin"),
    "ingest": ("ingest", "editor", "admin"),
    "read": ("viewer", "editor", "admin"),
    "edit": ("editor", "admin"),
    "admin": ("admin",),
}

_MAY_ONLY = {"ingest": "write runs", "viewer": "read", "editor": "read, write runs, annotate and fork"}


@dataclass(frozen=True, slots=True)
class Caller:
    """`token_id` is set for a named token, and null for those that the server was configured with."""

    name: str
    role: Role
    token_id: str | None = None

    def may(self, permission: Permission) -> bool:
        return self.role in ROLES_WITH[permission]

    def require(self, permission: Permission) -> None:
        if not self.may(permission):
            raise Forbidden(
                f"The token {self.name!r} has the role {self.role}, which may only {_MAY_ONLY[self.role]}. "
                f"Use one with the role {' or '.join(ROLES_WITH[permission])}."
            )


@dataclass(slots=True, kw_only=True)
class Token:
    """Without its secret, of which only a hash is kept."""

    id: str
    name: str
    role: Role
    created_at: datetime
    created_by: str
    expires_at: datetime | None = None
    last_used_at: datetime | None = None
