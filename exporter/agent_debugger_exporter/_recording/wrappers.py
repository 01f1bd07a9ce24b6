"""Wraps a function in one of its own kind, so that a framework that inspects it sees the original."""

import functools
import inspect
import sys
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from typing import Any

from agent_debugger_exporter._recording.arguments import ArgumentNames
from agent_debugger_exporter._recording.calls import Call, Role

Function = Callable[..., Any]
Begin = Callable[[tuple[Any, ...], dict[str, Any]], Call]


def wrap(function: Any, role: Role, name: str | None) -> Any:
    if isinstance(function, staticmethod | classmethod):
        return type(function)(wrap(function.__func__, role, name))
    if isinstance(function, type) or not callable(function):
        raise TypeError(
            f"@agent and @tool go directly above a function or method, not on a {type(function).__name__}. "
            "To name the step, pass name=."
        )
    names, step_name = ArgumentNames(function), name or _name_of(function)

    def begin(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        return Call(role, step_name, names.of(args, kwargs))

    wrapper = _wrapper_for(function)(function, begin)
    return functools.update_wrapper(wrapper, function, updated=("__dict__",) if inspect.isroutine(function) else ())


def _name_of(function: Any) -> str:
    if isinstance(function, functools.partial):
        return _name_of(function.func)
    return str(getattr(function, "__name__", type(function).__name__))


def _wrapper_for(function: Any) -> Callable[[Function, Begin], Function]:
    for each in (function, type(function).__call__):
        if inspect.isasyncgenfunction(each):
            return _async_generator
        if inspect.isgeneratorfunction(each):
            return _generator
        if inspect.iscoroutinefunction(each):
            return _coroutine
    return _plain


def _plain(function: Function, begin: Begin) -> Function:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        call = begin(args, kwargs)
        try:
            with call.running:
                result = function(*args, **kwargs)
        except BaseException as raised:
            call.end(raised=raised)
            raise
        if inspect.iscoroutine(result):  # Another decorator hid that the function is async.
            return _awaited(call, lambda: result)
        call.end(result)
        return result

    return wrapper


def _coroutine(function: Function, begin: Begin) -> Function:
    async def wrapper(*args: Any, **kwargs: Any) -> Any:
        return await _awaited(begin(args, kwargs), lambda: function(*args, **kwargs))

    return wrapper


async def _awaited(call: Call, start: Callable[[], Awaitable[Any]]) -> Any:
    try:
        with call.running:
            result = await start()
    except BaseException as raised:
        call.end(raised=raised)
        raise
    call.end(result)
    return result


def _generator(function: Function, begin: Begin) -> Function:
    def wrapper(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        call = begin(args, kwargs)
        try:
            result = yield from _Resumed(call, function(*args, **kwargs))
        except BaseException as raised:
            call.end(raised=raised)
            raise
        call.end(result)
        return result

    return wrapper


class _Resumed(Generator[Any, Any, Any]):
    """`yield from` passes send, throw and close on to this."""

    def __init__(self, call: Call, body: Generator[Any, Any, Any]) -> None:
        self._call, self._body = call, body

    def send(self, value: Any) -> Any:
        return self._resume(self._body.send, value)

    def throw(self, *exception: Any) -> Any:
        return self._resume(self._body.throw, exception[1] if len(exception) > 1 else exception[0])

    def close(self) -> None:
        with self._call.running:
            self._body.close()

    def _resume(self, method: Function, argument: Any) -> Any:
        with self._call.running:
            item = method(argument)
        self._call.yielded(item)
        return item


def _async_generator(function: Function, begin: Begin) -> Function:
    async def wrapper(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        call = begin(args, kwargs)
        try:
            body = function(*args, **kwargs)
            resumed = _first_send(body)
            while True:
                try:
                    with call.running:
                        item = await resumed
                except StopAsyncIteration:
                    break
                call.yielded(item)
                try:
                    resumed = body.asend((yield item))
                except GeneratorExit:
                    with call.running:
                        await body.aclose()
                    raise
                except BaseException as thrown:
                    resumed = body.athrow(thrown)
        except BaseException as raised:
            call.end(raised=raised)
            raise
        call.end()

    return wrapper


def _first_send(body: AsyncGenerator[Any, Any]) -> Awaitable[Any]:
    """Hides `body` from the event loop, which at its end would close it and its wrapper at the same time."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda _: None)
    try:
        return body.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)
