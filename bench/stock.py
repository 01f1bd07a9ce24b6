"""The workload, made once and kept compressed, since making it takes longer than taking it in."""

import pickle
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import zstandard

from bench import workload
from bench.workload import Batch

BLOCK_RUNS = 500

_FOLDER = Path(sys.prefix) / "workload"


def prepare(blocks: int) -> None:
    _FOLDER.mkdir(exist_ok=True)
    if missing := [number for number in range(blocks) if not _file_of(number).exists()]:
        print(f"Making {len(missing) * BLOCK_RUNS:,} runs of the workload, to keep in {_FOLDER}", flush=True)
        with ProcessPoolExecutor() as pool:
            list(pool.map(_make, missing))


def block(number: int) -> Iterator[Batch]:
    """The runs from `number * BLOCK_RUNS` on."""
    for data, spans in pickle.loads(_file_of(number).read_bytes()):
        yield Batch(zstandard.decompress(data), spans)


def _make(number: int) -> None:
    batches = workload.batches(BLOCK_RUNS, first=number * BLOCK_RUNS)
    unfinished = _file_of(number).with_suffix(".part")
    unfinished.write_bytes(pickle.dumps([(zstandard.compress(each.body, 1), each.spans) for each in batches]))
    unfinished.replace(_file_of(number))


def _file_of(number: int) -> Path:
    return _FOLDER / f"{number}.pickle"
