"""The routes that need no token: health, and signing in."""

from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import Literal

from fastapi import Request, Response
from msgspec import Struct

from agent_debugger.access.audit import Deed
from agent_debugger.access.gate import LOCAL
from agent_debugger.access.sign_ins import SIGN_IN_SECONDS
from agent_debugger.api.answers import answer, takes
from agent_debugger.api.backend import Backend
from agent_debugger.api.dependencies import TheBackend
from agent_debugger.api.router import Router
from agent_debugger.api.statuses import codes_of
from agent_debugger.api.uploads import small_body
from agent_debugger.api.visits import COOKIE, credentials_of, needs
from agent_debugger.model.access import Caller, Role
from agent_debugger.model.errors import Refusal, Unauthenticated, Unavailable

router = Router(tags=["Entrance"])

_SIGN_IN = "POST /api/session"
# Anyone may send one.
_SIGN_IN_BYTES = 64 << 10


@dataclass
class Health:
    status: Literal["ok"]


@dataclass
class SignInState:
    signed_in: bool
    token_required: bool
    name: str | None
    role: Role | None


class SignIn(Struct):
    token: str


@router.head("/health", include_in_schema=False)
@router.get("/health", response_model=Health)
@needs("open")
def health(backend: TheBackend) -> Response:
    """503 while the server cannot write."""
    backend.check_health()
    return answer(Health("ok"))


@router.get("/api/session", response_model=SignInState)
@needs("open")
async def get_sign_in(request: Request, backend: TheBackend) -> Response:
    gate = backend.gate
    return answer(_state(backend, gate.signed_in(request.cookies.get(COOKIE)) if gate.has_admin_token else LOCAL))


@router.post("/api/session", response_model=SignInState, openapi_extra=takes(SignIn))
@needs("open")
async def sign_in(request: Request, backend: TheBackend) -> Response:
    token, address = (await small_body(request, SignIn, _SIGN_IN_BYTES)).token, credentials_of(request).address
    caller = None
    try:
        caller = backend.gate.identify_typed(token, address)
        if not caller.may("read"):
            raise Unauthenticated("That token may only write runs. Sign in with a viewer, editor or admin token.")
    except Refusal as refusal:
        backend.trail.add(Deed(caller, address, _SIGN_IN, codes_of(refusal).http).entry("sign_in", "dashboard"))
        raise
    backend.trail.add(Deed(caller, address, _SIGN_IN, HTTPStatus.OK).entry("sign_in", "dashboard"))
    response = answer(_state(backend, caller))
    if backend.gate.has_admin_token:
        is_https = request.scope["scheme"] == "https" or request.headers.get("origin", "").startswith("https://")
        cookie = backend.gate.sign_ins.begin(caller.token_id)
        response.set_cookie(COOKIE, cookie, SIGN_IN_SECONDS, httponly=True, samesite="strict", secure=is_https)
    return response


@router.delete("/api/session", status_code=204, response_class=Response)
@needs("open")
def sign_out(request: Request, response: Response, backend: TheBackend) -> None:
    with suppress(Unavailable):  # It is refused here all the same, and saved later.
        backend.gate.sign_ins.end(request.cookies.get(COOKIE))
    response.delete_cookie(COOKIE, httponly=True, samesite="strict")


def _state(backend: Backend, caller: Caller | None) -> SignInState:
    name, role = (caller.name, caller.role) if caller else (None, None)
    return SignInState(caller is not None, backend.gate.has_admin_token, name, role)
