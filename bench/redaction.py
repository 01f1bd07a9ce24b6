"""What redaction costs, on the workload and on texts that are made to be slow: `python -m bench.redaction`."""

import json
import time
from collections.abc import Callable, Sequence
from functools import partial

from agent_debugger.ingest.chunks import by_run, cut
from agent_debugger.ingest.otlp_protobuf import decode_protobuf
from agent_debugger.ingest.redaction.choices import rules_for
from agent_debugger.ingest.redaction.chunks import redacted_chunk
from agent_debugger.ingest.redaction.detectors import DETECTORS
from agent_debugger.ingest.redaction.finder import Finder
from agent_debugger.ingest.redaction.redactor import Redactor
from agent_debugger.ingest.signals import TRACES, Rejections
from agent_debugger.store.protocols import Chunk
from bench import workload

RUNS = 300
SHORT, LONG = 250_000, 1_000_000

_ALL = list(DETECTORS)
_SLOW: dict[str, tuple[Sequence[str], Callable[[int], str]]] = {
    "(a+)+$ on aaa...!": (["(a+)+$"], lambda size: "a" * size + "!"),
    "a+b|a on aaa...": (["a+b|a"], lambda size: "a" * size),
    "only addresses": (_ALL, lambda size: " ".join(f"u{number:07}@example.org" for number in range(size // 21))),
    "only near misses": (_ALL, lambda size: "4111 " * (size // 5)),
    "only backslashes": (_ALL, lambda size: "\\" * size + " a@example.org"),
    "only keys' starts": (_ALL, lambda size: "-----BEGIN PRIVATE KEY----- 0123456789abcdef . " * (size // 47)),
    "a password of names": (_ALL, lambda size: f"password={'key' * (size // 3)}1"),
    "only labels": (_ALL, lambda size: "name: password a='b' " * (size // 21) + "value: x1"),
    "JSON of numbers": (_ALL, lambda size: json.dumps([*range(10**6, 10**6 + size // 9), "a@example.org"])),
}


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def _chunks_of(batch: workload.Batch) -> list[Chunk]:
    rejections = Rejections()
    return cut(TRACES, by_run(TRACES, decode_protobuf(TRACES, batch.body, rejections), rejections))


def measure_workload(what: str, choices: Sequence[str], batches: list[workload.Batch]) -> None:
    finder, plain, redacting = Finder(rules_for(choices)), 0.0, 0.0
    for batch in batches:
        began = time.process_time()
        chunks = _chunks_of(batch)
        between, redactor = time.process_time(), Redactor(finder, b"key")
        for chunk in chunks:
            redacted_chunk(redactor, chunk)
        plain, redacting = plain + between - began, redacting + time.process_time() - between
    rate = sum(batch.spans for batch in batches) / redacting
    print(f"{what:32} {rate:7,.0f} spans per CPU-second, {redacting / plain:.1f}x decoding and compressing them")


def measure_slow_text(what: str, choices: Sequence[str], text_of: Callable[[int], str]) -> None:
    finder = Finder(rules_for(choices))
    short, long = (_seconds(partial(Redactor(finder, b"key").text, text_of(size))) for size in (SHORT, LONG))
    print(f"{what:32} {long:7.2f} CPU-seconds per MB, {long / short:.1f}x the time for a quarter of it")


def main() -> None:
    batches = list(workload.batches(RUNS))
    measure_workload("The four detectors", _ALL, batches)
    measure_workload("And a match in every span", [*_ALL, r"\bassistant\b"], batches)
    for what, (choices, text_of) in _SLOW.items():
        measure_slow_text(what, choices, text_of)


if __name__ == "__main__":
    main()
