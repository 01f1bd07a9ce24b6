import asyncio
import inspect
import os

import pytest

from agent_debugger_exporter import AsyncClient, Client


class Awaited:
    """An AsyncClient behind blocking calls, so that one test runs on both clients."""

    def __init__(self, *arguments, **options):
        self._client, self._runner = AsyncClient(*arguments, **options), asyncio.Runner()

    def __getattr__(self, name):
        def call(*arguments, **options):
            started = getattr(self._client, name)(*arguments, **options)
            return self._items(started) if inspect.isasyncgen(started) else self._runner.run(started)

        return call

    def _items(self, items):
        async def following():
            return await anext(items, None)

        while item := self._runner.run(following()):
            yield item

    def close(self):
        self._runner.run(self._client.aclose())
        self._runner.close()


@pytest.fixture(params=[Client, Awaited], ids=["sync", "async"])
def connect(request, monkeypatch):
    """Makes clients, which see none of this machine's settings."""
    for name in [name for name in os.environ if name.startswith(("AGENT_", "OTEL_"))]:
        monkeypatch.delenv(name)
    made = []

    def make(*arguments, **options):
        made.append(request.param(*arguments, **options))
        return made[-1]

    yield make
    for each in made:
        each.close()
