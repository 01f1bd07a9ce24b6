"""The only code that is written twice: sending, once blocking and once awaiting."""

import asyncio
import time
from collections.abc import AsyncGenerator, Generator
from contextlib import aclosing, closing
from typing import TypeVar

import httpx

from agent_debugger_exporter._client.errors import ApiError
from agent_debugger_exporter._client.listings import Events, Pages, is_event_stream
from agent_debugger_exporter._client.requests import Json, Request
from agent_debugger_exporter._client.retries import Retries

T = TypeVar("T")


class Connection:
    _http: httpx.Client

    def _call(self, request: Request[T]) -> T:
        while (pause := request.pause(answer := request.read(self._send(request)))) is not None:
            time.sleep(pause)
        return answer

    def _pages(self, pages: Pages) -> Generator[Json, None, None]:
        while pages.request:
            yield from pages.take(self._call(pages.request))

    def _events(self, events: Events) -> Generator[Json, None, None]:
        while True:
            try:
                with closing(self._send(events.connect(), stream=True)) as response:
                    for chunk in response.iter_bytes():
                        yield from events.take(chunk)
            except httpx.RequestError as error:
                events.disconnected(error)
            except ApiError as refusal:
                if events.ends_with(refusal):
                    return
                raise
            else:
                events.disconnected(None)

    def _send(self, request: Request[T], stream: bool = False) -> httpx.Response:
        retries, built = Retries(request.repeatable), request.build(self._http)
        while True:
            try:
                response = self._http.send(built, stream=stream)
                if is_event_stream(response) if stream else response.is_success:
                    return response
                response.read()
            except httpx.RequestError as error:
                time.sleep(retries.pause_after(error))
            else:
                time.sleep(retries.pause_after(response))


class AsyncConnection:
    _http: httpx.AsyncClient

    async def _call(self, request: Request[T]) -> T:
        while (pause := request.pause(answer := request.read(await self._send(request)))) is not None:
            await asyncio.sleep(pause)
        return answer

    async def _pages(self, pages: Pages) -> AsyncGenerator[Json, None]:
        while pages.request:
            for item in pages.take(await self._call(pages.request)):
                yield item

    async def _events(self, events: Events) -> AsyncGenerator[Json, None]:
        while True:
            try:
                async with aclosing(await self._send(events.connect(), stream=True)) as response:
                    async for chunk in response.aiter_bytes():
                        for event in events.take(chunk):
                            yield event
            except httpx.RequestError as error:
                events.disconnected(error)
            except ApiError as refusal:
                if events.ends_with(refusal):
                    return
                raise
            else:
                events.disconnected(None)

    async def _send(self, request: Request[T], stream: bool = False) -> httpx.Response:
        retries, built = Retries(request.repeatable), request.build(self._http)
        while True:
            try:
                response = await self._http.send(built, stream=stream)
                if is_event_stream(response) if stream else response.is_success:
                    return response
                await response.aread()
            except httpx.RequestError as error:
                await asyncio.sleep(retries.pause_after(error))
            else:
                await asyncio.sleep(retries.pause_after(response))
