"""Routes that cost nothing until they are used. FastAPI's analysis of them all would slow every start."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import Any

from fastapi import APIRouter
from starlette.routing import BaseRoute, Match, compile_path
from starlette.types import Receive, Scope, Send

from agent_debugger.api.visits import Doorway, need_of

Endpoint = Callable[..., Any]


class Router(APIRouter):
    """Its routes encode their own answers, and name a `response_model` only for the OpenAPI document."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._options = options
        self._added: list[tuple[str, Endpoint, dict[str, Any]]] = []

    def add_api_route(self, path: str, endpoint: Endpoint, **options: Any) -> None:
        declared = {"x-permission": need_of(endpoint).permission}
        options["openapi_extra"] = (options.get("openapi_extra") or {}) | declared
        self._added.append((path, endpoint, options))

    def served(self) -> list[BaseRoute]:
        return [_LazyRoute(self._options, *added) for added in self._added]

    def documented(self) -> APIRouter:
        router = APIRouter(**self._options)
        for path, endpoint, options in self._added:
            router.add_api_route(path, endpoint, **options)
        return router


def prepare(routes: Iterable[BaseRoute], paths: Collection[str]) -> None:
    """Analyses those with these paths now, so that their first request need not."""
    for route in routes:
        if isinstance(route, _LazyRoute) and route.template in paths:
            route.prepare()


class _LazyRoute(BaseRoute):
    def __init__(self, shared: dict[str, Any], path: str, endpoint: Endpoint, options: dict[str, Any]) -> None:
        self._shared, self._path, self._endpoint, self._options = shared, path, endpoint, options
        self._pattern, self.template, _ = compile_path(shared.get("prefix", "") + path)

    def prepare(self) -> BaseRoute:
        return self._route

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return self._route.matches(scope) if self._pattern.match(scope["path"]) else (Match.NONE, {})

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] in self._options["methods"]:
            await Doorway(self._route.handle, need_of(self._endpoint), self.template)(scope, receive, send)
        else:
            await self._route.handle(scope, receive, send)  # Only to say which methods there are.

    @cached_property
    def _route(self) -> BaseRoute:
        router = APIRouter(**self._shared)
        undocumented: dict[str, Any] = self._options | {"response_model": None, "responses": None}
        router.add_api_route(self._path, self._endpoint, **undocumented)
        return router.routes[0]
