"""Keeps a backend in step with the others on its store."""

import time
from collections.abc import Callable, Mapping, Sequence

from agent_debugger.access.chores import Chores
from agent_debugger.store.protocols import Store, Topic

RENEW_SECONDS = 1.0
LISTEN_SECONDS = 0.5


class Sharing:
    """`loaders` read anew what is kept of the settings. `listeners` get the ids of each message."""

    def __init__(
        self,
        store: Store,
        loaders: Sequence[Callable[[], object]],
        listeners: Mapping[Topic, Callable[[list[str]], object]],
    ) -> None:
        self._store, self._loaders, self._listeners = store, loaders, listeners
        self._loaded: dict[str, str] = {}
        self._chores = (
            Chores([self._follow_settings, self._hear_news], LISTEN_SECONDS) if store.peers.may_come else None
        )

    def wait_for_others(self) -> None:
        """After a change of the settings, until the others have had time to load it."""
        if self._store.peers.are_there:
            time.sleep(2 * LISTEN_SECONDS)

    def stop(self) -> None:
        if self._chores:
            self._chores.stop()

    def _follow_settings(self) -> None:
        if (saved := self._store.settings.read()) != self._loaded:
            for load in self._loaders:
                load()
            self._loaded = saved

    def _hear_news(self) -> None:
        for message in self._store.peers.news():
            self._listeners[message.topic](message.ids)
