"""Places for the answers that last as long as their client likes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from agent_debugger.model.access import Caller
from agent_debugger.model.errors import TooMany

MAX_EVENT_STREAMS, MAX_EVENT_STREAMS_PER_TOKEN = 1000, 250
MAX_DOWNLOADS, MAX_DOWNLOADS_PER_TOKEN = 32, 16

_RETRY_AFTER_SECONDS = 5


class Places:
    """It lives on the event loop."""

    def __init__(self, what: str, in_all: int, per_token: int) -> None:
        self._what, self._in_all, self._per_token = what, in_all, per_token
        self._taken: Counter[Caller] = Counter()

    @contextmanager
    def taken_by(self, caller: Caller) -> Iterator[None]:
        """Raises TooMany."""
        if self._taken[caller] >= self._per_token:
            message = f"One token may have {self._per_token:,} {self._what} open. Close one, or wait for it to end."
            raise TooMany(message, _RETRY_AFTER_SECONDS)
        if self._taken.total() >= self._in_all:
            message = f"The server has {self._in_all:,} {self._what} open, which is its limit. Retry in a moment."
            raise TooMany(message, _RETRY_AFTER_SECONDS)
        self._taken[caller] += 1
        try:
            yield
        finally:
            self._taken -= Counter([caller])


class Streams:
    def __init__(self) -> None:
        self.events = Places("event streams", MAX_EVENT_STREAMS, MAX_EVENT_STREAMS_PER_TOKEN)
        self.downloads = Places("downloads", MAX_DOWNLOADS, MAX_DOWNLOADS_PER_TOKEN)
