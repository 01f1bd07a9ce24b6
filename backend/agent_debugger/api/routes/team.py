"""Named tokens, and the audit trail."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from fastapi import Depends, Response

from agent_debugger.access.tokens import MAX_TOKENS, TokenRequest
from agent_debugger.api.answers import answer, takes
from agent_debugger.api.dependencies import Limit, Offset, TheBackend, TheVisit
from agent_debugger.api.router import Router
from agent_debugger.api.uploads import small_json
from agent_debugger.api.visits import Visit, needs
from agent_debugger.ingest.bodies import checked
from agent_debugger.model.access import Token
from agent_debugger.model.audit import AuditFilter, AuditPage
from agent_debugger.model.steps import Notice

router = Router(prefix="/api", tags=["Team"])

MAX_ENTRIES_PER_PAGE = 1000

_STILL_OPEN = Notice(
    "server_is_open", "This server has no admin token, so it also answers without any. Set AGENT_ADMIN_TOKEN."
)


@dataclass(slots=True, kw_only=True)
class CreatedToken(Token):
    token: str
    warnings: list[Notice]


@dataclass
class TokenPage:
    tokens: list[Token]
    next_cursor: str | None


@router.get("/tokens", response_model=TokenPage)
@needs("admin")
async def list_tokens(backend: TheBackend, offset: Offset, limit: Limit = MAX_TOKENS) -> Response:
    """Newest first."""
    tokens, end = backend.gate.tokens.all(), offset + limit
    return answer(TokenPage(tokens[offset:end], str(end) if end < len(tokens) else None))


@router.post("/tokens", response_model=CreatedToken, openapi_extra=takes(TokenRequest))
@needs("admin", "change", "tokens")
def create_token(body: Annotated[Any, Depends(small_json)], backend: TheBackend, visit: TheVisit) -> Response:
    """This is the only time that the token is shown."""
    token, secret = backend.gate.tokens.create(checked(body, TokenRequest), visit.caller)
    backend.sharing.wait_for_others()
    _name(visit, token)
    warnings = [] if backend.gate.has_admin_token else [_STILL_OPEN]
    return answer(CreatedToken(**asdict(token), token=secret, warnings=warnings))


@router.delete("/tokens/{token_id}", status_code=204, response_class=Response)
@needs("admin", "delete", "tokens")
def revoke_token(token_id: str, backend: TheBackend, visit: TheVisit) -> None:
    """Its sign-ins and open streams end with it."""
    _name(visit, backend.gate.tokens.revoke(token_id))
    backend.sharing.wait_for_others()


@router.get("/audit", response_model=AuditPage)
@needs("admin")
def list_audit_entries(
    backend: TheBackend, where: Annotated[AuditFilter, Depends()], limit: Limit = 100, cursor: str | None = None
) -> Response:
    """Newest first."""
    where.actor = where.actor or None
    return answer(backend.trail.page(where, min(limit, MAX_ENTRIES_PER_PAGE), cursor))


def _name(visit: Visit, token: Token) -> None:
    visit.targets, visit.detail = [f"token {token.id}"], f"{token.name} ({token.role})"
