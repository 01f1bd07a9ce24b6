"""Sends traffic of awkward shapes at a quarter of its size and whole, to see that its cost grows no faster than it."""

import argparse
import http.client
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import NamedTuple

import grpc
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from bench import traffic
from bench.measures import MB, machine, meanwhile, timed, wait_until_indexed
from bench.server import Server, running_server, scratch

_EXPORT = "/opentelemetry.proto.collector.trace.v1.TraceService/Export"
_BATCH = 128
# Twice the server's quiet time, and a little for the work.
_COMPACTION_SECONDS = 25

# A path and a body.
Call = tuple[str, bytes]


class Shape(NamedTuple):
    title: str
    size: int
    spans: Callable[[int], list[Span]]
    calls: Callable[[list[Span]], list[Call]]
    send: Callable[[Server, Sequence[Call]], None]


class Cost(NamedTuple):
    spans: int
    seconds: float
    memory: int


def _otlp(size: int, spans: list[Span]) -> list[Call]:
    return [("/v1/traces", batch.body) for batch in traffic.in_requests(spans, size)]


def _native(spans: list[Span]) -> list[Call]:
    return list(traffic.native_calls(spans))


def _in_turn(server: Server, calls: Sequence[Call]) -> None:
    """Not with httpx, which takes longer over a small request than the server does."""
    with closing(http.client.HTTPConnection("127.0.0.1", server.launch.port)) as connection:
        for path, body in calls:
            media_type = "application/x-protobuf" if path == "/v1/traces" else "application/json"
            while True:
                connection.request("POST", path, body, {"Content-Type": media_type})
                reply = connection.getresponse()
                content = reply.read()
                if reply.status != 503:
                    break
                time.sleep(1)
            if reply.status != 200:
                sys.exit(f"{path} answered {reply.status}: {content[:300]!r}")


def _from_32_clients(server: Server, calls: Sequence[Call]) -> None:
    share = -(-len(calls) // 32)
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(partial(_in_turn, server), (calls[at : at + share] for at in range(0, len(calls), share))))


def _over_grpc(server: Server, calls: Sequence[Call]) -> None:
    target = f"127.0.0.1:{server.launch.variables['AGENT_OTLP_GRPC_PORT']}"
    with grpc.insecure_channel(target, [("grpc.enable_http_proxy", 0)]) as channel:
        export: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(_EXPORT)
        for _, body in calls:
            export(body)


_BATCHED, _SINGLY = partial(_otlp, _BATCH), partial(_otlp, 1)
SHAPES = {
    "batched": Shape("Batches of 128, over HTTP", 20_000, traffic.spans_of_runs, _BATCHED, _in_turn),
    "grpc": Shape("The same over gRPC", 20_000, traffic.spans_of_runs, _BATCHED, _over_grpc),
    "single": Shape("One span a request, 32 clients", 20_000, traffic.spans_of_runs, _SINGLY, _from_32_clients),
    "native": Shape("One native step a request", 8000, traffic.spans_of_runs, _native, _in_turn),
    "long": Shape("One run, span by span", 5000, traffic.one_trace, _SINGLY, _in_turn),
    "huge": Shape("One trace, in batches", 30_000, traffic.one_trace, _BATCHED, _in_turn),
}


def cost_of(shape: Shape, size: int, server: Server) -> Cost:
    spans = shape.spans(size)
    calls, memory = shape.calls(spans), [0]

    def take_in() -> None:
        shape.send(server, calls)
        last = server.http.get(f"/api/runs/{spans[-1].trace_id.hex()}").raise_for_status().json()
        if last["status"] == "running":
            sys.exit("The last run is not whole.")
        wait_until_indexed(server)

    with meanwhile(lambda: memory.append(server.memory()), 0.25):
        seconds = timed(take_in)[0]
    return Cost(len(spans), seconds, max(memory))


def measure(shape: Shape, with_disk: bool) -> int:
    """Gives the bytes on disk."""
    costs = []
    for size in (shape.size // 4, shape.size):
        with scratch() as folder, running_server(folder) as server:
            time.sleep(1)
            costs.append(cost_of(shape, size, server))
            time.sleep(_COMPACTION_SECONDS if with_disk and size == shape.size else 0)
            server.stop()
            disk = server.disk()
    quarter, whole = costs
    growth = (whole.seconds / whole.spans) / (quarter.seconds / quarter.spans)
    rate = f"{whole.spans:6,} spans {whole.spans / whole.seconds:6,.0f} a second"
    print(
        f"{shape.title:32}{rate}, each {growth:.2f}x as costly as at a quarter, {whole.memory / MB:,.0f} MB", flush=True
    )
    return disk


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SHAPES, default=list(SHAPES), help="which to send")
    print(machine())
    disk = {name: measure(SHAPES[name], with_disk=name == "single") for name in parser.parse_args().only}
    if "single" in disk and "batched" in disk:
        ratio = disk["single"] / disk["batched"]
        print(f"Single spans, once compacted, take {disk['single'] / MB:.1f} MB: {ratio:.2f}x what batches do.")


if __name__ == "__main__":
    main()
