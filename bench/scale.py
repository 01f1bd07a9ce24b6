"""Fills one server with the workload, and measures it at 100,000 spans and at a million. It takes about ten minutes."""

import argparse
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

from bench import stock
from bench.measures import MB, machine, meanwhile, send, timed, wait_until_indexed
from bench.reads import Reader
from bench.server import Server, running_server, scratch
from bench.workload import Batch

_SPANS_PER_BLOCK = 9000
# The rate is taken over so many blocks: the first, and the last before each stage.
_TIMED_BLOCKS = 4
_READ_BLOCKS = 3
_OVERLOAD_BLOCKS = 6
_OVERLOAD_CLIENTS = 256
_READS = 100


class Filling:
    def __init__(self) -> None:
        self.blocks = self.spans = self.wire = self.peak_memory = 0

    @property
    def runs(self) -> int:
        return self.blocks * stock.BLOCK_RUNS

    def add(self, server: Server, blocks: int) -> float:
        """Gives the spans a second until searchable."""
        before, began = self.spans, time.perf_counter()
        for batch in self._next(blocks):
            send(server, batch)
        wait_until_indexed(server)
        return (self.spans - before) / (time.perf_counter() - began)

    def overload(self, server: Server) -> int:
        """Gives how many requests were told to come back."""
        with ThreadPoolExecutor(_OVERLOAD_CLIENTS) as pool:
            refusals = sum(pool.map(partial(send, server), self._next(_OVERLOAD_BLOCKS)))
        wait_until_indexed(server)
        return refusals

    def note_memory(self, server: Server) -> None:
        self.peak_memory = max(self.peak_memory, server.memory())

    def _next(self, blocks: int) -> Iterable[Batch]:
        for batch in chain.from_iterable(map(stock.block, range(self.blocks, self.blocks + blocks))):
            self.spans, self.wire = self.spans + batch.spans, self.wire + len(batch.body)
            yield batch
        self.blocks += blocks


def measure_stage(folder: Path, filling: Filling, blocks: int, early_rate: float) -> None:
    with running_server(folder) as server, meanwhile(partial(filling.note_memory, server), 0.25):
        filling.add(server, blocks - filling.blocks - _TIMED_BLOCKS - _READ_BLOCKS)
        under_ingest = Reader(server.http)
        with meanwhile(partial(under_ingest.read_each_once, filling.runs), 0.1):
            filling.add(server, _READ_BLOCKS)
        rate = filling.add(server, _TIMED_BLOCKS)
        at_rest = Reader(server.http)
        for _ in range(_READS):
            at_rest.read_each_once(filling.runs)
        stopping = timed(server.stop)[0]
    with running_server(folder) as server:
        first_list = timed(partial(server.http.get, "/api/runs"))[0]
        server.stop()
    print(f"At {filling.spans:,} spans, in {filling.runs:,} runs")
    print(f"  Ingest                  {rate:,.0f} spans/s, {rate / early_rate:.0%} of the early rate")
    print(f"  Reads, p95              {at_rest.summary()}")
    print(f"  The same under ingest   {under_ingest.summary()}")
    print(f"  Peak memory so far      {filling.peak_memory / MB:,.0f} MB")
    print(f"  Restart                 {stopping:.1f} s to stop, {server.seconds_to_start + first_list:.1f} s to a list")
    print(f"  Disk                    {server.disk() / MB:,.0f} MB, {server.disk() / filling.wire:.1%} of the wire")


def measure_overload(folder: Path, filling: Filling) -> None:
    filling.peak_memory = 0
    with running_server(folder) as server:
        with meanwhile(partial(filling.note_memory, server), 0.1):
            refusals = filling.overload(server)
        server.stop()
    print(f"Overload by {_OVERLOAD_CLIENTS} clients: {refusals:,} answers of 503, {filling.peak_memory / MB:,.0f} MB")


def measure(folder: Path, stages: list[int]) -> None:
    stock.prepare(stages[-1] + _OVERLOAD_BLOCKS)
    filling = Filling()
    with running_server(folder) as server:
        early_rate = filling.add(server, _TIMED_BLOCKS)
        server.stop()
    print(f"{machine()}. Early rate: {early_rate:,.0f} spans/s until searchable.", flush=True)
    for blocks in stages:
        measure_stage(folder, filling, blocks, early_rate)
    measure_overload(folder, filling)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spans", type=int, nargs="+", default=[100_000, 1_000_000], help="the stages")
    parser.add_argument("--keep", type=Path, help="an empty folder for the server, which is then kept")
    options = parser.parse_args()
    stages = [round(spans / _SPANS_PER_BLOCK) for spans in options.spans]
    if any(late - early < _TIMED_BLOCKS + _READ_BLOCKS for early, late in pairwise([_TIMED_BLOCKS, *stages])):
        parser.error("the first stage needs 100,000 spans, and each other 65,000 more")
    with scratch() as folder:
        measure(options.keep or folder, stages)


if __name__ == "__main__":
    main()
