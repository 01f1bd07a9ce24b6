"""Sends the workload as an exporter would, and knows exactly what was acknowledged."""

import random
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import httpx
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from bench import traffic, workload
from bench.server import Server

_REQUEST_SIZES = (1, 1, 5, 128)
_RUNS_AT_ONCE = 4


class Sender:
    """A request that got no acknowledgement is sent again, whether or not the server had stored it."""

    def __init__(self, rng: random.Random) -> None:
        self.acknowledged: dict[str, list[Span]] = defaultdict(list)
        self.runs = 0
        self._rng = rng
        self._unsent: deque[list[Span]] = deque()

    def send_next(self, server: Server) -> bool:
        """Says whether it was acknowledged."""
        if not self._unsent:
            self._make_more()
        spans = self._unsent[0]
        (batch,) = traffic.in_requests(spans, len(spans))
        try:
            reply = server.http.post(
                "/v1/traces", content=batch.body, headers={"Content-Type": "application/x-protobuf"}
            )
        except httpx.TransportError:
            return False
        if reply.status_code == httpx.codes.SERVICE_UNAVAILABLE:
            return False
        reply.raise_for_status()
        for span in self._unsent.popleft():
            self.acknowledged[span.trace_id.hex()].append(span)
        return True

    def finish(self, server: Server) -> None:
        """Sends the rest of the runs that it began."""
        server.wait_until("the rest is taken", lambda: self._send_rest(server), seconds=120)

    @contextmanager
    def sending(self, server: Server) -> Iterator[Future[None]]:
        """Until a request fails, which the block must see to."""

        def send_all() -> None:
            while self.send_next(server):
                pass

        with ThreadPoolExecutor(1) as pool:
            sent = pool.submit(send_all)
            try:
                yield sent
            except BaseException:
                server.kill()
                raise
            sent.result()

    def _send_rest(self, server: Server) -> bool:
        while self._unsent and self.send_next(server):
            pass
        return not self._unsent

    def _make_more(self) -> None:
        spans = [span for run in range(self.runs, self.runs + _RUNS_AT_ONCE) for span in workload.run_spans(run)]
        size = self._rng.choice(_REQUEST_SIZES)
        self._unsent += (spans[at : at + size] for at in range(0, len(spans), size))
        self.runs += _RUNS_AT_ONCE
