"""Most senders ignore our answers, so what came in and what was lost is counted, and each loss is logged."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from itertools import product
from typing import Literal, get_args

from cachetools import LRUCache, TTLCache

from agent_debugger.access.secrecy import without_secrets
from agent_debugger.ingest.signals import Rejections
from agent_debugger.model.errors import Refusal, TooMany, Unavailable
from agent_debugger.model.health import Loss, Received, Transport
from agent_debugger.store.protocols import Signal

log = logging.getLogger(__name__)

_MOST_LOSSES = 100
_MOST_LOGGED_A_MINUTE = 20


class Tally:
    def __init__(self, redact: Callable[[str], str] = str) -> None:
        self._redact = redact
        self.since = datetime.now(UTC)
        self._received = {transport: Received(transport) for transport in get_args(Transport)}
        self._losses: LRUCache[tuple[Transport, str], Loss] = LRUCache(_MOST_LOSSES)
        self._refused = dict.fromkeys(product(get_args(Transport), (False, True)), 0)
        self._rejected = dict.fromkeys(product(get_args(Transport), get_args(Signal)), 0)
        self._logged: TTLCache[str, bool] = TTLCache(_MOST_LOGGED_A_MINUTE, ttl=60)
        self._lock = threading.Lock()

    def received(self, transport: Transport, spans: int = 0, logs: int = 0) -> None:
        with self._lock:
            counts = self._received[transport]
            counts.requests, counts.spans, counts.logs = counts.requests + 1, counts.spans + spans, counts.logs + logs
            counts.last_at = datetime.now(UTC)

    def exported(self, transport: Transport, signal: Signal, rejections: Rejections) -> None:
        self.received(transport, *((rejections.kept, 0) if signal == "traces" else (0, rejections.kept)))
        if rejections.reasons:
            with self._lock:
                self._rejected[transport, signal] += rejections.count
            self.dropped(transport, rejections.message, rejections.count)
            self._log(transport, rejections.message)

    def dropped(self, transport: Transport, reason: str, items: int | None = None) -> None:
        self._count(transport, "dropped", reason, items)

    def dropped_metrics(self, transport: Transport) -> None:
        self.dropped(transport, "Metrics are accepted and dropped. OTEL_METRICS_EXPORTER=none stops them.")

    def refused(self, transport: Transport, refusal: Refusal) -> None:
        with self._lock:
            self._refused[transport, isinstance(refusal, Unavailable | TooMany)] += 1
        self._count(transport, "refused", str(refusal), None)
        if not isinstance(refusal, Unavailable):  # It is retried, and a full disk has its own line.
            self._log(transport, str(refusal))

    def snapshot(self) -> tuple[list[Received], list[Loss]]:
        with self._lock:
            losses = sorted(map(replace, self._losses.values()), key=lambda loss: loss.last_at, reverse=True)
            return [replace(counts) for counts in self._received.values()], losses

    def totals(self) -> tuple[list[tuple[tuple[Transport, bool], int]], list[tuple[tuple[Transport, Signal], int]]]:
        """The requests refused, by whether a retry may help, and the items left out of others."""
        with self._lock:
            return list(self._refused.items()), list(self._rejected.items())

    def _count(self, transport: Transport, kind: Literal["refused", "dropped"], reason: str, items: int | None) -> None:
        now, reason = datetime.now(UTC), self._fit_to_show(reason)
        with self._lock:
            loss = self._losses.setdefault((transport, reason), Loss(transport, kind, reason, 0, None, now))
            loss.requests, loss.last_at = loss.requests + 1, now
            if items is not None:
                loss.items = (loss.items or 0) + items

    def _log(self, transport: Transport, reason: str) -> None:
        """Each reason once a minute."""
        with self._lock:
            if reason in self._logged or len(self._logged) >= _MOST_LOGGED_A_MINUTE:
                return
            self._logged[reason] = True
        log.warning("Refused data sent to %s. %s", "gRPC" if transport == "grpc" else "HTTP", self._fit_to_show(reason))

    def _fit_to_show(self, reason: str) -> str:
        return printable(self._redact(without_secrets(reason)))


def printable(text: str) -> str:
    """Text may quote a sender, who must not reach the terminal with control codes."""
    return "".join(each if each.isprintable() else " " for each in text)
