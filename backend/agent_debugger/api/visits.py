"""One request's passage: who it is from, whether they may, and its entry in the audit trail."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import unquote_plus, urlencode

from anyio import to_thread
from fastapi import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agent_debugger.access.audit import LOOKS, Deed
from agent_debugger.access.gate import Credentials
from agent_debugger.api.backend import Backend
from agent_debugger.api.problems import refused
from agent_debugger.model.access import Caller, Permission
from agent_debugger.model.audit import Action
from agent_debugger.model.errors import Forbidden, Refusal
from agent_debugger.model.ids import run_id_for, split_step_id

COOKIE = "agent_debugger_session"
MAX_NAMED_RUNS = 20

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])

_TURNED_AWAY = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
# These change as a page is read on, and say nothing of what was wanted.
_PAGING = ("limit", "cursor", "sort", "order", "since", "until")


@dataclass(frozen=True)
class Need:
    permission: Permission
    action: Action | None
    target: str | None
    as_api_key: bool


def needs(
    permission: Permission, action: Action | None = None, target: str | None = None, as_api_key: bool = False
) -> Callable[[Endpoint], Endpoint]:
    """Every route declares this. With an `action` it is audited, as done to `target` or else to what its path names.

    `as_api_key` also takes the token from Anthropic's header.
    """

    def declare(endpoint: Endpoint) -> Endpoint:
        vars(endpoint)["need"] = Need(permission, action, target, as_api_key)
        return endpoint

    return declare


def need_of(endpoint: Callable[..., Any]) -> Need:
    if not isinstance(need := vars(endpoint).get("need"), Need):
        raise TypeError(f"The route {endpoint.__name__} declares no permission. Put @needs(...) above it.")
    return need


def credentials_of(request: Request, as_api_key: bool = False) -> Credentials:
    authorization = request.headers.get("authorization")
    if as_api_key and not authorization and (key := request.headers.get("x-api-key")):
        authorization = f"Bearer {key}"
    return Credentials(authorization, request.cookies.get(COOKIE), request.client.host if request.client else None)


@dataclass
class Visit:
    """A route may say more exactly what it was done to, and how."""

    caller: Caller
    targets: list[str] = field(default_factory=list)
    detail: str | None = None

    def concerns(self, run_ids: Collection[str]) -> None:
        """An entry for each of a few runs, or one for them all."""
        if len(run_ids) > MAX_NAMED_RUNS:
            self.targets = [f"{len(run_ids):,} runs"]
        else:
            self.targets = [f"run {run_id_for(each)}" for each in run_ids]


class _Revoked(Exception):
    pass


class Doorway:
    """Stands before one route."""

    def __init__(self, app: ASGIApp, need: Need, path: str) -> None:
        self._app, self._need, self._path = app, need, path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # For what a request holds until its answer has ended or its client has gone.
        with ExitStack() as Request(scope).state.held:
            await self._admit(scope, receive, send)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._need.permission == "open":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        backend: Backend = request.app.state.backend
        given = credentials_of(request, self._need.as_api_key)
        try:
            caller = backend.gate.identify(self._need.permission, given)
        except Refusal as refusal:
            answer = refused(request, refusal)
            if given.authorization:
                self._record(request, None, answer.status_code)
            await answer(scope, receive, send)
            return
        request.state.visit = visit = Visit(caller)
        try:
            caller.require(self._need.permission)
        except Forbidden as refusal:
            self._record(request, visit, HTTPStatus.FORBIDDEN)
            await refused(request, refusal)(scope, receive, send)
        else:
            await self._serve(request, visit, receive, send)

    async def _serve(self, request: Request, visit: Visit, receive: Receive, send: Send) -> None:
        backend: Backend = request.app.state.backend
        action, is_stream = self._need.action, False

        async def watch(message: Message) -> None:
            nonlocal is_stream
            if message["type"] == "http.response.start":
                is_stream = any(value.startswith(b"text/event-stream") for _, value in message["headers"])
                if action and (message["status"] < HTTPStatus.BAD_REQUEST or message["status"] in _TURNED_AWAY):
                    self._record(request, visit, message["status"])
                    if action not in LOOKS:
                        await to_thread.run_sync(backend.trail.flush)
            elif message.get("more_body") and not backend.gate.still_admits(visit.caller):
                raise _Revoked
            await send(message)

        if action == "export":
            request.state.held.enter_context(request.app.state.streams.downloads.taken_by(visit.caller))
        try:
            await self._app(request.scope, receive, watch)
        except* _Revoked:
            # A download is left unfinished, so that it is not taken for the whole.
            if is_stream:
                await send({"type": "http.response.body"})

    def _record(self, request: Request, visit: Visit | None, status: int) -> None:
        trail, need = request.app.state.backend.trail, self._need
        route = f"{request.method} {self._path}"
        done = Deed(visit.caller if visit else None, credentials_of(request).address, route, status)
        if visit is None:
            trail.add(done.entry("sign_in", "server"))
            return
        action = need.action or ("view" if request.method == "GET" else "change")
        targets = visit.targets or _named_in_path(request)
        detail = visit.detail or (None if targets and action == "view" else _asked_for(request))
        if action == "view" and not targets and request.query_params.get("q"):
            action = "search"
        for target in targets or [need.target or "server"]:
            trail.add(done.entry(action, target, detail))


def _named_in_path(request: Request) -> list[str]:
    named = request.path_params
    if step := split_step_id(named.get("step_id", "")):
        return [f"run {step[0]}"]
    if "run_id" in named:
        return [f"run {run_id_for(named['run_id'])}"]
    return [f"{kind} {named[f'{kind}_id']}" for kind in ("session", "user", "fork") if f"{kind}_id" in named]


def _asked_for(request: Request) -> str | None:
    wanted = [(name, value) for name, value in request.query_params.multi_items() if value and name not in _PAGING]
    return unquote_plus(urlencode(wanted)) or None
