"""Tokens, the audit trail and erasure. Each needs an admin's token."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Literal, TypedDict

from agent_debugger_exporter._client.binding import listing, route
from agent_debugger_exporter._client.listings import Pages
from agent_debugger_exporter._client.requests import Json, Request, delete, get, known, path, post, read_json

if TYPE_CHECKING:
    from typing_extensions import Unpack

Role = Literal["ingest", "viewer", "editor", "admin"]


class AuditFilters(TypedDict, total=False):
    actor: str | None
    action: Literal["view", "search", "export", "import", "fork", "change", "delete", "sign_in"] | None
    q: str | None
    refused: bool | None
    since: datetime | str | None
    until: datetime | str | None


class TeamRoutes:
    @listing
    def tokens(self) -> Pages:
        """Newest first, without their secrets."""
        return Pages(get("/api/tokens"), "tokens", page_size=1000)

    @route
    def create_token(self, name: str, role: Role, *, expires_in_days: float | None = None) -> Request[Json]:
        """Its `token` is given this once."""
        return post("/api/tokens", {"name": name, "role": role, "expires_in_days": expires_in_days}, repeatable=False)

    @route
    def revoke_token(self, token_id: str) -> Request[None]:
        """Its sign-ins and open streams end with it."""
        return delete(path("/api/tokens/{}", token_id))

    @listing
    def audit(self, *, limit: int | None = None, **filters: Unpack[AuditFilters]) -> Pages:
        """Who did what, newest first. `q` is a part of an entry's target or detail."""
        return Pages(get("/api/audit", known(filters, AuditFilters)), "entries", page_size=1000, limit=limit)

    @route
    def erase_user(self, user_id: str, *, dry_run: bool = False) -> Request[Json]:
        """Gives the number of `runs`, and `purge_by`, when their bytes will have left the disk."""
        return Request("DELETE", path("/api/users/{}", user_id), read_json, {"dry_run": dry_run})

    @route
    def erase_session(self, session_id: str, *, dry_run: bool = False) -> Request[Json]:
        """Like `erase_user`."""
        return Request("DELETE", path("/api/sessions/{}", session_id), read_json, {"dry_run": dry_run})

    @route
    def start_purge(self) -> Request[Json]:
        """Starts to take what was erased off the disk, and gives `purge_state()`."""
        return post("/api/purge", {}, repeatable=True)

    @route
    def purge_state(self) -> Request[Json]:
        """`pending` is true while something that was erased may still be on disk."""
        return get("/api/purge")
