"""Runs Phoenix, MLflow and agent-debugger in turn on the reference workload, and prints our ratios to the better peer.

The peers are installed into virtual environments of their own, kept on loopback, and have their telemetry off.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from bench import workload
from bench.measures import MB, PATIENCE_SECONDS, floor_rate, machine, send, timed
from bench.peers.contender import Contender
from bench.peers.mlflow import Mlflow
from bench.peers.ours import Ours, OursOnClickhouse
from bench.peers.phoenix import Phoenix
from bench.server import Server, launched, scratch

CONTENDERS: dict[str, Contender] = {
    "phoenix": Phoenix(),
    "mlflow": Mlflow(),
    "ours": Ours(),
    "clickhouse": OursOnClickhouse(),
}

_ROUNDS = 9
# Our ingest takes seconds, and so swings most with the machine. That of Phoenix takes minutes.
_EVERY = {Ours.name: 1, OursOnClickhouse.name: 3, Mlflow.name: 3, Phoenix.name: _ROUNDS}
_IDLE_SECONDS = 5
_LISTED_RUNS = 50
_LONGEST_RUN_SPANS = 80
_KILLED_RUNS = 20


@dataclass
class Figures:
    start: float = 0
    memory: float = 0
    rate: float = 0
    cpu_rate: float = 0
    open: float = 0
    search: float = 0
    list: float = 0
    disk: float = 0
    survivors: str = ""


class Row(NamedTuple):
    field: str
    title: str
    shown_as: str
    target: float
    more_is_better: bool = False


ROWS = [
    Row("rate", "Spans a second until searchable", "{:,.0f}", 10, more_is_better=True),
    Row("open", "Open an 80-span run with its content", "{:,.1f} ms", 20),
    Row("search", "Search for a rare word", "{:,.1f} ms", 100),
    Row("list", "List 50 runs", "{:,.1f} ms", 3),
    Row("disk", "Disk after a clean stop, to the wire", "{:.3f}x", 10),
    Row("start", "Start to ready", "{:.2f} s", 6),
    Row("memory", "Idle memory", "{:,.0f} MB", 2),
]


def measure_in_turn(contenders: list[Contender], runs: int, batches: list[workload.Batch]) -> dict[str, Figures]:
    """A shared machine's speed drifts, so the products alternate, and each figure is a median."""
    rounds: dict[str, list[Figures]] = {contender.name: [] for contender in contenders}
    survivors = {contender.name: _survivors_of_a_kill(contender) for contender in contenders}  # It warms them up too.
    for number in range(_ROUNDS):
        for contender in (each for each in contenders if number % _EVERY[each.name] == 0):
            with scratch() as folder:
                rounds[contender.name].append(figures := measure(contender, folder, runs, batches))
            print(f"{contender.name}: {figures.rate:,.0f} spans a second", flush=True)
    return {name: _medians(each, survivors[name]) for name, each in rounds.items()}


def _medians(rounds: list[Figures], survivors: str) -> Figures:
    names = ["cpu_rate", *(row.field for row in ROWS)]
    medians = {name: statistics.median(getattr(each, name) for each in rounds) for name in names}
    return Figures(**medians, survivors=survivors)


def measure(contender: Contender, folder: Path, runs: int, batches: list[workload.Batch]) -> Figures:
    figures, spans = Figures(), sum(batch.spans for batch in batches)
    with launched(contender.launch(folder), folder) as server:
        time.sleep(_IDLE_SECONDS)
        figures.start, figures.memory = server.seconds_to_start, server.memory() / MB
        cpu_before = server.cpu_seconds()
        figures.rate = spans / timed(partial(_ingest, contender, server, batches, runs))[0]
        figures.cpu_rate = spans / (server.cpu_seconds() - cpu_before)
        _measure_reads(contender, server, runs, figures)
        server.stop()
        figures.disk = server.disk() / sum(len(batch.body) for batch in batches)
    return figures


