"""The thread that sends, and when it tries again."""

import random
import time

from agent_debugger_exporter._delivery import timing
from agent_debugger_exporter._delivery.connection import Connection, NotSent
from agent_debugger_exporter._delivery.report import Report
from agent_debugger_exporter._delivery.sender import Sender
from agent_debugger_exporter._delivery.spool import Spool
from agent_debugger_exporter._delivery.worker import Worker

# Our own, so that an agent that seeds `random` draws the same numbers with and without us.
_JITTER = random.SystemRandom()
_BETWEEN_ROUNDS = 0.005


class Courier(Worker):
    def __init__(self, spool: Spool, connection: Connection, report: Report) -> None:
        super().__init__("sender", self._send)
        self._sender = Sender(spool, connection, report)
        self._folder = spool.folder.path
        self._connection = connection
        self._report = report
        self._drained_at = self._retry_at = self._server_asks_until = 0.0
        self._failures = 0

    def run(self) -> None:
        super().run()
        self._connection.close()

    def flush(self, deadline: float) -> bool:
        """True if the server has everything. Gives up at a failure, unless the server says when to come back."""
        asked_at = time.monotonic()
        while self.do_round(deadline):
            if self._drained_at >= asked_at:
                return self._report.problem is None
            pause = self._server_asks_until - time.monotonic()
            if self._server_asks_until > deadline or (self._failures and pause <= 0):
                break
            time.sleep(max(pause, _BETWEEN_ROUNDS))
        return False

    def _send(self, is_awaited: bool) -> float:
        """Someone who waits may skip our own pause, but not one that the server asked for."""
        began_at = time.monotonic()
        pause = (self._server_asks_until if is_awaited else self._retry_at) - began_at
        if pause > 0:
            return pause
        try:
            is_drained = self._sender.drain()
        except NotSent as failure:
            return self._back_off(failure)
        self._failures, self._retry_at = 0, 0.0
        if not is_drained:
            return timing.WRITE_EVERY
        self._drained_at = began_at
        return timing.LOOK_FOR_OTHERS_FILES

    def _back_off(self, failure: NotSent) -> float:
        url = self._connection.destination.url
        self._report.problem = str(failure)
        self._report.once(failure.topic, f"cannot send to {url} for now. {failure} Spans wait in {self._folder}.")
        own_pause = min(timing.FIRST_RETRY * 2.0 ** min(self._failures, 10), timing.LONGEST_RETRY)
        pause, now = max(own_pause * _JITTER.uniform(0.8, 1), failure.retry_after), time.monotonic()
        self._failures += 1
        self._retry_at, self._server_asks_until = now + pause, now + failure.retry_after
        return pause
