"""Slows down the guessing of tokens, without letting a guesser lock others out."""

import ipaddress
import math
import threading
import time
from collections.abc import Hashable

from cachetools import LRUCache

from agent_debugger.model.errors import TooMany

MAX_FAILURES = 20
WINDOW_SECONDS = 60

_REMEMBERED_ADDRESSES = 10_000
# Nobody guesses a token of this length, so there is no reason ever to turn it away.
_UNGUESSABLE_LENGTH = 32


class Attempts:
    """A sender that repeats one wrong token has failed once, and goes on being told that it is wrong."""

    def __init__(self) -> None:
        self._failures: LRUCache[str, dict[Hashable, float]] = LRUCache(_REMEMBERED_ADDRESSES)
        self._proven: LRUCache[tuple[str, int], bool] = LRUCache(_REMEMBERED_ADDRESSES)
        self._lock = threading.Lock()

    def judge(self, address: str | None, token: str, is_right: bool, is_typed: bool = False) -> None:
        """Raises TooMany, also for a right token that may have been a lucky guess."""
        if is_right and len(token) >= _UNGUESSABLE_LENGTH:
            return
        source, now = _source(address), time.monotonic()
        with self._lock:
            if is_right and self._proven.get((source, hash(token))):
                return
            recent = {key: at for key, at in self._failures.get(source, {}).items() if at > now - WINDOW_SECONDS}
            if len(recent) >= MAX_FAILURES:
                wait = math.ceil(min(recent.values()) + WINDOW_SECONDS - now)
                raise TooMany("Too many wrong tokens came from this address. Try again in a minute.", wait)
            if is_right:
                self._proven[source, hash(token)] = True
            else:
                self._failures[source] = {object() if is_typed else hash(token): now} | recent


def _source(address: str | None) -> str:
    """One machine may have a whole network of IPv6 addresses."""
    try:
        ip = ipaddress.IPv6Address(address or "")
    except ValueError:
        return address or ""
    return str(ip.ipv4_mapped or ipaddress.IPv6Network((int(ip), 64), strict=False))
