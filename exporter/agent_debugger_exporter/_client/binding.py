"""Turns a method that describes a request into one that sends it: blocking on Client, awaited on AsyncClient."""

import functools
import inspect
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, overload

from agent_debugger_exporter._client.connections import AsyncConnection, Connection
from agent_debugger_exporter._client.listings import Listing, Pages
from agent_debugger_exporter._client.requests import Json, Request

P = ParamSpec("P")
T = TypeVar("T")


class route(Generic[P, T]):
    """For a method that returns a Request."""

    def __init__(self, describe: Callable[Concatenate[Any, P], Request[T]]) -> None:
        def call(client: Connection, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return client._call(describe(client, *args, **kwargs))

        async def await_call(client: AsyncConnection, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return await client._call(describe(client, *args, **kwargs))

        self._sync, self._async = _like(describe, call), _like(describe, await_call)

    @overload
    def __get__(self, client: Connection, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: AsyncConnection, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    @overload
    def __get__(self, client: None, owner: type) -> Callable[..., Any]: ...
    def __get__(self, client: object, owner: type) -> Any:
        return _bound(self._async if issubclass(owner, AsyncConnection) else self._sync, client)


class listing(Generic[P]):
    """For a method that returns Pages or Events. Nothing is sent until the first item is asked for."""

    def __init__(self, describe: Callable[Concatenate[Any, P], Listing]) -> None:
        def iterate(client: Connection | AsyncConnection, /, *args: P.args, **kwargs: P.kwargs) -> Any:
            described = describe(client, *args, **kwargs)
            return client._pages(described) if isinstance(described, Pages) else client._events(described)

        self._iterate = _like(describe, iterate)

    @overload
    def __get__(self, client: Connection, owner: type) -> Callable[P, Generator[Json, None, None]]: ...
    @overload
    def __get__(self, client: AsyncConnection, owner: type) -> Callable[P, AsyncGenerator[Json, None]]: ...
    @overload
    def __get__(self, client: None, owner: type) -> Callable[..., Any]: ...
    def __get__(self, client: object, owner: type) -> Any:
        return _bound(self._iterate, client)


def _like(describe: Callable[..., Any], method: Callable[..., Any]) -> Callable[..., Any]:
    """help() shows the route's own name, arguments and docstring, but not the description that it returns."""
    signature = inspect.signature(describe).replace(return_annotation=inspect.Signature.empty)
    functools.update_wrapper(method, describe).__dict__["__signature__"] = signature
    return method


def _bound(method: Callable[..., Any], client: object) -> Callable[..., Any]:
    return method if client is None else MethodType(method, client)
