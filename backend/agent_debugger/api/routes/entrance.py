"""The routes that need no token: health, and signing in."""

from dataclasses import dataclass
from typing import Literal

from fastapi import Request, Response
from msgspec import Struct

from agent_debugger.access.gate import SIGN_IN_SECONDS
from agent_debugger.api.answers import answer, takes
from agent_debugger.api.dependencies import COOKIE, TheBackend, needs
from agent_debugger.api.router import Router
from agent_debugger.api.uploads import small_body

router = Router(tags=["Entrance"], dependencies=[needs("open")])


@dataclass
class Health:
    status: Literal["ok"]


@dataclass
class SignInState:
    signed_in: bool
    token_required: bool


class SignIn(Struct):
    token: str


@router.head("/health", include_in_schema=False)
@router.get("/health", response_model=Health)
def health(backend: TheBackend) -> Response:
    """503 while the server cannot write."""
    backend.check_health()
    return answer(Health("ok"))


@router.get("/api/session", response_model=SignInState)
async def get_sign_in(request: Request, backend: TheBackend) -> Response:
    required = backend.gate.has_admin_token
    return answer(SignInState(not required or backend.gate.is_signed_in(request.cookies.get(COOKIE)), required))


@router.post("/api/session", response_model=SignInState, openapi_extra=takes(SignIn))
async def sign_in(request: Request, backend: TheBackend) -> Response:
    cookie = backend.gate.sign_in((await small_body(request, SignIn)).token)
    response = answer(SignInState(True, backend.gate.has_admin_token))
    is_https = request.headers.get("origin", "").startswith("https://")
    response.set_cookie(COOKIE, cookie, SIGN_IN_SECONDS, httponly=True, samesite="strict", secure=is_https)
    return response


@router.delete("/api/session", status_code=204, response_class=Response)
async def sign_out(response: Response) -> None:
    response.delete_cookie(COOKIE, httponly=True, samesite="strict")