def _ingest(contender: Contender, server: Server, batches: list[workload.Batch], runs: int) -> None:
    began = time.monotonic()
    for batch in batches:
        send(server, batch, contender.ingest_headers)
    spans = sum(batch.spans for batch in batches)
    # Asking costs the server time, so it is asked less often the longer it takes.
    while not contender.has_taken_in(server, spans, runs - 1):
        if (waited := time.monotonic() - began) > PATIENCE_SECONDS:
            sys.exit(f"{contender.name} did not store all that it acknowledged.")
        time.sleep(max(waited / 200, 0.03))


def _measure_reads(contender: Contender, server: Server, runs: int, figures: Figures) -> None:
    """Each run is opened once, and each word sought once."""
    longest = [run for run in range(runs) if len(workload.run_spans(run)) == _LONGEST_RUN_SPANS]
    figures.open = _median_ms((partial(contender.open_run, server, run), _LONGEST_RUN_SPANS) for run in longest[:5])
    figures.search = _median_ms(
        (partial(contender.search, server, workload.needle(run)), {workload.trace_id(run).hex()})
        for run in range(0, runs, runs // 5)
    )
    figures.list = _median_ms([(partial(contender.list_runs, server, _LISTED_RUNS), _LISTED_RUNS)] * 21)


def _median_ms(reads: Iterable[tuple[Callable[[], Any], Any]]) -> float:
    times = []
    for read, expected in reads:
        seconds, found = timed(read)
        if found != expected:
            sys.exit(f"A read gave {found!r} in place of {expected!r}.")
        times.append(seconds * 1000)
    return statistics.median(times)


def _survivors_of_a_kill(contender: Contender) -> str:
    """It is killed at its last acknowledgement, and has some seconds after the restart."""
    batches = list(workload.batches(_KILLED_RUNS))
    with scratch() as folder:
        with launched(contender.launch(folder), folder) as server:
            for batch in batches:
                send(server, batch, contender.ingest_headers)
            server.kill()
        with launched(contender.launch(folder), folder) as server:
            time.sleep(_IDLE_SECONDS)
            found = sum(contender.open_run(server, run) for run in range(_KILLED_RUNS))
    return f"{found} of {sum(batch.spans for batch in batches)}"


def report(results: dict[str, Figures], floor: float) -> None:
    ours = results.get(Ours.name)
    peers = [figures for name, figures in results.items() if name not in (Ours.name, OursOnClickhouse.name)]
    print(f"\n{'':38}", *(f"{name:>17}" for name in results), f"{'Ratio':>8}  Target")
    for row in ROWS:
        cells = [f"{row.shown_as.format(getattr(figures, row.field)):>17}" for figures in results.values()]
        print(f"{row.title:38}", *cells, _verdict(row, ours, peers) if ours and peers else "")
    print(f"{'Acknowledged spans after kill -9':38}", *(f"{each.survivors:>17}" for each in results.values()))
    print(f"{'Spans per CPU-second':38}", *(f"{each.cpu_rate:17,.0f}" for each in results.values()))
    if ours:
        print(f"\nOnly parsing does {floor:,.0f} spans per CPU-second. We reach {ours.cpu_rate / floor:.1%} of that.")


def _verdict(row: Row, ours: Figures, peers: list[Figures]) -> str:
    own, others = getattr(ours, row.field), [getattr(peer, row.field) for peer in peers]
    ratio = own / max(others) if row.more_is_better else min(others) / own
    return f"{ratio:7.1f}x  {row.target:g}x{'' if ratio >= row.target else ', missed'}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400, help="runs to send, 400 or more (default: %(default)s)")
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS), help="which to run")
    options = parser.parse_args()
    if options.runs < 400:
        parser.error("--runs must be 400 or more, so that some have 80 spans")
    batches = list(workload.batches(options.runs))
    spans, wire = sum(batch.spans for batch in batches), sum(len(batch.body) for batch in batches)
    print(f"{machine()}. {options.runs:,} runs, {spans:,} spans, {wire / MB:,.0f} MB, one client.", flush=True)
    report(measure_in_turn([CONTENDERS[name] for name in options.only], options.runs, batches), floor_rate(batches))


if __name__ == "__main__":
    main()
