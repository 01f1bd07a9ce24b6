"""Sees every HTTP request: whom it is really from, and how it went."""

import logging
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agent_debugger.access.proxies import Networks, client_address, is_trusted

log = logging.getLogger(__name__)

BUCKET_SECONDS = (0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0)

_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


@dataclass
class Latency:
    """`counts` has a place for each bucket, and one for all that is slower."""

    counts: list[int] = field(default_factory=lambda: [0] * (len(BUCKET_SECONDS) + 1))
    seconds: float = 0


class Traffic:
    """By method and route. Only the event loop touches it."""

    def __init__(self) -> None:
        self.requests: Counter[tuple[str, str, int]] = Counter()
        self.latencies: defaultdict[tuple[str, str], Latency] = defaultdict(Latency)

    def add(self, method: str, route: str, status: int, seconds: float) -> None:
        self.requests[method, route, status] += 1
        latency = self.latencies[method, route]
        latency.counts[bisect_left(BUCKET_SECONDS, seconds)] += 1
        latency.seconds += seconds


class Watched:
    """A request is known by its route's template, since a path or a query may hold a secret or recorded text."""

    def __init__(self, app: ASGIApp, traffic: Traffic, proxies: Networks) -> None:
        self._app, self._traffic, self._proxies = app, traffic, proxies

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, is_answered = time.perf_counter(), False
        if scope["client"] and is_trusted(scope["client"][0], self._proxies):
            self._believe_proxy(scope)

        async def send_and_note(message: Message) -> None:
            nonlocal is_answered
            if message["type"] == "http.response.start":
                is_answered = True
                self._note(scope, int(message["status"]), time.perf_counter() - began)
            await send(message)

        try:
            await self._app(scope, receive, send_and_note)
        except Exception:
            if not is_answered:
                self._note(scope, 500, time.perf_counter() - began)
            raise

    def _believe_proxy(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        forwarded_for = ",".join(headers.getlist("x-forwarded-for"))
        scope["client"] = client_address(scope["client"][0], forwarded_for, self._proxies), 0
        if headers.get("x-forwarded-proto") in ("http", "https"):
            scope["scheme"] = headers["x-forwarded-proto"]

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        method = scope["method"] if scope["method"] in _METHODS else "other"
        route = getattr(scope.get("route"), "path_format", "other")
        self._traffic.add(method, route, status, seconds)
        log.debug(
            "%s %s %s %d in %.0f ms", scope["client"] and scope["client"][0], method, route, status, seconds * 1e3
        )
