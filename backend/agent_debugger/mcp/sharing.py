"""Holds the API only while a call needs it, since without a server that locks the data directory."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from agent_debugger.mcp.api import Api
from agent_debugger.model.errors import DirectoryInUse

Connect = Callable[[], AbstractContextManager[Api]]

_PATIENCE_SECONDS = 20


class SharedApi:
    """Calls that overlap share one connection, and the last of them closes it."""

    def __init__(self, connect: Connect) -> None:
        self._connect = connect
        self._lock = threading.Lock()
        self._opened = ExitStack()
        self._users = 0

    @contextmanager
    def borrowed(self) -> Iterator[Api]:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        with self._lock:
            if not self._users:
                self._api = self._open(deadline)
            self._users += 1
        try:
            yield self._api
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._opened.close()

    def _open(self, deadline: float) -> Api:
        """Another command may have the directory for a moment, or a server may be starting on it."""
        while True:
            try:
                return self._opened.enter_context(self._connect())
            except DirectoryInUse:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.2)
